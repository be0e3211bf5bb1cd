"""Feishu and Lark: sends over HTTP, and receives through their SDK's long connection."""

import json
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from http import HTTPStatus
from math import ceil, inf
from types import MappingProxyType
from typing import Any
from urllib.parse import quote

import httpx

from config.channels import Platform
from config.language import Language, Phrase
from kind.channels import bot, failures, feishu_content, feishu_socket, labels
from kind.channels.bot import (
    Attachment,
    Batch,
    Bot,
    ChannelError,
    Ended,
    HomeLanguage,
    Incoming,
    Json,
    Refusal,
    Stopped,
)
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble
from kind.speech import VoiceNote
from kind.work_files import File

_SCOPES = "im:message, im:message.p2p_msg:readonly, im:message:send_as_bot, im:resource"
_EVENTS = "im.message.receive_v1, im.message.message_read_v1"

_RENEW_EARLY_S = 300
_STALE_TOKEN = 99991663
_REFUSALS: dict[object, Refusal] = {
    230001: Refusal(
        Phrase("飞书不接受请求里的某个参数", "a parameter was refused"), SendOutcome.REJECTED
    ),
    230006: Refusal(
        Phrase(
            "应用还没有开启机器人；请在飞书开放平台添加「机器人」能力并发布",
            "the app's bot is not enabled",
        ),
        SendOutcome.UNREACHABLE,
    ),
    230013: Refusal(
        Phrase(
            "你不在应用的可用范围里；请在飞书开放平台把自己加进去并发布",
            "the app is not available to you",
        ),
        SendOutcome.UNREACHABLE,
    ),
    230020: bot.TOO_FAST,
    230022: Refusal(
        Phrase("飞书认为内容敏感，没有发出", "it was held to be sensitive"), SendOutcome.REJECTED
    ),
    230025: Refusal(Phrase("内容太长，飞书不收", "it is too long"), SendOutcome.REJECTED),
    230028: Refusal(
        Phrase("被飞书的防泄漏检查拦下了", "the leak filter stopped it"), SendOutcome.REJECTED
    ),
    230034: Refusal(
        Phrase(
            "飞书不认识收件人；请运行 `kin channel pair feishu` 重新配对",
            "the recipient is unknown",
        ),
        SendOutcome.REJECTED,
    ),
    230035: Refusal(
        Phrase("机器人没有发言权限；请检查它是否被禁言或屏蔽", "the bot may not send"),
        SendOutcome.REJECTED,
    ),
    230049: Refusal(
        Phrase("飞书还在发送这条消息", "it is still being sent"), SendOutcome.UNCERTAIN
    ),
    230053: Refusal(
        Phrase("你停用了这个机器人；请在飞书里恢复接收它的消息", "you have stopped the bot"),
        SendOutcome.REJECTED,
    ),
    99991400: bot.TOO_FAST,
    99991672: Refusal(
        Phrase(
            "应用缺少权限；请在飞书开放平台的「权限管理」里开通并发布", "the app lacks a permission"
        ),
        SendOutcome.UNREACHABLE,
    ),
    _STALE_TOKEN: Refusal(
        Phrase(
            "飞书不认新换的 token；请运行 `kin channel add feishu` 重新填",
            "a new token was refused",
        ),
        SendOutcome.UNREACHABLE,
    ),
}
_REFUSED = Refusal(Phrase("飞书拒绝了这个请求", "it was refused"), SendOutcome.REJECTED)
_MEDIA_TYPES = {"voice": "audio/ogg", "video": "video/mp4"}

# Each app's token, and the time at which to renew it. By the wall clock, as laptops sleep.
_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}


