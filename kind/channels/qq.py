"""QQ, through a OneBot v11 server such as NapCat, which drives an ordinary account."""

import re
from base64 import b64decode, b64encode
from collections.abc import Generator, Mapping
from contextlib import AbstractContextManager, suppress
from datetime import timedelta
from functools import partial
from logging import getLogger
from pathlib import PurePath
from types import MappingProxyType
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from config.channels import NOT_A_SOCKET_URL, SOCKET_URL, Platform
from config.language import Language, Phrase
from kind.channels import bot, qq_content, qq_refusals
from kind.channels.bot import Batch, Bot, ChannelError, Ended, HomeLanguage, Json, Stopped
from kind.channels.qq_content import Segment
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.outbox import Bubble
from kind.work_files import File

if TYPE_CHECKING:
    from kind.channels.onebot import Connection

log = getLogger(__name__)

_SERVER, _TOKEN = "QQ_SERVER_URL", "QQ_ACCESS_TOKEN"
_CHECK_S = 30  # of silence, before the server is asked whether it and the account are there
_TYPING_S = 5
_HISTORY_COUNTS = (20, 100, 500)  # servers page in different ways, but all give the latest so many
_OVERLAP = timedelta(hours=1)  # QQ's clock may differ from this one, and a second copy is harmless
_PHOTOS = (".gif", ".jpeg", ".jpg", ".png", ".webp")
_TENCENT = (".qq.com", ".qq.com.cn", ".qpic.cn")
_FETCH_ACTIONS = {"image": "get_image", "record": "get_record"}


