"""Secrets: from the environment, from systemd, or from a private file in the home."""

import re
from collections.abc import Mapping

from config.models import secret
from kind import disk
from kind.channels import failures
from kind.channels.bot import ChannelError
from kind.home import Home


def find(name: str, home: Home, environ: Mapping[str, str]) -> str | None:
    in_home = {"CREDENTIALS_DIRECTORY": str(home.credentials)}
    try:
        value = secret(name, environ) or secret(name, in_home)
    except (OSError, UnicodeDecodeError):
        raise ChannelError.of(failures.UNREADABLE_CREDENTIAL, name=name) from None
    return value.get_secret_value() if value else None


def checked(name: str, value: str | None, pattern: str) -> str:
    if not value:
        raise ChannelError.of(failures.NO_CREDENTIAL, name=name)
    if not re.fullmatch(pattern, value, re.ASCII):
        raise ChannelError.of(failures.ODD_CREDENTIAL, name=name)
    return value


def save(name: str, value: str, home: Home) -> None:
    home.credentials.mkdir(mode=0o700, exist_ok=True)
    disk.chown_to_folder_owner(home.credentials)
    disk.write_atomic(home.credentials / name, f"{value}\n".encode())
    (home.credentials / name).chmod(0o600)
