"""Telegram's Bot API, by long polling. Every URL holds the token, so none is ever shown."""

from collections.abc import Generator
from functools import partial
from http import HTTPStatus
from types import MappingProxyType
from typing import Any

import httpx

from config.channels import Platform
from config.language import Phrase
from kind.channels import bot
from kind.channels.bot import Attachment, Batch, Bot, ChannelError, Incoming, Json, Medium, Stopped
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble
from kind.work_files import File

_POLL_S = 30
_BAD_TOKEN = ("the token was refused; run `kin channel add telegram`", SendOutcome.UNREACHABLE)
_IN_USE = ("another program polls this bot, or it has a webhook", SendOutcome.UNREACHABLE)
_REFUSALS: dict[int, tuple[str, SendOutcome]] = {
    HTTPStatus.BAD_REQUEST: ("the request was refused", SendOutcome.REJECTED),
    HTTPStatus.UNAUTHORIZED: _BAD_TOKEN,
    HTTPStatus.NOT_FOUND: _BAD_TOKEN,
    HTTPStatus.FORBIDDEN: ("the bot is blocked", SendOutcome.REJECTED),
    HTTPStatus.CONFLICT: _IN_USE,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: ("it is too large", SendOutcome.REJECTED),
    HTTPStatus.TOO_MANY_REQUESTS: ("too many requests", SendOutcome.ABSENT),
}
_MEDIA: dict[str, Medium] = {
    "photo": "picture",
    "sticker": "picture",
    "voice": "voice",
    "video": "video",
    "video_note": "video",
    "audio": "file",
    "document": "file",
}


class Telegram(Bot):
    CREDENTIALS = MappingProxyType({"TELEGRAM_BOT_TOKEN": r"\d+:[\w-]+"})
    SETUP_GUIDE = Phrase(
        "在 Telegram 里给 @BotFather 发 /newbot，按提示起名，再把它给的 token 贴在下面。",
        "In Telegram, send /newbot to @BotFather, name your bot, and paste its token below.",
    )

    def __init__(self, settings: Platform, token: str) -> None:
        super().__init__(settings)
        self._token, self.account = token, token.partition(":")[0]

    def username(self) -> str:
        return str(self._call("getMe", {}).get("username"))

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        sent = self._call("sendMessage", {"chat_id": pairing.owner, "text": bubble.text})
        return bot.platform_id(sent)

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        url = f"{self._url}/bot{self._token}/sendDocument"
        response = bot.upload(url, {"chat_id": pairing.owner}, {"document": file})
        return bot.platform_id(_result(response))

    def listen(self, cursor: str, stopped: Stopped) -> Generator[Batch, None, None]:
        wait_s = 0  # the first poll returns at once, which proves the connection
        while True:
            params = {"offset": int(cursor or 0), "timeout": wait_s, "allowed_updates": ["message"]}
            updates = self._call("getUpdates", params, stopped, wait_s)
            ids = [each.get("update_id") for each in updates if isinstance(each, dict)]
            # A used offset is dropped: after an idle week, ids start again anywhere.
            cursor = str(max((each + 1 for each in ids if isinstance(each, int)), default=""))
            yield Batch(bot.parse_all(updates, self._read), cursor)
            wait_s = _POLL_S

    def _read(self, update: Json) -> Incoming | None:
        message = update.get("message")
        if not message or message["chat"]["type"] != "private":
            return None
        sender, text = message["from"]["id"], message.get("text") or message.get("caption") or ""
        attachments = tuple(self._attachment(message, key) for key in _MEDIA if key in message)
        if "forward_origin" in message:  # someone else's words, which the owner passes on
            text = "\n".join(f"> {line}" for line in text.splitlines())
        return Incoming(
            id=f"{self.account}:{sender}:{message['message_id']}",
            sender=str(sender),
            at=bot.from_millis(int(message["date"]) * 1000),
            text=str(text),
            attachments=attachments,
        )

    def _attachment(self, message: Json, key: str) -> Attachment:
        file = message[key][-1] if key == "photo" else message[key]  # the largest size is last
        name = file.get("file_name") or file.get("emoji") or ""
        return Attachment(_MEDIA[key], str(name), partial(self._fetch, file["file_id"]))

    def _fetch(self, file_id: str, stopped: Stopped) -> bytes:
        path = self._call("getFile", {"file_id": file_id}, stopped)["file_path"]
        return bot.download(f"{self._url}/file/bot{self._token}/{path}", stopped)

    def _call(
        self, method: str, params: Json, stopped: Stopped = lambda: False, wait_s: float = 0
    ) -> Any:
        url, deadline_s = f"{self._url}/bot{self._token}/{method}", self._deadline_s + wait_s
        response = bot.request("POST", url, json=params, deadline_s=deadline_s, interrupted=stopped)
        return _result(response)


def _result(response: httpx.Response) -> Any:
    body = bot.json_body(response)
    if response.is_success and body.get("ok") and "result" in body:
        return body["result"]
    default = ("the server failed", SendOutcome.UNCERTAIN)
    cause, outcome = _REFUSALS.get(response.status_code, default)
    retry_after_s = body.get("parameters", {}).get("retry_after", 0)
    raise ChannelError(f"{cause} (HTTP {response.status_code})", outcome, retry_after_s)
