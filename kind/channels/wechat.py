"""WeChat's iLink bots, by long polling."""

from base64 import b64encode
from collections.abc import Generator
from functools import partial
from hashlib import md5, sha256
from http import HTTPStatus
from secrets import randbits, token_bytes, token_hex
from types import MappingProxyType

from config import channels
from config.language import Phrase
from kind import __version__, http
from kind.channels import bot, failures, labels, wechat_media
from kind.channels.bot import (
    Attachment,
    Batch,
    Bot,
    ChannelError,
    Ended,
    HomeLanguage,
    Incoming,
    Json,
    Medium,
    Refusal,
    Stopped,
)
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble
from kind.work_files import File

_PROTOCOL = (2, 4, 9)  # the release of Tencent's client whose protocol this follows
_BASE_INFO = {"channel_version": ".".join(map(str, _PROTOCOL)), "bot_agent": f"Kin/{__version__}"}
_POLL_S = 35
_TYPING_S = 5
_FROM_BOT, _FINISHED = 2, 2
_TEXT_ITEM, _FILE_ITEM, _FILE_UPLOAD = 1, 4, 3
_TYPING, _NOT_TYPING = 1, 2
_PROGRESS_ITEMS = (11, 12)  # a tool call's start and result
_SHUT_CODE, _EXPIRED_CODE = -2, -14
_EXPIRED_WAIT_S = 3600
_SHUT = Refusal(
    Phrase("要等你先说一句，微信才让 Kin 再发", "it takes no more until you write again"),
    SendOutcome.SHUT,
)
_EXPIRED = Refusal(
    Phrase(
        "微信登录过期了；请运行 `kin channel add wechat` 重新扫码",
        "the login has expired; run `kin channel add wechat`",
    ),
    SendOutcome.UNREACHABLE,
)
_FAILED = Refusal(Phrase("微信返回了错误", "it failed"), SendOutcome.UNCERTAIN)
_MEDIA: dict[str, tuple[Medium, str]] = {
    "image_item": ("picture", ""),
    "voice_item": ("voice", "audio/silk"),
    "file_item": ("file", ""),
    "video_item": ("video", "video/mp4"),
}


def headers() -> dict[str, str]:
    return {
        "AuthorizationType": "ilink_bot_token",
        "X-WECHAT-UIN": b64encode(str(randbits(32)).encode()).decode(),
        "iLink-App-Id": "bot",
        "iLink-App-ClientVersion": str(int.from_bytes(bytes(_PROTOCOL))),
    }


