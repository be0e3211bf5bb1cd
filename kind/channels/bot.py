"""What Kin's bots on the chat platforms have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from logging import getLogger
from typing import Any, ClassVar, Literal

import httpx

from config.channels import Platform
from config.language import Phrase
from kind import http
from kind.errors import KinError
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import Bubble
from kind.work_files import File

log = getLogger(__name__)

MAX_FILE_BYTES = 20 * 1024 * 1024
DOWNLOAD_S = 60
UPLOAD_S = 60  # with the calls around it, this fits the sender's lease
# What reading JSON of an unexpected shape may raise.
MISSHAPEN = (ArithmeticError, AttributeError, LookupError, OSError, TypeError, ValueError)

Json = dict[str, Any]
Stopped = Callable[[], bool]
Medium = Literal["picture", "voice", "video", "file"]


class Fault(KinError):
    """Its text is Kin's own, since a platform's may quote a credential or a message."""

    def __init__(
        self, cause: str, fate: SendOutcome = SendOutcome.UNREACHABLE, retry_after_s: float = 0
    ) -> None:
        super().__init__(cause)
        self.outcome, self.retry_after_s = fate, retry_after_s


@dataclass(frozen=True)
class Attachment:
    medium: Medium
    name: str
    fetch: Callable[[Stopped], bytes]  # called only for the owner's


@dataclass(frozen=True)
class Incoming:
    """A direct message to the bot, from anyone."""

    id: str
    sender: str
    at: datetime
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    reply_token: str = ""


@dataclass(frozen=True)
class Batch:
    messages: list[Incoming] = field(default_factory=list)
    cursor: str = ""
    read: dict[str, datetime] = field(default_factory=dict)  # by the platform's id for a bubble


class Bot(ABC):
    # Each credential's name, and the shape of its value.
    CREDENTIALS: ClassVar[Mapping[str, str]]
    SETUP_GUIDE: ClassVar[Phrase]  # how the owner gets them; `{url}` is the platform's address
    account: str  # names the bot, and is no secret

    def __init__(self, settings: Platform, *credentials: str) -> None:
        self._url, self._deadline_s = settings.base_url, settings.deadline_seconds

    @abstractmethod
    def send(self, bubble: Bubble, link: ChannelPairing) -> str:
        """The platform's id for the bubble. Otherwise a `Fault` tells its fate."""

    def send_file(self, bubble: Bubble, file: File, link: ChannelPairing) -> str:
        """As `send`, with the file in place of the bubble's text."""
        raise Fault("it takes no files", SendOutcome.REJECTED)

    @abstractmethod
    def listen(self, cursor: str, stopped: Stopped) -> Generator[Batch, None, None]:
        """Asking for the next batch acknowledges the last, so commit that first."""


class Paired:
    """A bot and its owner make a channel."""

    def __init__(self, bot: Callable[[], Bot], link: ChannelPairing) -> None:
        self._bot, self._link = bot, link

    def send(self, bubble: Bubble, file: File | None = None) -> Receipt:
        try:
            bot, link = self._bot(), self._link
            sent = bot.send_file(bubble, file, link) if file else bot.send(bubble, link)
            return Receipt(outcome=SendOutcome.ACCEPTED, platform_id=sent)
        except Fault as fault:
            note = f"{self._link.id}: {fault}"
            return Receipt(outcome=fault.outcome, note=note, retry_after_s=fault.retry_after_s)

    def reconcile(self, bubble: Bubble) -> Receipt:
        note = f"{self._link.id} cannot say whether it arrived"
        return Receipt(outcome=SendOutcome.UNKNOWABLE, note=note)


def request(method: str, url: str, **how: Any) -> httpx.Response:
    try:
        return http.request(method, url, **how)
    except http.NotSent as error:
        raise Fault(str(error)) from None
    except http.NoAnswer as error:
        raise Fault(str(error), SendOutcome.UNCERTAIN) from None


def upload(
    url: str,
    form: Mapping[str, str | None],
    files: Mapping[str, File],
    headers: Mapping[str, str] | None = None,
) -> httpx.Response:
    parts = {key: (f.name, f.data, "application/octet-stream") for key, f in files.items()}
    return request("POST", url, form=form, files=parts, headers=headers, deadline_s=UPLOAD_S)


def download(url: str, stopped: Stopped, headers: Mapping[str, str] | None = None) -> bytes:
    limits = {"deadline_s": DOWNLOAD_S, "max_bytes": MAX_FILE_BYTES}
    answer = request("GET", url, headers=headers, interrupted=stopped, **limits)
    if not answer.is_success:
        raise Fault(f"HTTP {answer.status_code}")
    return answer.content


def body_of(answer: httpx.Response) -> Json:
    """Empty unless it is a JSON object, which a proxy's error page is not."""
    try:
        body = answer.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def platform_id(holder: object) -> str:
    """Success alone is not acceptance: that takes the platform's id for the message."""
    found = holder.get("message_id") if isinstance(holder, dict) else None
    if not found or type(found) not in (int, str):
        raise Fault("the answer has no message_id", SendOutcome.UNCERTAIN)
    return str(found)


def moment(milliseconds: str | int) -> datetime:
    return datetime.fromtimestamp(max(int(milliseconds), 0) / 1000, UTC)


def readable(updates: Iterable[Json], read: Callable[[Json], Incoming | None]) -> list[Incoming]:
    """An update that cannot be read holds up no other."""
    messages = []
    for update in updates:
        try:
            messages.append(read(update))
        except MISSHAPEN as error:
            log.warning("an unreadable update was passed over (%s)", type(error).__name__)
    return [message for message in messages if message]
