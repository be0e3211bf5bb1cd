"""Requests to a Matrix homeserver's client-server API, and what its refusals mean."""

import re
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

import httpx
from pydantic import TypeAdapter

from config.language import Phrase
from config.values import Url
from kind import http
from kind.channels import bot, failures
from kind.channels.bot import ChannelError, Json, Refusal, Stopped
from kind.mind.contact.receipts import SendOutcome
from kind.mind.media import MAX_BYTES
from kind.work_files import File

# Transaction ids belong to a device, so with a fixed one they outlast a new login.
_DEVICE = "KIN"
_MXC = re.compile(r"mxc://(\w[\w.:-]*/[\w-]+)", re.ASCII)

_NOT_MATRIX = Refusal(
    Phrase(
        "这个地址上没有 Matrix 服务器，或者它不认这个请求；请核对地址",
        "no Matrix homeserver at that address knows the request; check the address",
    ),
    SendOutcome.UNREACHABLE,
)
REFUSALS: dict[int, Refusal] = {
    HTTPStatus.BAD_REQUEST: Refusal(
        Phrase("Matrix 服务器拒绝了这个请求", "the request was refused"), SendOutcome.REJECTED
    ),
    HTTPStatus.UNAUTHORIZED: Refusal(
        Phrase(
            "机器人的登录已失效；请运行 `kin channel add matrix` 重新登录",
            "the bot's login has expired; run `kin channel add matrix`",
        ),
        SendOutcome.UNREACHABLE,
    ),
    HTTPStatus.FORBIDDEN: Refusal(
        Phrase(
            "机器人不在这个房间里，或者没有权限；请运行 `kin channel pair matrix`",
            "the bot is not allowed in the room; run `kin channel pair matrix`",
        ),
        SendOutcome.REJECTED,
    ),
    HTTPStatus.NOT_FOUND: _NOT_MATRIX,
    HTTPStatus.METHOD_NOT_ALLOWED: _NOT_MATRIX,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: Refusal(
        Phrase("内容太大，Matrix 服务器不收", "it is too large"), SendOutcome.REJECTED
    ),
    HTTPStatus.TOO_MANY_REQUESTS: bot.TOO_FAST,
}


@dataclass(frozen=True)
class Api:
    url: str
    deadline_s: float
    token: str = field(repr=False)
    stopped: Stopped = lambda: False

    def call(self, method: str, *path: str, body: Json | None = None, **query: Any) -> Json:
        """Each part of the path is escaped. A `timeout` in the query lengthens the deadline."""
        url = f"{self._endpoint(*path)}?{urlencode(query)}"
        deadline_s = self.deadline_s + query.get("timeout", 0) / 1000
        return _result(self._request(method, url, json=body, deadline_s=deadline_s))

    def has_state(self, room: str, kind: str) -> bool:
        url = self._endpoint("rooms", room, "state", kind)
        response = self._request("GET", url, deadline_s=self.deadline_s)
        return response.status_code != HTTPStatus.NOT_FOUND and bool(_result(response))

    def post(self, room: str, transaction_id: str, content: Json) -> str:
        """Sends a message, and returns its event's id. A repeat gets the first one's."""
        body: Json = content | {"m.mentions": {}}  # or "@room" in the text would call everyone
        sent = self.call("PUT", "rooms", room, "send", "m.room.message", transaction_id, body=body)
        return bot.platform_id({"message_id": sent.get("event_id")})

    def upload(self, file: File, media_type: str) -> str:
        """Returns the file's mxc:// address."""
        url = f"{self.url}/_matrix/media/v3/upload?{urlencode({'filename': file.name})}"
        response = self._request(
            "POST", url, {"Content-Type": media_type}, content=file.data, deadline_s=bot.UPLOAD_S
        )
        if not (address := _result(response).get("content_uri")):
            raise ChannelError.of(failures.UPLOAD_FAILED, status=response.status_code)
        return str(address)

    def download(self, address: str, stopped: Stopped) -> bytes:
        if not (media := _MXC.fullmatch(address)):
            raise ChannelError("the file has no mxc:// address", zh="文件没有 mxc:// 地址")
        response = replace(self, stopped=stopped)._request(
            "GET",
            f"{self.url}/_matrix/client/v1/media/download/{media[1]}",
            deadline_s=bot.DOWNLOAD_S,
            max_bytes=MAX_BYTES,
        )
        if response.has_redirect_location:  # to a CDN, which must not see the token
            return bot.download(response.headers["Location"], stopped)
        _check(response)
        return response.content

    def _endpoint(self, *path: str) -> str:
        return "/".join((f"{self.url}/_matrix/client/v3", *(quote(each, safe="") for each in path)))

    def _request(
        self, method: str, url: str, headers: dict[str, str] | None = None, **options: Any
    ) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        return bot.request(method, url, headers=headers, interrupted=self.stopped, **options)


def find_homeserver(typed: str, deadline_s: float) -> str:
    """Returns the API's address for a server's name, such as matrix.org, or for its address."""
    url = _address(typed if "://" in typed else f"https://{typed}")
    found = bot.request("GET", f"{url}/.well-known/matrix/client", deadline_s=deadline_s)
    match bot.json_body(found):
        case {"m.homeserver": {"base_url": str(named)}} if named.startswith("https://"):
            return _address(named)
    return url


def log_in(url: str, user: str, password: str, deadline_s: float) -> tuple[str, str]:
    """Returns the account's full id, and an access token."""
    asked = {
        "type": "m.login.password",
        "identifier": {"type": "m.id.user", "user": user if ":" in user else user.lstrip("@")},
        "password": password,
        "device_id": _DEVICE,
        "initial_device_display_name": "Kin",
    }
    response = bot.request(
        "POST", f"{url}/_matrix/client/v3/login", json=asked, deadline_s=deadline_s
    )
    if response.status_code == HTTPStatus.FORBIDDEN:
        raise ChannelError(
            "the homeserver refused that user name and password",
            zh="服务器不认这个用户名和密码；请核对后重新填",
        )
    match _result(response):
        case {"user_id": str(account), "access_token": str(token)}:
            return account, token
    raise _NOT_MATRIX.error()


def _address(text: str) -> str:
    try:
        return TypeAdapter(Url).validate_python(text)
    except ValueError:
        raise ChannelError(
            "write the homeserver as matrix.org or https://matrix.example.org",
            zh="服务器请写成 matrix.org 或 https://matrix.example.org 这样",
        ) from None


def _result(response: httpx.Response) -> Json:
    _check(response)
    return bot.json_body(response)


def _check(response: httpx.Response) -> None:
    if not response.is_success:
        other = _NOT_MATRIX if response.is_redirect else bot.SERVER_FAILED
        # The header took the field's place in Matrix 1.10.
        wait_ms = bot.json_body(response).get("retry_after_ms")
        wait_s = http.retry_after_s(response) or (wait_ms / 1000 if type(wait_ms) is int else 0)
        raise REFUSALS.get(response.status_code, other).error(
            f"HTTP {response.status_code}", wait_s
        )