class WeChat(Bot):
    LABEL = Phrase("微信", "WeChat")
    REFUSALS = (_SHUT, _EXPIRED, _FAILED)
    CREDENTIALS = MappingProxyType({"WECHAT_BOT_TOKEN": bot.Credential("Token", r"[!-~]+")})
    SETUP_GUIDE = Phrase(
        "用手机微信扫下面的二维码，然后确认。",
        "Scan the code below with WeChat on your phone, and confirm.",
    )

    def __init__(self, settings: channels.WeChat, token: str) -> None:
        super().__init__(settings)
        self._token, self._media_url = token, settings.media_url
        self.account = sha256(token.encode()).hexdigest()[:12]  # each login has its own cursor

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        return self._post(bubble, pairing, {"type": _TEXT_ITEM, "text_item": {"text": bubble.text}})

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        key, filekey = token_bytes(16), token_hex(16)
        encrypted = wechat_media.encrypt(file.data, key)
        asked = {
            "filekey": filekey,
            "media_type": _FILE_UPLOAD,
            "to_user_id": pairing.owner,
            "rawsize": len(file.data),
            "rawfilemd5": md5(file.data, usedforsecurity=False).hexdigest(),
            "filesize": len(encrypted),
            "no_need_thumb": True,
            "aeskey": key.hex(),
        }
        with bot.unseen():
            permit = self._call("getuploadurl", asked)
            stored = wechat_media.upload(self._media_url, permit, filekey, encrypted)
        aes_key = b64encode(key.hex().encode()).decode()
        media = {"encrypt_query_param": stored, "aes_key": aes_key, "encrypt_type": 1}
        item = {"media": media, "file_name": file.name, "len": str(len(file.data))}
        return self._post(bubble, pairing, {"type": _FILE_ITEM, "file_item": item})

    def show_typing(self, pairing: ChannelPairing, message_id: str, ended: Ended) -> None:
        user = {"ilink_user_id": pairing.owner}
        config = self._call("getconfig", user | {"context_token": pairing.reply_token})
        sign = user | {"typing_ticket": config["typing_ticket"]}
        try:
            while True:
                self._call("sendtyping", sign | {"status": _TYPING})
                if ended(_TYPING_S):
                    return
        finally:
            self._call("sendtyping", sign | {"status": _NOT_TYPING})

    def _post(self, bubble: Bubble, pairing: ChannelPairing, item: Json) -> str:
        message = {
            "from_user_id": "",
            "to_user_id": pairing.owner,
            "client_id": bubble.id,
            "message_type": _FROM_BOT,
            "message_state": _FINISHED,
            "item_list": [item],
            "context_token": pairing.reply_token,
        }
        return bot.platform_id(self._call("sendmessage", {"msg": message}))

    def listen(
        self, cursor: str, stopped: Stopped, language: HomeLanguage
    ) -> Generator[Batch, None, None]:
        wait_s: float = _POLL_S
        while True:
            try:
                response = self._call("getupdates", {"get_updates_buf": cursor}, stopped, wait_s)
            except bot.TimedOut:  # how WeChat may end a poll that has nothing to tell
                response = {}
            cursor = response.get("get_updates_buf") or cursor
            wait_s = response.get("longpolling_timeout_ms", 0) / 1000 or wait_s
            yield Batch(bot.parse_all(response.get("msgs") or (), self._read), cursor)

    def _read(self, message: Json) -> Incoming | None:
        if message.get("group_id") or message.get("message_type") == _FROM_BOT:
            return None
        items = [item for item in message["item_list"] if item.get("type") not in _PROGRESS_ITEMS]
        if not items:
            return None
        ids = [*filter(None, (message.get("message_id"), *(item.get("msg_id") for item in items)))]
        reference: Json = next((item["ref_msg"] for item in items if item.get("ref_msg")), {})
        quoted = reference.get("message_item") or {}
        return Incoming(
            id=str(ids[0]),
            sender=str(message["from_user_id"]),
            at=bot.from_millis(message["create_time_ms"]),
            text=labels.lines(*(_words(item, "text_item") for item in items)),
            attachments=tuple(
                self._attachment(item, key) for item in items for key in _MEDIA if item.get(key)
            ),
            reply_token=str(message.get("context_token", "")),
            reply_to=str(reference.get("svr_id") or quoted.get("msg_id") or ""),
            quote=_words(quoted, "text_item")
            or _words(quoted, "voice_item")
            or str(reference.get("title") or ""),
        )

    def _attachment(self, item: Json, key: str) -> Attachment:
        (medium, media_type), file = _MEDIA[key], item[key]
        fetch = partial(wechat_media.fetch, self._media_url, file)
        name = str(file.get("file_name", ""))
        return Attachment(medium, name, fetch, media_type, transcript=_words(item, key))

    def _call(
        self, method: str, params: Json, stopped: Stopped = lambda: False, wait_s: float = 0
    ) -> Json:
        response = bot.request(
            "POST",
            f"{self._url}/ilink/bot/{method}",
            json=params | {"base_info": _BASE_INFO},
            headers=headers() | {"Authorization": f"Bearer {self._token}"},
            deadline_s=self._deadline_s + wait_s,
            interrupted=stopped,
        )
        status, body = response.status_code, bot.json_body(response)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise bot.TOO_FAST.error(retry_after_s=http.retry_after_s(response))
        if status == HTTPStatus.UNAUTHORIZED:
            raise _EXPIRED.error(retry_after_s=_EXPIRED_WAIT_S)
        if not response.is_success:
            outcome = SendOutcome.UNREACHABLE if response.is_client_error else SendOutcome.UNCERTAIN
            raise ChannelError.with_outcome(failures.REQUEST_FAILED, outcome, status=status)
        code = body.get("errcode") or body.get("ret")
        if code == _EXPIRED_CODE:
            raise _EXPIRED.error(retry_after_s=_EXPIRED_WAIT_S)
        if code:
            raise _SHUT.error() if code == _SHUT_CODE else _FAILED.error(f"code {code!s:.12}")
        return body


def _words(item: Json, key: str) -> str:
    return str((item.get(key) or {}).get("text") or "")
