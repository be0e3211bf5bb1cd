"""Logs a WeChat bot in, by a QR code that the owner scans."""

import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from kind.channels import bot, wechat
from kind.channels.bot import ChannelError, Json

_CODES = 3
_TIMEOUT_S = 300
_POLL_S = 45
_BETWEEN_POLLS_S = 0.25
_AFTER_FAULT_S, _FAULTS = 1, 30
_FATAL_STATUSES = {
    "verify_code_blocked": "too many wrong numbers; try again later",
    "binded_redirect": "WeChat says that this bot is connected already; disconnect it in WeChat",
}


class Login(NamedTuple):
    token: str
    base_url: str


def log_in(base_url: str, show: Callable[[str], None], ask_number: Callable[[], str]) -> Login:
    for _ in range(_CODES):
        code = _call("POST", f"{base_url}/ilink/bot/get_bot_qrcode?bot_type=3")
        if not (code.get("qrcode") and code.get("qrcode_img_content")):
            raise ChannelError("WeChat gave no QR code")
        show(code["qrcode_img_content"])
        if login := _await_scan(base_url, code["qrcode"], ask_number):
            return login
    raise ChannelError(f"none of {_CODES} QR codes was scanned in time")


def _await_scan(base_url: str, code: str, ask_number: Callable[[], str]) -> Login | None:
    query, deadline = {"qrcode": code}, time.monotonic() + _TIMEOUT_S
    faults = 0
    while time.monotonic() < deadline:
        time.sleep(_BETWEEN_POLLS_S)
        try:
            response = _call("GET", f"{base_url}/ilink/bot/get_qrcode_status?{urlencode(query)}")
        except ChannelError:  # a long poll times out, at either end or at a gateway between
            if (faults := faults + 1) == _FAULTS:
                raise
            time.sleep(_AFTER_FAULT_S)
            continue
        faults = 0
        match status := response.get("status", ""):
            case "confirmed":
                return Login(response.get("bot_token", ""), response.get("baseurl") or base_url)
            case "expired":
                break
            case "need_verifycode":
                query["verify_code"] = ask_number()
            case "scaned":
                query.pop("verify_code", None)
            case "scaned_but_redirect" if host := response.get("redirect_host"):
                base_url = f"{urlsplit(base_url).scheme}://{host}"
            case _ if status in _FATAL_STATUSES:
                raise ChannelError(_FATAL_STATUSES[status])
    return None


def _call(method: str, url: str) -> Json:
    body: Json | None = {"local_token_list": []} if method == "POST" else None
    response = bot.request(method, url, json=body, headers=wechat.headers(), deadline_s=_POLL_S)
    if not response.is_success:
        raise ChannelError(f"WeChat's login failed (HTTP {response.status_code})")
    return bot.json_body(response)