class Feishu(Bot):
    LABEL = Phrase("飞书", "Feishu")
    REFUSALS = (*_REFUSALS.values(), _REFUSED)
    CREDENTIALS = MappingProxyType(
        {
            "FEISHU_APP_ID": bot.Credential("App ID", r"cli_\w+", secret=False),
            "FEISHU_APP_SECRET": bot.Credential("App Secret", r"[!-~]+"),
        }
    )
    SETUP_GUIDE = Phrase(
        "1. 打开 {url}/app，创建企业自建应用，添加「机器人」能力。\n"
        f"2. 在「权限管理」开通 {_SCOPES}。\n"
        "3. 把「凭证与基础信息」里的 App ID 和 App Secret 贴在下面。",
        "1. At {url}/app, create a custom app and add the Bot feature.\n"
        f"2. Under Permissions, grant {_SCOPES}.\n"
        "3. Paste the App ID and App Secret from Credentials below.",
    )
    ONCE_CONNECTED = Phrase(
        f"4. 在「事件与回调」选择长连接，添加事件 {_EVENTS}，然后发布一个版本。",
        f"4. Under Events, choose the long connection, add {_EVENTS}, and publish a version.",
    )

    def __init__(self, settings: Platform, app_id: str, secret: str) -> None:
        super().__init__(settings)
        self.account, self._app = app_id, (self._url, app_id, secret)

    def verify(self) -> None:
        self.authorise()

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        return self._post(bubble, pairing, "text", {"text": bubble.text})

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        key = self._upload(file, {"file_type": "stream"}, bot.UPLOAD_S)
        return self._post(bubble, pairing, "file", {"file_key": key})

    def send_voice(self, bubble: Bubble, note: VoiceNote, pairing: ChannelPairing) -> str:
        fields = {"file_type": "opus", "duration": str(ceil(note.seconds * 1000))}
        key = self._upload(File("voice.opus", note.data), fields, self._deadline_s)
        return self._post(bubble, pairing, "audio", {"file_key": key})

    def show_typing(self, pairing: ChannelPairing, message_id: str, ended: Ended) -> None:
        """Feishu has no typing sign, so a reaction on the owner's message stands for one."""
        path = f"messages/{quote(message_id, safe='')}/reactions"
        added = self._request("POST", path, {"reaction_type": {"emoji_type": "Typing"}})
        ended(inf)
        self._request("DELETE", f"{path}/{quote(added['reaction_id'], safe='')}")

    def _upload(self, file: File, fields: dict[str, str], deadline_s: float) -> object:
        url, form = f"{self._url}/open-apis/im/v1/files", fields | {"file_name": file.name}
        with bot.unseen():
            uploaded = self._call(
                partial(bot.upload, url, form, {"file": file}, deadline_s=deadline_s)
            )
        if not isinstance(uploaded, dict) or not uploaded.get("file_key"):
            raise ChannelError.of(failures.NO_FILE_KEY)
        return uploaded["file_key"]

    def _post(self, bubble: Bubble, pairing: ChannelPairing, kind: str, content: Json) -> str:
        message = {
            "receive_id": pairing.owner,
            "msg_type": kind,
            "content": json.dumps(content, ensure_ascii=False),
            "uuid": bubble.id,
        }
        return bot.platform_id(self._request("POST", "messages?receive_id_type=open_id", message))

    def _request(
        self, method: str, path: str, body: Json | None = None, stopped: Stopped = lambda: False
    ) -> Any:
        url = f"{self._url}/open-apis/im/v1/{path}"
        send = partial(bot.request, method, url, json=body, deadline_s=self._deadline_s)
        return self._call(lambda headers: send(headers=headers, interrupted=stopped))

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
        default = _REFUSED
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            default = bot.TOO_FAST
        elif not response.is_client_error:
            default = bot.SERVER_FAILED
        reset = response.headers.get("x-ogw-ratelimit-reset", "")
        wait_s = int(reset) if reset.isdecimal() else 0
        raise _REFUSALS.get(code, default).error(_detail(response), wait_s)

    def authorise(self) -> dict[str, str]:
        """Returns the auth header, renewing the token if due. On failure nothing was sent."""
        token, renew_at = _tokens.get(self._app, ("", 0))
        if time.time() >= renew_at:
            url = f"{self._url}/open-apis/auth/v3/tenant_access_token/internal"
            app = {"app_id": self.account, "app_secret": self._app[2]}
            try:
                response = bot.request("POST", url, json=app, deadline_s=self._deadline_s)
            except ChannelError as fault:
                raise ChannelError(str(fault), zh=fault.zh) from None
            body = bot.json_body(response)
            if not (token := body.get("tenant_access_token", "")):
                raise ChannelError.of(failures.NO_TOKEN, detail=_detail(response))
            _tokens[self._app] = token, time.time() + body.get("expire", 0) - _RENEW_EARLY_S
        return {"Authorization": f"Bearer {token}"}

    def listen(
        self, cursor: str, stopped: Stopped, language: HomeLanguage
    ) -> Generator[Batch, None, None]:
        self.authorise()  # reports a wrong secret without waiting for the SDK
        with closing(feishu_socket.events(self._app, stopped)) as events:
            for event in events:
                if "message" in event:
                    yield Batch(bot.parse_all([event], partial(self._read, language())))
                else:
                    yield Batch(read=_read_receipts(event))

    def _read(self, language: Language, event: Json) -> Incoming | None:
        message = event["message"]
        key, kind = str(message["message_id"]), message["message_type"]
        if message["chat_type"] != "p2p" or kind == "system":
            return None
        content = feishu_content.parse(kind, message["content"])
        return Incoming(
            id=key,
            sender=str(event["sender"]["sender_id"]["open_id"]),
            at=bot.from_millis(message["create_time"]),
            text=feishu_content.text_of(kind, content, message.get("mentions"), language),
            attachments=tuple(self._attachments(key, kind, content, language)),
            reply_to=str(message.get("parent_id") or ""),
        )

    def _attachments(
        self, message_id: str, kind: str, content: Json, language: Language
    ) -> Iterator[Attachment]:
        if kind == feishu_content.BUNDLE:  # as a document, since the words are other people's
            fetch = partial(self._fetch_bundle, message_id, language)
            yield Attachment("file", f"{labels.HISTORY.say(language)}.txt", fetch, "text/plain")
        for medium, file in feishu_content.files_of(kind, content):
            resource = "image" if medium == "picture" else "file"
            yield Attachment(
                medium,
                str(file.get("file_name", "")),
                partial(self._fetch, message_id, file[f"{resource}_key"], resource),
                _MEDIA_TYPES.get(medium, ""),
                str(file.get("speech_to_text") or ""),
            )

    def _fetch_bundle(self, message_id: str, language: Language, stopped: Stopped) -> bytes:
        found = self._request("GET", f"messages/{quote(message_id, safe='')}", stopped=stopped)
        return feishu_content.history(found["items"], language).encode(errors="replace")

    def _fetch(self, message_id: str, key: str, kind: str, stopped: Stopped) -> bytes:
        path = f"{quote(message_id, safe='')}/resources/{quote(key, safe='')}?type={kind}"
        url = f"{self._url}/open-apis/im/v1/messages/{path}"
        return bot.download(url, stopped, self.authorise())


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
