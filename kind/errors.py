"""Failures that a caller can act on. Each has its JSON-RPC code, and names its cause."""


class KinError(Exception):
    """`str(error)` is English, for programs and logs. `say` is for the owner."""

    code = -32000

    def __init__(self, message: str, *, zh: str | None = None) -> None:
        super().__init__(message)
        self.zh = zh

    def say(self, language: str) -> str:
        return self.zh if language == "zh" and self.zh else str(self)


class Invalid(KinError):
    """The request is malformed, or a rule forbids it."""

    code = -32602


class NotFound(KinError):
    """An id names nothing that Kin has."""

    code = -32001


class Conflict(KinError):
    """What the write touches has changed, or its id was used for other content."""

    code = -32002


class Busy(KinError):
    """Nothing was written, and the same request may be sent again."""

    code = -32003


class NotRunning(KinError):
    """No daemon answers in this home."""

    code = -32004


class NoRoom(KinError):
    """The disk is full or failing. Once it is not, the same request may be sent again."""

    code = -32005


class Damaged(KinError):
    """The request met damage in the database."""

    code = -32006


class Interrupted(Exception):
    """Work was abandoned on request: the daemon is stopping, or the owner wrote."""
