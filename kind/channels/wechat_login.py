"""Logs a WeChat bot in, by a QR code that the owner scans."""

import time
from typing import Literal
from urllib.parse import urlencode, urlsplit

from config.language import Phrase
from kind.channels import bot, wechat
from kind.channels.bot import ChannelError, Json

ScanState = Literal["waiting", "scanned", "needs_number", "confirmed"]

_CODES = 3
_TIMEOUT_S = 300
_POLL_S = 45
_BETWEEN_POLLS_S = 0.25
_AFTER_FAULT_S, _FAULTS = 1, 30
_FATAL_STATUSES = {
    "verify_code_blocked": Phrase(
        "数字输错的次数太多，请稍后再试", "too many wrong numbers; try again later"
    ),
    "binded_redirect": Phrase(
        "微信说这个机器人已经连上了别处，请先在微信里断开",
        "WeChat says that this bot is connected already; disconnect it in WeChat",
    ),
}


class QrLogin:
    """Show `link` as a QR code, and call `advance` until the state is "confirmed"."""

    link: str
    state: ScanState
    _query: dict[str, str]
    _polled_url: str
    _deadline: float

    def __init__(self, base_url: str) -> None:
        self.base_url = base_url
        self.credentials: dict[str, str] = {}
        self._codes = self._faults = 0
        self._renew()

    def advance(self, number: str | None = None) -> ScanState:
        """Waits for news, which may be a new `link`. Give `number` after "needs_number"."""
        if number is not None:
            self._query["verify_code"], self.state = number, "scanned"
        time.sleep(_BETWEEN_POLLS_S)
        response = self._poll()
        match status := response.get("status", ""):
            case "confirmed":
                self.credentials = {"WECHAT_BOT_TOKEN": response.get("bot_token", "")}
                self.base_url, self.state = response.get("baseurl") or self._polled_url, "confirmed"
            case _ if status in _FATAL_STATUSES:
                raise ChannelError(_FATAL_STATUSES[status].en, zh=_FATAL_STATUSES[status].zh)
            case _ if status == "expired" or time.monotonic() > self._deadline:
                self._renew()
            case "need_verifycode":
                self.state = "needs_number"
            case "scaned":
                self._query.pop("verify_code", None)
                self.state = "scanned"
            case "scaned_but_redirect" if host := response.get("redirect_host"):
                self._polled_url = f"{urlsplit(self.base_url).scheme}://{host}"
        return self.state

    def _renew(self) -> None:
        if self._codes == _CODES:
            raise ChannelError(
                f"none of {_CODES} QR codes was scanned in time",
                zh=f"{_CODES} 个二维码都过期了，还没有扫码",
            )
        code = _call("POST", f"{self.base_url}/ilink/bot/get_bot_qrcode?bot_type=3")
        if not (code.get("qrcode") and code.get("qrcode_img_content")):
            raise ChannelError("WeChat gave no QR code", zh="微信没有给出二维码")
        self._codes += 1
        self.link = code["qrcode_img_content"]
        self.state = "waiting"
        self._query, self._polled_url = {"qrcode": code["qrcode"]}, self.base_url
        self._deadline = time.monotonic() + _TIMEOUT_S

    def _poll(self) -> Json:
        url = f"{self._polled_url}/ilink/bot/get_qrcode_status?{urlencode(self._query)}"
        try:
            response = _call("GET", url)
        except ChannelError:  # a long poll times out, at either end or at a gateway between
            self._faults += 1
            if self._faults >= _FAULTS:
                raise
            time.sleep(_AFTER_FAULT_S)
            return {}
        self._faults = 0
        return response


def _call(method: str, url: str) -> Json:
    body: Json | None = {"local_token_list": []} if method == "POST" else None
    response = bot.request(method, url, json=body, headers=wechat.headers(), deadline_s=_POLL_S)
    if not response.is_success:
        status = f"HTTP {response.status_code}"
        raise ChannelError(f"WeChat's login failed ({status})", zh=f"微信登录失败（{status}）")
    return bot.json_body(response)
