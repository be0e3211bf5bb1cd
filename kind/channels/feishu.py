"""Feishu and Lark: sends over HTTP, and receives through their SDK's long connection."""

import json
import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from http import HTTPStatus
from types import MappingProxyType
from urllib.parse import quote

import httpx

from config.channels import Platform
from config.language import Phrase
from kind.channels import bot, feishu_socket
from kind.channels.bot import Attachment, Batch, Bot, ChannelError, Incoming, Json, Medium, Stopped
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble
from kind.work_files import File

_SCOPES = "im:message, im:message.p2p_msg:readonly, im:message:send_as_bot, im:resource"

_RENEW_EARLY_S = 300
_STALE_TOKEN = 99991663
_REFUSALS: dict[object, tuple[str, SendOutcome]] = {
    230001: ("a parameter was refused", SendOutcome.REJECTED),
    230006: ("the app's bot is not enabled", SendOutcome.UNREACHABLE),
    230013: ("the app is not available to you", SendOutcome.UNREACHABLE),
    230020: ("too many requests", SendOutcome.ABSENT),
    230022: ("it was held to be sensitive", SendOutcome.REJECTED),
    230025: ("it is too long", SendOutcome.REJECTED),
    230028: ("the leak filter stopped it", SendOutcome.REJECTED),
    230034: ("the recipient is unknown", SendOutcome.REJECTED),
    230035: ("the bot may not send", SendOutcome.REJECTED),
    230049: ("it is still being sent", SendOutcome.UNCERTAIN),
    230053: ("you have stopped the bot", SendOutcome.REJECTED),
    99991400: ("too many requests", SendOutcome.ABSENT),
    99991672: ("the app lacks a permission", SendOutcome.UNREACHABLE),
    _STALE_TOKEN: ("a new token was refused", SendOutcome.UNREACHABLE),
}
_FILES: dict[str, Medium] = {"file": "file", "audio": "voice", "media": "video"}

# Each app's token, and the time at which to renew it. By the wall clock, as laptops sleep.
_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}


