"""Telegram's Bot API, by long polling. Every URL holds the token, so none is ever shown."""

import threading
from collections.abc import Generator
from http import HTTPStatus
from logging import getLogger
from math import ceil
from pathlib import Path
from types import MappingProxyType
from typing import Any

import httpx

from config.channels import Platform
from config.language import NAMES, Language, Phrase
from kind import http, work_files
from kind.channels import bot, telegram_updates
from kind.channels.bot import Batch, Bot, ChannelError, Ended, HomeLanguage, Json, Refusal, Stopped
from kind.errors import Interrupted, Invalid
from kind.mind.chat_commands import COMMANDS
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble
from kind.speech import VoiceNote
from kind.work_files import File

log = getLogger(__name__)

_POLL_S = 30
_TYPING_S = 4  # the sign lasts five seconds, or until the bot's next message
_BAD_TOKEN = Refusal(
    Phrase(
        "Telegram 不认这个 token；请运行 `kin channel add telegram` 重新填",
        "the token was refused; run `kin channel add telegram`",
    ),
    SendOutcome.UNREACHABLE,
)
_IN_USE = Refusal(
    Phrase(
        "有别的程序在用这个机器人，或者它设了 webhook；请停掉那边，或另建一个机器人",
        "another program polls this bot, or it has a webhook",
    ),
    SendOutcome.UNREACHABLE,
)
_REFUSALS: dict[int, Refusal] = {
    HTTPStatus.BAD_REQUEST: Refusal(
        Phrase("Telegram 拒绝了这个请求", "the request was refused"), SendOutcome.REJECTED
    ),
    HTTPStatus.UNAUTHORIZED: _BAD_TOKEN,
    HTTPStatus.NOT_FOUND: _BAD_TOKEN,
    HTTPStatus.FORBIDDEN: Refusal(
        Phrase("机器人被屏蔽了；请在 Telegram 里解除屏蔽", "the bot is blocked"),
        SendOutcome.REJECTED,
    ),
    HTTPStatus.CONFLICT: _IN_USE,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: Refusal(
        Phrase("内容太大，Telegram 不收", "it is too large"), SendOutcome.REJECTED
    ),
    HTTPStatus.TOO_MANY_REQUESTS: bot.TOO_FAST,
}


class Telegram(Bot):
    LABEL = Phrase("Telegram", "Telegram")
    REFUSALS = tuple(_REFUSALS.values())
    CREDENTIALS = MappingProxyType({"TELEGRAM_BOT_TOKEN": bot.Credential("Token", r"\d+:[\w-]+")})
    SETUP_GUIDE = Phrase(
        "在 Telegram 里给 @BotFather 发 /newbot，按提示起名，再把它给的 token 贴在下面。",
        "In Telegram, send /newbot to @BotFather, name your bot, and paste its token below.",
    )

    def __init__(self, settings: Platform, token: str) -> None:
        super().__init__(settings)
        self._token, self.account = token, token.partition(":")[0]

    def verify(self) -> str:
        return f"https://t.me/{self._call('getMe', {}).get('username')}"

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        sent = self._call("sendMessage", {"chat_id": pairing.owner, "text": bubble.text})
        return bot.platform_id(sent)

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        url = f"{self._url}/bot{self._token}/sendDocument"
        response = bot.upload(url, {"chat_id": pairing.owner}, {"document": file})
        return bot.platform_id(_result(response))

    def send_voice(self, bubble: Bubble, note: VoiceNote, pairing: ChannelPairing) -> str:
        url = f"{self._url}/bot{self._token}/sendVoice"
        fields = {"chat_id": pairing.owner, "duration": str(ceil(note.seconds))}
        files = {"voice": File("voice.ogg", note.data)}
        return bot.platform_id(_result(bot.upload(url, fields, files, None, self._deadline_s)))

    def show_typing(self, pairing: ChannelPairing, message_id: str, ended: Ended) -> None:
        while True:
            self._call("sendChatAction", {"chat_id": pairing.owner, "action": "typing"})
            if ended(_TYPING_S):
                return

    def listen(
        self, cursor: str, stopped: Stopped, language: HomeLanguage
    ) -> Generator[Batch, None, None]:
        wait_s = 0  # the first poll returns at once, which proves the connection
        while True:
            params = {"offset": int(cursor or 0), "allowed_updates": telegram_updates.KINDS}
            updates = self._call("getUpdates", params | {"timeout": wait_s}, stopped, wait_s)
            ids = [each.get("update_id") for each in updates if isinstance(each, dict)]
            # A used offset is dropped: after an idle week, ids start again anywhere.
            cursor = str(max((each + 1 for each in ids if isinstance(each, int)), default=""))
            read = telegram_updates.Reader(self.account, language(), self._fetch)
            reactions = bot.parse_all(updates, read.reaction)
            yield Batch(bot.parse_all(updates, read.message), cursor, reactions=reactions)
            if not wait_s:
                menu = (language(), stopped)
                threading.Thread(target=self._set_menu, args=menu, name="menu", daemon=True).start()
            wait_s = _POLL_S

    def _set_menu(self, home: Language, stopped: Stopped) -> None:
        """Sets the command menu for each of Kin's languages. Apps in any other get the home's."""
        try:
            for code, language in (("", home), *((each, each) for each in NAMES)):
                commands = [
                    {"command": name, "description": line.say(language)}
                    for name, line in COMMANDS.items()
                ]
                self._call("setMyCommands", {"commands": commands, "language_code": code}, stopped)
        except ChannelError as fault:
            log.warning("telegram: the command menu was not set: %s", fault)
        except Interrupted:
            pass

    def _fetch(self, file_id: str, stopped: Stopped) -> bytes:
        path = self._call("getFile", {"file_id": file_id}, stopped)["file_path"]
        if path.startswith("/"):
            return self._read_from_disk(Path(path).resolve())
        return bot.download(f"{self._url}/file/bot{self._token}/{path}", stopped)

    def _read_from_disk(self, path: Path) -> bytes:
        """For a server run with `--local`. One on another host may name only the bot's folder."""
        if not (http.is_loopback(httpx.URL(self._url).host) or self._token in path.parts):
            raise ChannelError(
                "the server named a file outside the bot's folder",
                zh="服务器给的文件不在这个机器人的文件夹里",
            )
        try:
            return work_files.read(path).data
        except Invalid as error:
            raise ChannelError(str(error), zh=error.zh) from None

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
    refusal = _REFUSALS.get(response.status_code, bot.SERVER_FAILED)
    retry_after_s = body.get("parameters", {}).get("retry_after", 0)
    raise refusal.error(f"HTTP {response.status_code}", retry_after_s)
