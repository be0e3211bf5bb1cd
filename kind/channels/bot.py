"""The base class, message types and HTTP helpers shared by the chat platform bots."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from logging import getLogger
from typing import Any, ClassVar, Literal, NamedTuple, Self

import httpx

from config.channels import Platform
from config.language import Language, Phrase
from kind import http
from kind.channels import failures
from kind.errors import KinError
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.media import MAX_BYTES
from kind.mind.outbox import Bubble
from kind.speech import VoiceNote
from kind.work_files import File

log = getLogger(__name__)

DOWNLOAD_S = 60
UPLOAD_S = 60  # with the calls around it, this fits the sender's lease
# What parsing JSON of an unexpected shape may raise.
PARSE_ERRORS = (ArithmeticError, AttributeError, LookupError, OSError, TypeError, ValueError)

Json = dict[str, Any]
Stopped = Callable[[], bool]
Ended = Callable[[float], bool]  # waits up to that many seconds for the end
HomeLanguage = Callable[[], Language]  # it may change while a bot listens
Medium = Literal["picture", "voice", "video", "file"]


class ChannelError(KinError):
    """A channel failure. The text is Kin's own, as a platform's may quote a secret or a message."""

    def __init__(
        self,
        cause: str,
        outcome: SendOutcome = SendOutcome.UNREACHABLE,
        retry_after_s: float = 0,
        *,
        zh: str | None = None,
    ) -> None:
        super().__init__(cause, zh=zh)
        self.outcome, self.retry_after_s = outcome, retry_after_s

    @classmethod
    def with_outcome(cls, cause: Phrase, outcome: SendOutcome, **fields: object) -> Self:
        return cls(cause.say("en", **fields), outcome, zh=cause.say("zh", **fields))


class Refusal(NamedTuple):
    """What one of a platform's error codes means."""

    cause: Phrase
    outcome: SendOutcome

    def error(self, code: str = "", retry_after_s: float = 0) -> ChannelError:
        zh, en = self.cause
        if code:
            zh, en = f"{zh}（{code}）", f"{en} ({code})"
        return ChannelError(en, self.outcome, retry_after_s, zh=zh)


TOO_FAST = Refusal(Phrase("请求太频繁，Kin 会稍后再试", "too many requests"), SendOutcome.ABSENT)
SERVER_FAILED = Refusal(
    Phrase("对方的服务器出错了，请稍等", "the server failed"), SendOutcome.UNCERTAIN
)


class TimedOut(ChannelError):
    """The request went out, and its deadline passed."""


@dataclass(frozen=True)
class Attachment:
    medium: Medium
    name: str
    fetch: Callable[[Stopped], bytes]  # called only for the owner's messages
    media_type: str = ""  # as the platform states or implies it; empty if unknown
    transcript: str = ""  # the platform's own, of a voice note


@dataclass(frozen=True)
class Incoming:
    """A direct message to the bot, from anyone."""

    id: str
    sender: str
    at: datetime
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    reply_token: str = ""
    reply_to: str = ""  # the quoted message: an earlier `Incoming.id`, or a bubble's `platform_id`
    quote: str = ""  # the quoted text, if the platform gives it
    edits: str = ""  # the `Incoming.id` that the edited message first came with


@dataclass(frozen=True)
class Batch:
    messages: list[Incoming] = field(default_factory=list)
    cursor: str = ""
    read: dict[str, datetime] = field(default_factory=dict)  # by the platform's id for a bubble
    reactions: list[Incoming] = field(default_factory=list)


@dataclass(frozen=True)
class Credential:
    label: str  # as the platform's own console calls it
    pattern: str
    secret: bool = True


class Question(NamedTuple):
    label: Phrase
    secret: bool = True


class Audience(NamedTuple):
    """Whom Kin wants to hear now, for a platform on which a bot must let people in."""

    owner: str | None = None
    is_pairing: bool = False  # a code stands, so anyone may be the owner


class Bot(ABC):
    # `kin channel add` and the dashboard's form are both made from these.
    LABEL: ClassVar[Phrase]
    CREDENTIALS: ClassVar[Mapping[str, Credential]]  # by the name of its variable or file
    SETUP_GUIDE: ClassVar[Phrase]  # how the owner gets them; `{url}` is the platform's address
    WARNING: ClassVar[Phrase | None] = None  # shown however the credentials come
    ONCE_CONNECTED: ClassVar[Phrase | None] = None  # a step that needs the bot to be listening
    LOGIN: ClassVar[Mapping[str, Question]] = {}  # asked in place of the credentials, for `log_in`
    ADDRESS: ClassVar[str | None] = None  # the credential that is the server's address, if any
    REFUSALS: ClassVar[tuple[Refusal, ...]] = ()  # by which a stored note is put into Chinese
    account: str  # identifies the bot; not secret

    def __init__(self, settings: Platform, *credentials: str) -> None:
        self._url, self._deadline_s = settings.base_url, settings.deadline_seconds
        self.audience: Callable[[], Audience] = Audience  # its listener replaces this

    @staticmethod
    def log_in(settings: Platform, answers: Mapping[str, str]) -> dict[str, str]:
        """Trades the answers to `LOGIN`, which are never saved, for the credentials."""
        return dict(answers)

    def verify(self) -> str | None:
        """Raises if the platform refuses the credentials. May return a link to the bot's chat."""
        return None

    @abstractmethod
    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        """Returns the platform's id for the bubble, or raises a `ChannelError` with the outcome."""

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        """As `send`, with the file in place of the bubble's text."""
        raise ChannelError.with_outcome(failures.NO_FILES, SendOutcome.REJECTED)

    def send_voice(self, bubble: Bubble, note: VoiceNote, pairing: ChannelPairing) -> str:
        """As `send`, with the voice note in place of the bubble's text."""
        raise ChannelError("it shows no voice notes", SendOutcome.REJECTED, zh="这个渠道发不了语音")

    @abstractmethod
    def show_typing(self, pairing: ChannelPairing, message_id: str, ended: Ended) -> None:
        """Shows that the message with that `Incoming.id` is being answered, until `ended`."""

    @abstractmethod
    def listen(
        self, cursor: str, stopped: Stopped, language: HomeLanguage
    ) -> Generator[Batch, None, None]:
        """Yields batches of updates. Asking for the next acknowledges the last, so commit first."""

    def missed(self, pairing: ChannelPairing, stopped: Stopped, language: Language) -> Batch | None:
        """Returns the owner's recent messages, where `listen` gives none from before it began."""
        return None


