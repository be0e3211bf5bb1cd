"""The base class and the value types that settings are built from."""

import re
from contextlib import suppress
from datetime import time
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator

from config.mistakes import Mistake

PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class Section(BaseModel):
    """One table of a TOML file. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Hours(NamedTuple):
    """A span of the local day, which may cross midnight."""

    start: time
    end: time

    def covers(self, clock: time) -> bool:
        if self.start <= self.end:
            return self.start <= clock < self.end
        return clock >= self.start or clock < self.end

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"


class Address(NamedTuple):
    host: str
    port: int


_CLOCK = r"\s*([01]?\d|2[0-3]|24(?=.00))[:：]([0-5]\d)\s*"


def _hours(value: object) -> Hours | None:
    if value == "":
        return None
    match = re.fullmatch(f"{_CLOCK}[-–—~～]{_CLOCK}", str(value))
    if not match:
        raise Mistake(
            'write a span such as "22:30-07:00", or "" for none',
            zh='请写成 "22:30-07:00" 这样的时段，不需要就写 ""',
        )
    start, end = (time(int(match[n]) % 24, int(match[n + 1])) for n in (1, 3))
    if start == end:
        raise Mistake(
            'the span starts where it ends: write "" for none, or use `kin pause`',
            zh='开始和结束是同一时刻：不需要就写 ""，想整天安静就用 `kin pause`',
        )
    return Hours(start, end)


def _zone(value: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(value))
    except (KeyError, OSError, ValueError):
        raise Mistake(
            f'"{value}" is not a time zone such as "Asia/Shanghai"',
            zh=f'"{value}" 不是时区的名字，请写成 "Asia/Shanghai" 这样',
        ) from None


def _split(address: str) -> SplitResult:
    try:
        parts = urlsplit(address)
        _ = parts.port  # checked only when it is read
    except ValueError as error:
        raise Mistake(str(error), zh="主机或端口写得不对；端口是 65535 以内的数字") from None
    return parts


def _address(value: object) -> Address:
    parts = _split(f"//{value}")
    if parts.hostname is None or parts.port is None:
        raise Mistake(
            'write a host and a port, such as "127.0.0.1:9730"',
            zh='请写上主机和端口，比如 "127.0.0.1:9730"',
        )
    return Address(parts.hostname, parts.port)


def _url(value: str) -> str:
    parts = _split(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise Mistake(
            "write an address that starts with http:// or https://",
            zh="请写以 http:// 或 https:// 开头的地址",
        )
    return value.strip().rstrip("/")


def _proxy(value: str) -> str:
    # The parser's own errors would quote the value, which may hold a password.
    with suppress(ValueError):
        parts = urlsplit(value)
        plain = re.fullmatch(r"[!-~]+", value) and not (parts.path.strip("/") or parts.query)
        if plain and parts.scheme in PROXY_PORTS and parts.hostname and parts.port != 0:
            return value.rstrip("/")
    raise Mistake(
        'write a proxy such as "http://127.0.0.1:7890" or "socks5h://127.0.0.1:1080"',
        zh='代理请写成 "http://127.0.0.1:7890" 或 "socks5h://127.0.0.1:1080" 这样',
    )


def _folder(path: Path) -> Path:
    try:
        path = path.expanduser()
    except RuntimeError:
        raise Mistake(
            "no user has that home folder", zh="~ 后面的用户不存在，请写完整的路径"
        ) from None
    if not path.is_absolute() or "\0" in str(path):
        raise Mistake(
            'write the whole path, such as "~/Documents"', zh='请写完整的路径，比如 "~/Documents"'
        )
    return path


ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

Folders = Annotated[tuple[Annotated[Path, AfterValidator(_folder)], ...], ONE_OR_MORE]
Command = tuple[Annotated[str, Field(pattern=r"^[^\x00]*$")], ...]
# The pattern rejects an API key pasted in place of its variable's name.
KeyName = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]
QuietHours = Annotated[Hours | None, PlainValidator(_hours)]
Zone = Annotated[ZoneInfo, PlainValidator(_zone)]
Listen = Annotated[Address, PlainValidator(_address)]
Url = Annotated[str, AfterValidator(_url)]
Proxy = Annotated[str, AfterValidator(_proxy)]
Score = Annotated[float, Field(ge=0, le=100)]
# Bounded, so that no number of minutes, hours or days can overflow a date.
Span = Annotated[float, Field(gt=0, le=10_000)]
