"""WeChat's iLink bots, by long polling."""

from base64 import b64decode, b64encode
from collections.abc import Generator
from functools import partial
from hashlib import sha256
from http import HTTPStatus
from secrets import randbits
from types import MappingProxyType
from urllib.parse import quote

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

from config import channels
from config.language import Phrase
from kind import __version__, http
from kind.channels import bot
from kind.channels.bot import Attachment, Batch, Bot, ChannelError, Incoming, Json, Medium, Stopped
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble

_PROTOCOL = (2, 4, 9)  # the release of Tencent's client whose protocol this follows
_BASE_INFO = {"channel_version": ".".join(map(str, _PROTOCOL)), "bot_agent": f"Kin/{__version__}"}
_POLL_S = 35
_FROM_BOT, _FINISHED, _TEXT = 2, 2, 1
_EXPIRED = "the login has expired; run `kin channel add wechat`"
_STALE_LOGIN = (_EXPIRED, SendOutcome.UNREACHABLE, 3600)
_REFUSALS: dict[object, tuple[str, SendOutcome, float]] = {
    -2: ("it takes no more until you write again", SendOutcome.SHUT, 0),
    -14: _STALE_LOGIN,
}
_MEDIA: dict[str, Medium] = {
    "image_item": "picture",
    "voice_item": "voice",
    "file_item": "file",
    "video_item": "video",
}


def headers() -> dict[str, str]:
    return {
        "AuthorizationType": "ilink_bot_token",
        "X-WECHAT-UIN": b64encode(str(randbits(32)).encode()).decode(),
        "iLink-App-Id": "bot",
        "iLink-App-ClientVersion": str(int.from_bytes(bytes(_PROTOCOL))),
    }


class WeChat(Bot):
    CREDENTIALS = MappingProxyType({"WECHAT_BOT_TOKEN": r"[!-~]+"})
    SETUP_GUIDE = Phrase(
        "用手机微信扫下面的二维码，然后确认。",
        "Scan the code below with WeChat on your phone, and confirm.",
    )

    def __init__(self, settings: channels.WeChat, token: str) -> None:
        super().__init__(settings)
        self._token, self._media_url = token, settings.media_url
        self.account = sha256(token.encode()).hexdigest()[:12]  # each login has its own cursor

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        message = {
            "from_user_id": "",
            "to_user_id": pairing.owner,
            "client_id": bubble.id,
            "message_type": _FROM_BOT,
            "message_state": _FINISHED,
            "item_list": [{"type": _TEXT, "text_item": {"text": bubble.text}}],
            "context_token": pairing.reply_token,
        }
        return bot.platform_id(self._call("sendmessage", {"msg": message}))

    def listen(self, cursor: str, stopped: Stopped) -> Generator[Batch, None, None]:
        wait_s: float = _POLL_S
        while True:
            response = self._call("getupdates", {"get_updates_buf": cursor}, stopped, wait_s)
            cursor = response.get("get_updates_buf") or cursor
            wait_s = response.get("longpolling_timeout_ms", 0) / 1000 or wait_s
            yield Batch(bot.parse_all(response.get("msgs") or (), self._read), cursor)

    def _read(self, message: Json) -> Incoming | None:
        if message.get("group_id") or message.get("message_type") == _FROM_BOT:
            return None
        items = message["item_list"]
        # WeChat transcribes a voice message itself.
        text_items = (item.get("text_item") or item.get("voice_item") or {} for item in items)
        return Incoming(
            id=str(message["message_id"]),
            sender=str(message["from_user_id"]),
            at=bot.from_millis(message["create_time_ms"]),
            text="\n".join(each["text"] for each in text_items if each.get("text")),
            attachments=tuple(
                Attachment(medium, str(file.get("file_name", "")), partial(self._fetch, file))
                for item in items
                for key, medium in _MEDIA.items()
                if (file := item.get(key))
            ),
            reply_token=str(message.get("context_token", "")),
        )

    def _fetch(self, file: Json, stopped: Stopped) -> bytes:
        """Downloads and decrypts a file, only from `media_url`, whatever the message names."""
        media = file["media"]
        url = media.get("full_url", "")
        if not url.startswith(f"{self._media_url}/"):
            query = quote(media["encrypt_query_param"], safe="")
            url = f"{self._media_url}/download?encrypted_query_param={query}"
        content = bot.download(url, stopped)
        key = file.get("aeskey", "").encode() or b64decode(media.get("aes_key", ""))
        return _decrypt(content, key) if key else content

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
            raise ChannelError(
                "too many requests", SendOutcome.ABSENT, http.retry_after_s(response)
            )
        if status == HTTPStatus.UNAUTHORIZED:
            raise ChannelError(*_STALE_LOGIN)
        if not response.is_success:
            outcome = SendOutcome.UNREACHABLE if response.is_client_error else SendOutcome.UNCERTAIN
            raise ChannelError(f"the request failed (HTTP {status})", outcome)
        if code := body.get("errcode") or body.get("ret"):
            default = (f"it failed (code {code!s:.12})", SendOutcome.UNCERTAIN, 0)
            raise ChannelError(*_REFUSALS.get(code, default))
        return body


def _decrypt(content: bytes, key: bytes) -> bytes:
    """Decrypts AES-ECB. The key is 16 bytes, or their 32 hex digits."""
    key = bytes.fromhex(key.decode()) if len(key) == 32 else key
    cipher = Cipher(algorithms.AES(key), modes.ECB()).decryptor()
    padding = PKCS7(128).unpadder()
    return padding.update(cipher.update(content) + cipher.finalize()) + padding.finalize()
