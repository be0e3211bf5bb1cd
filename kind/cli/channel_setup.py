"""Gets a bot's credentials from the owner, and writes its channel into kin.toml."""

import io
import os
import sys
from getpass import getpass

import segno
import tomlkit

from config.channels import Platform, PlatformName
from config.language import Language, Phrase
from config.models import secret
from kind import disk, settings_file
from kind.channels import BOTS, credentials, feishu_socket, wechat_login
from kind.channels.feishu import Feishu
from kind.channels.telegram import Telegram
from kind.cli.terminal import say
from kind.errors import Invalid
from kind.home import Home

_FROM_ENVIRONMENT = Phrase(
    "{name} 取自环境，不会写入文件；守护进程也需要它。",
    "{name} is taken from the environment, and is not saved. The daemon needs it too.",
)
_NUMBER = Phrase("手机上显示的数字", "The number that your phone shows")
_BOT = Phrase("你的机器人：https://t.me/{name}", "Your bot: https://t.me/{name}")


def obtain(name: PlatformName, settings: Platform, home: Home, language: Language) -> str:
    """Asks for credentials, saves them once the platform accepts them, and returns its URL."""
    wanted, base_url = BOTS[name].CREDENTIALS, settings.base_url
    if name == "feishu":
        feishu_socket.check_installed()
    given = {key: value.get_secret_value() for key in wanted if (value := secret(key, os.environ))}
    say(*(_FROM_ENVIRONMENT.say(language, name=key) for key in given))
    if missing := [key for key in wanted if key not in given]:
        say(BOTS[name].SETUP_GUIDE.say(language, url=base_url))
    for key in missing:
        if name == "wechat":
            login = wechat_login.log_in(base_url, _print_qr, lambda: _ask(_NUMBER.say(language)))
            given[key], base_url = login
        else:
            given[key] = _ask(key)
    values = [credentials.checked(key, given[key], pattern) for key, pattern in wanted.items()]
    bot = BOTS[name](settings, *values)
    if isinstance(bot, Telegram):
        say(_BOT.say(language, name=bot.username()))
    elif isinstance(bot, Feishu):
        bot.authorise()
    for key in missing:
        credentials.save(key, given[key], home)
    return base_url


def _ask(label: str) -> str:
    try:
        typed = getpass(f"{label}: ") if sys.stdin.isatty() else input(f"{label}: ")
    except EOFError:
        raise Invalid(f"{label}: nothing was given") from None
    return typed.strip().strip("\ufeff\u200b\"'“”")


def _print_qr(link: str) -> None:
    picture = io.StringIO()
    segno.make_qr(link).terminal(out=picture, compact=True)
    say(picture.getvalue(), link)


def set_up(name: PlatformName, base_url: str, home: Home) -> None:
    settings_file.update(f"channels.{name}", {"base_url": base_url}, home)


def write_order(order: list[str], home: Home, without: PlatformName | None = None) -> None:
    document = settings_file.read(home)
    document.setdefault("contact", {})["channel"] = order if len(order) > 1 else order[0]
    if without:
        del document["channels"][without]
    disk.write_atomic(home.settings, tomlkit.dumps(document).encode())
