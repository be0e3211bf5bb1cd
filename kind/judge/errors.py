"""The ways in which a model call fails, by what its job should do next."""

from kind.judge.faults import Fault


class ModelError(Exception):
    """The call failed, and may have been paid for. The message is for the log."""

    def __init__(self, message: str = "", fault: Fault | None = None) -> None:
        super().__init__(message)
        self.fault = fault


class ModelServerError(ModelError):
    """The server failed or timed out. It may be down, or failing on this request only."""


class ModelUnavailable(ModelError):
    """The provider cannot be reached or is overloaded. Nothing was spent."""

    def __init__(self, message: str, retry_after_s: float = 0, fault: Fault | None = None) -> None:
        super().__init__(message, fault)
        self.retry_after_s = retry_after_s


class ModelPaused(ModelError):
    """No call may be made until something changes: the key, the balance, the name or the day."""


class PromptWasCut(ModelError):
    """An answer to a cut prompt has already been streamed. The next prompt will be fitted."""


class Filtered(ModelError):
    """The provider will not handle this content."""