class QQ(Bot):
    LABEL = Phrase("QQ", "QQ")
    REFUSALS = qq_refusals.ALL
    ADDRESS = _SERVER
    CREDENTIALS = MappingProxyType(
        {
            _SERVER: bot.Credential("Address", SOCKET_URL, secret=False),
            _TOKEN: bot.Credential("Token", r"[!-~]+"),
        }
    )
    LOGIN = MappingProxyType(
        {
            _SERVER: bot.Question(Phrase("WebSocket 地址", "WebSocket address"), secret=False),
            _TOKEN: bot.Question(Phrase("Token", "Token")),
        }
    )
    WARNING = Phrase(
        "注意：这不是 QQ 的官方接口，账号可能被限制或封禁，请用小号。"
        "这个渠道只用模拟的服务测试过，还没有连过真的 QQ。",
        "This is unofficial, and QQ may restrict or ban the account, so use a spare one. "
        "It has been tested only against a fake server, never against QQ.",
    )
    SETUP_GUIDE = Phrase(
        "1. 运行一个 OneBot v11 服务，比如 NapCat，登录小号，再和你自己的 QQ 互加好友。\n"
        "2. 在它的网络配置里新建「WebSocket 服务器」（正向 WebSocket），并设一个 token。\n"
        "3. 把它的地址（比如 {url}）和 token 填在下面。",
        "1. Run a OneBot v11 server, such as NapCat. Log the spare account in, and make it and "
        "your own account friends.\n"
        "2. In its network settings, add a WebSocket server (forward WebSocket) with a token.\n"
        "3. Enter its address, such as {url}, and the token below.",
    )
    account = "onebot"  # the owner's QQ number is the same to every bot

    def __init__(self, settings: Platform, server: str, token: str) -> None:
        super().__init__(settings)
        self._token = token
        self._cursor = ""  # the `Incoming.id` of the owner's latest message

    @staticmethod
    def log_in(settings: Platform, answers: Mapping[str, str]) -> dict[str, str]:
        if not re.fullmatch(SOCKET_URL, answers[_SERVER].strip()):
            raise ChannelError.of(NOT_A_SOCKET_URL)
        return dict(answers)

    def verify(self) -> None:
        with self._connect() as server:
            server.check_online()

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        # In a segment, text is never read for CQ codes.
        return self._post(pairing, Segment("text", {"text": bubble.text}), self._deadline_s)

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        kind = "image" if PurePath(file.name).suffix.lower() in _PHOTOS else "file"
        data = {"file": f"base64://{b64encode(file.data).decode()}", "name": file.name}
        return self._post(pairing, Segment(kind, data), bot.UPLOAD_S)

    def show_typing(self, pairing: ChannelPairing, message_id: str, ended: Ended) -> None:
        with self._connect() as server:
            while True:
                server.call("set_input_status", {"user_id": pairing.owner, "event_type": 1})
                if ended(_TYPING_S):
                    return

    def listen(
        self, cursor: str, stopped: Stopped, language: HomeLanguage
    ) -> Generator[Batch, None, None]:
        self._cursor = cursor
        with self._connect(stopped) as server:
            server.check_online()
            yield Batch(cursor=cursor)
            while True:
                server.check_online()
                yield self._read(server.private_messages(_CHECK_S), server, language())

    def missed(self, pairing: ChannelPairing, stopped: Stopped, language: Language) -> Batch | None:
        if not (pairing.owner and pairing.heard_at):
            return None
        since = pairing.heard_at - _OVERLAP
        start = max(since, pairing.paired_at or since).timestamp()
        with self._connect(stopped) as server:
            events = _history(server, pairing.owner, start)
            return self._read(qq_content.without_renumbered(events, self._cursor), server, language)

    def _read(self, events: list[Json], server: "Connection", language: Language) -> Batch:
        reader = qq_content.Reader(language, self._fetch, partial(_look_up, server))
        messages, owner = bot.parse_all(events, reader.message), self.audience().owner
        if owners := [each.id for each in messages if each.sender == owner]:
            self._cursor = owners[-1]
        return Batch(messages, self._cursor)

    def _post(self, pairing: ChannelPairing, segment: Segment, deadline_s: float) -> str:
        message = [{"type": segment.kind, "data": segment.data}]
        with self._connect() as server:
            server.check_online()  # while it is certain that nothing has gone
            asked = {"user_id": int(pairing.owner or 0), "message": message}
            return bot.platform_id(server.call("send_private_msg", asked, deadline_s))

    def _fetch(self, segment: Segment, stopped: Stopped) -> bytes:
        """Gets a file from Tencent, without the token, or else from the server. Opens no path."""
        kind, data = segment
        if kind != "record" and _is_tencents(url := str(data.get("url"))):  # a voice there is SILK
            with suppress(ChannelError):  # links expire
                return bot.download(url, stopped)
        key = data.get("file_id") or data["file"]
        asked = {"file": key, "file_id": key} | ({"out_format": "mp3"} if kind == "record" else {})
        # On a connection of its own, since an answer that is too large ends the one it comes by.
        with self._connect(stopped) as server:
            found = server.call(_FETCH_ACTIONS.get(kind, "get_file"), asked, bot.DOWNLOAD_S)
        if not found.get("base64"):
            raise ChannelError("the server did not hand over the file", zh="服务没有给出文件的内容")
        return b64decode(found["base64"])

    def _connect(self, stopped: Stopped = lambda: False) -> AbstractContextManager["Connection"]:
        from kind.channels import onebot  # only a home that uses QQ imports websockets

        return onebot.connected(self._url, self._token, self._deadline_s, stopped)


def _history(server: "Connection", owner: str, start: float) -> list[Json]:
    """Returns the chat's events from that time on, oldest first."""
    events: list[Json] = []
    try:
        for count in _HISTORY_COUNTS:
            asked = {"user_id": owner, "count": count}
            history = server.call("get_friend_msg_history", asked, bot.DOWNLOAD_S)
            latest = sorted(history["messages"], key=lambda each: int(each["time"]))
            events = [each for each in latest if int(each["time"]) >= start]
            # A short answer proves nothing, since NapCat leaves out what it cannot convert.
            if len(events) < len(latest):
                break
    except (qq_refusals.Declined, *bot.PARSE_ERRORS):
        log.warning("qq: the server gave no history, so a message may have been missed")
    if len(events) >= _HISTORY_COUNTS[-1]:
        log.warning("qq: only the latest %d messages were caught up on", len(events))
    return events


def _look_up(server: "Connection", message_id: str) -> Json | None:
    try:
        found: Json | None = server.call("get_msg", {"message_id": int(message_id)})
    except ChannelError:
        return None
    return found


def _is_tencents(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.netloc.endswith(_TENCENT)