class BotChannel:
    """A `Channel` that sends through a bot to its paired owner."""

    def __init__(self, bot: Callable[[], Bot], pairing: ChannelPairing) -> None:
        self._bot, self._pairing = bot, pairing

    def send(self, bubble: Bubble, file: File | VoiceNote | None = None) -> Receipt:
        try:
            bot, pairing = self._bot(), self._pairing
            if isinstance(file, File):
                sent = bot.send_file(bubble, file, pairing)
            else:
                spoken = _try_voice(bot, bubble, file, pairing) if file else None
                sent = spoken or bot.send(bubble, pairing)
            return Receipt(outcome=SendOutcome.ACCEPTED, platform_id=sent)
        except ChannelError as fault:
            cause = f"{self._pairing.id}: {fault}"
            return Receipt(outcome=fault.outcome, note=cause, retry_after_s=fault.retry_after_s)

    def reconcile(self, bubble: Bubble) -> Receipt:
        note = f"{self._pairing.id} cannot say whether it arrived"
        return Receipt(outcome=SendOutcome.UNKNOWABLE, note=note)


def _try_voice(bot: Bot, bubble: Bubble, note: VoiceNote, pairing: ChannelPairing) -> str | None:
    """Returns None only if the voice note is known not to have arrived, so that text may go."""
    try:
        return bot.send_voice(bubble, note, pairing)
    except ChannelError as fault:
        if fault.outcome not in (SendOutcome.REJECTED, SendOutcome.UNREACHABLE):
            raise
        log.warning("%s took no voice note, so Kin writes instead: %s", pairing.id, fault)
        return None


@contextmanager
def unseen() -> Iterator[None]:
    """For steps that show the owner nothing, such as an upload: a doubtful one may be repeated."""
    try:
        yield
    except ChannelError as fault:
        if fault.outcome is SendOutcome.UNCERTAIN:
            fault.outcome = SendOutcome.UNREACHABLE
        raise


def request(method: str, url: str, **options: Any) -> httpx.Response:
    try:
        return http.request(method, url, **options)
    except http.NotSent as error:
        raise ChannelError(str(error), zh=error.zh) from None
    except http.TimedOut as error:
        raise TimedOut(str(error), SendOutcome.UNCERTAIN, zh=error.zh) from None
    except http.NoAnswer as error:
        raise ChannelError(str(error), SendOutcome.UNCERTAIN, zh=error.zh) from None


def upload(
    url: str,
    form: Mapping[str, str | None],
    files: Mapping[str, File],
    headers: Mapping[str, str] | None = None,
    deadline_s: float = UPLOAD_S,
) -> httpx.Response:
    parts = {key: (f.name, f.data, "application/octet-stream") for key, f in files.items()}
    return request("POST", url, form=form, files=parts, headers=headers, deadline_s=deadline_s)


def download(url: str, stopped: Stopped, headers: Mapping[str, str] | None = None) -> bytes:
    limits = {"deadline_s": DOWNLOAD_S, "max_bytes": MAX_BYTES}
    response = request("GET", url, headers=headers, interrupted=stopped, **limits)
    if not response.is_success:
        raise ChannelError(
            f"HTTP {response.status_code}", zh=f"下载失败（HTTP {response.status_code}）"
        )
    return response.content


def json_body(response: httpx.Response) -> Json:
    """Returns the body if it is a JSON object, else {} (as for a proxy's error page)."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def platform_id(payload: object) -> str:
    """Returns the platform's message id. A success without one does not count as accepted."""
    found = payload.get("message_id") if isinstance(payload, dict) else None
    if not found or type(found) not in (int, str):
        raise ChannelError.with_outcome(failures.NO_MESSAGE_ID, SendOutcome.UNCERTAIN)
    return str(found)


def from_millis(milliseconds: str | int) -> datetime:
    return datetime.fromtimestamp(max(int(milliseconds), 0) / 1000, UTC)


def parse_all(updates: Iterable[Json], read: Callable[[Json], Incoming | None]) -> list[Incoming]:
    """Parses updates, skipping malformed ones so that they do not block the rest."""
    messages = []
    for update in updates:
        try:
            messages.append(read(update))
        except PARSE_ERRORS as error:
            log.warning("an unreadable update was passed over (%s)", type(error).__name__)
    return [message for message in messages if message]
