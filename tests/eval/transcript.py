"""What a life leaves behind. The checks see nothing else of Kin."""

from dataclasses import dataclass, field
from datetime import datetime

_SPEAKERS = {"owner": "Owner", "reply": "Kin", "proactive": "Kin, unasked"}
_FILE_LINES = 60


@dataclass
class Message:
    at: datetime
    kind: str  # "owner", or the kind that `chat.inbox` gives
    bubbles: list[str]
    files: dict[str, str] = field(default_factory=dict)  # the text of each, by name

    @property
    def text(self):
        return "\n".join(self.bubbles)

    def __str__(self):
        return f"{self.at:%a %H:%M} {' / '.join(self.bubbles)}"


@dataclass
class Request:
    at: datetime
    actor: str
    text: str


@dataclass
class Transcript:
    messages: list[Message] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    budgets: dict = field(default_factory=dict)  # the last `budget` of `status`, for each day
    job_errors: list[str] = field(default_factory=list)

    @property
    def tokens(self):
        return sum(day["used_tokens"] for day in self.budgets.values())

    @property
    def usd(self):
        return total([day["usd"] for day in self.budgets.values()])

    def lines(self):
        """The chat, as the owner would read it."""
        for message in self.messages:
            speaker = _SPEAKERS.get(message.kind, f"Kin, {message.kind}")
            margin = f"{message.at:%a %H:%M}  {speaker:<14}"
            for line in message.text.splitlines():
                yield margin + line
                margin = " " * len(margin)
            for text in message.files.values():
                lines = text.splitlines()
                yield from (f"{margin}│ {line}" for line in lines[:_FILE_LINES])
                if lines[_FILE_LINES:]:
                    yield f"{margin}│ ({len(lines) - _FILE_LINES} more lines)"


def total(costs):
    """The sum, or None unless every cost is known."""
    return sum(costs) if costs and None not in costs else None
