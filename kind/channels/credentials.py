"""Secrets: from the environment, from systemd, or from a private file in the home."""

import re
from collections.abc import Mapping

from config.models import secret
from kind import disk
from kind.channels.bot import ChannelError
from kind.home import Home


def find(name: str, home: Home, environ: Mapping[str, str]) -> str | None:
    in_home = {"CREDENTIALS_DIRECTORY": str(home.credentials)}
    try:
        value = secret(name, environ) or secret(name, in_home)
    except (OSError, UnicodeDecodeError):
        raise ChannelError(
            f"the file that holds {name} cannot be read as UTF-8 text",
            zh=f"存放 {name} 的文件读不了，或者不是 UTF-8 文本；运行 `kin channel add` 重新填",
        ) from None
    return value.get_secret_value() if value else None


def checked(name: str, value: str | None, pattern: str) -> str:
    if not value:
        raise ChannelError(
            f"{name} is not set; `kin channel add` asks for it",
            zh=f"还没有填 {name}；运行 `kin channel add` 来填",
        )
    if not re.fullmatch(pattern, value, re.ASCII):
        raise ChannelError(
            f"{name} does not look like one; copy it again, whole and with nothing else",
            zh=f"{name} 的格式不对；请重新完整地复制一遍，不要带别的字",
        )
    return value


def save(name: str, value: str, home: Home) -> None:
    home.credentials.mkdir(mode=0o700, exist_ok=True)
    disk.chown_to_folder_owner(home.credentials)
    disk.write_atomic(home.credentials / name, f"{value}\n".encode())
    (home.credentials / name).chmod(0o600)