class Feishu(Bot):
    CREDENTIALS = MappingProxyType({"FEISHU_APP_ID": r"cli_\w+", "FEISHU_APP_SECRET": r"[!-~]+"})
    SETUP_GUIDE = Phrase(
        "1. 打开 {url}/app，创建企业自建应用，添加「机器人」能力。\n"
        f"2. 在「权限管理」开通 {_SCOPES}。\n"
        "3. 把「凭证与基础信息」里的 App ID 和 App Secret 贴在下面。",
        "1. At {url}/app, create a custom app and add the Bot feature.\n"
        f"2. Under Permissions, grant {_SCOPES}.\n"
        "3. Paste the App ID and App Secret from Credentials below.",
    )

    def __init__(self, settings: Platform, app_id: str, secret: str) -> None:
        super().__init__(settings)
        self.account, self._app = app_id, (self._url, app_id, secret)

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        return self._post(bubble, pairing, "text", {"text": bubble.text})

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        url = f"{self._url}/open-apis/im/v1/files"
        fields = {"file_type": "stream", "file_name": file.name}
        try:
            uploaded = self._call(lambda headers: bot.upload(url, fields, {"file": file}, headers))
        except ChannelError as fault:
            if fault.outcome is SendOutcome.UNCERTAIN:  # an upload alone shows the owner nothing
                fault.outcome = SendOutcome.UNREACHABLE
            raise
        if not isinstance(uploaded, dict) or not uploaded.get("file_key"):
            raise ChannelError("the upload's answer has no file_key")
        return self._post(bubble, pairing, "file", {"file_key": uploaded["file_key"]})

    def _post(self, bubble: Bubble, pairing: ChannelPairing, kind: str, content: Json) -> str:
        url = f"{self._url}/open-apis/im/v1/messages?receive_id_type=open_id"
        message = {
            "receive_id": pairing.owner,
            "msg_type": kind,
            "content": json.dumps(content, ensure_ascii=False),
            "uuid": bubble.id,
        }
        post = partial(bot.request, "POST", url, json=message, deadline_s=self._deadline_s)
        return bot.platform_id(self._call(lambda headers: post(headers=headers)))

    def _call(self, send: Callable[[dict[str, str]], httpx.Response]) -> object:
        """Returns the response's `data`. Calls `send` again if the token was stale."""
        for _ in range(2):
            response = send(self.authorise())
            body = bot.json_body(response)
            if (code := body.get("code")) != _STALE_TOKEN:
                break
            _tokens.pop(self._app, None)
        if code == 0:
            return body.get("data")
        default = ("it was refused", SendOutcome.REJECTED)
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            default = ("too many requests", SendOutcome.ABSENT)
        elif not response.is_client_error:
            default = ("the server failed", SendOutcome.UNCERTAIN)
        cause, outcome = _REFUSALS.get(code, default)
        reset = response.headers.get("x-ogw-ratelimit-reset", "")
        wait_s = int(reset) if reset.isdecimal() else 0
        raise ChannelError(f"{cause} ({_detail(response)})", outcome, wait_s)

    def authorise(self) -> dict[str, str]:
        """Returns the auth header, renewing the token if due. On failure nothing was sent."""
        token, renew_at = _tokens.get(self._app, ("", 0))
        if time.time() >= renew_at:
            url = f"{self._url}/open-apis/auth/v3/tenant_access_token/internal"
            app = {"app_id": self.account, "app_secret": self._app[2]}
            try:
                response = bot.request("POST", url, json=app, deadline_s=self._deadline_s)
            except ChannelError as fault:
                raise ChannelError(str(fault)) from None
            body = bot.json_body(response)
            if not (token := body.get("tenant_access_token", "")):
                detail = _detail(response)
                raise ChannelError(f"no token was given for this App ID and App Secret ({detail})")
            _tokens[self._app] = token, time.time() + body.get("expire", 0) - _RENEW_EARLY_S
        return {"Authorization": f"Bearer {token}"}

    def listen(self, cursor: str, stopped: Stopped) -> Generator[Batch, None, None]:
        self.authorise()  # reports a wrong secret without waiting for the SDK
        with closing(feishu_socket.events(self._app, stopped)) as events:
            for event in events:
                if "message" in event:
                    yield Batch(bot.parse_all([event], self._read))
                else:
                    yield Batch(read=_read_receipts(event))

    def _read(self, event: Json) -> Incoming | None:
        message = event["message"]
        if message["chat_type"] != "p2p":
            return None
        content, kind = json.loads(message["content"]), message["message_type"]
        lines = content["content"] if kind == "post" else [[content]]
        parts = [part for line in lines for part in line]
        texts = ["".join(map(_part_text, line)) for line in lines]
        fetch = partial(self._fetch, message["message_id"])
        if kind in _FILES:
            name, key = str(content.get("file_name", "")), content["file_key"]
            attachments = [Attachment(_FILES[kind], name, partial(fetch, key, "file"))]
        else:
            keys = (part["image_key"] for part in parts if "image_key" in part)
            attachments = [Attachment("picture", "", partial(fetch, key, "image")) for key in keys]
        return Incoming(
            id=str(message["message_id"]),
            sender=str(event["sender"]["sender_id"]["open_id"]),
            at=bot.from_millis(message["create_time"]),
            text="\n".join(filter(None, [content.get("title"), *texts])),
            attachments=tuple(attachments),
        )

    def _fetch(self, message_id: str, key: str, kind: str, stopped: Stopped) -> bytes:
        path = f"{quote(message_id, safe='')}/resources/{quote(key, safe='')}?type={kind}"
        url = f"{self._url}/open-apis/im/v1/messages/{path}"
        return bot.download(url, stopped, self.authorise())


def _part_text(part: Json) -> str:
    text, href = part.get("text", ""), part.get("href")
    return f"{text} ({href})" if href and href != text else str(text)


def _read_receipts(event: Json) -> Json:
    try:
        at = bot.from_millis(event["reader"]["read_time"])
        return dict.fromkeys(map(str, event["message_id_list"]), at)
    except bot.PARSE_ERRORS:
        return {}


def _detail(response: httpx.Response) -> str:
    """Formats the HTTP status and Feishu's error code, which a proxy's error page lacks."""
    code = bot.json_body(response).get("code")
    return f"HTTP {response.status_code}" + ("" if code is None else f", code {code!s:.12}")
