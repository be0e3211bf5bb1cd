"""Asks the owner for a bot's credentials, in the terminal."""

import io
import os
import sys
from getpass import getpass

import segno

from config.channels import Platform, PlatformName
from config.language import Language, Phrase
from kind.channels import BOTS, setup
from kind.channels.wechat_login import QrLogin
from kind.cli.terminal import say
from kind.errors import Invalid
from kind.home import Home

_FROM_ENVIRONMENT = Phrase(
    "{name} 取自环境，不会写入文件；守护进程也需要它。",
    "{name} is taken from the environment, and is not saved. The daemon needs it too.",
)
_NUMBER = Phrase("手机上显示的数字", "The number that your phone shows")
_BOT = Phrase("你的机器人：{link}", "Your bot: {link}")


def add(
    name: PlatformName, settings: Platform, home: Home, language: Language, *, has_address: bool
) -> None:
    if warning := BOTS[name].WARNING:
        say(warning.say(language))
    given = setup.from_environment(name, os.environ)
    say(*(_FROM_ENVIRONMENT.say(language, name=key) for key in given))
    if missing := setup.questions(name, os.environ):
        say(BOTS[name].SETUP_GUIDE.say(language, url=settings.base_url))
    if missing and name in setup.QR_LOGINS:
        login = setup.QR_LOGINS[name](settings.base_url)
        _await_scan(login, language)
        typed, settings = (
            login.credentials,
            settings.model_copy(update={"base_url": login.base_url}),
        )
    elif BOTS[name].LOGIN:
        typed = {
            key: settings.base_url
            if has_address and key == BOTS[name].ADDRESS
            else _ask(each.label.say(language), secret=each.secret)
            for key, each in missing.items()
        }
    else:
        typed = {key: _ask(key) for key in missing}
    accepted = setup.verified(name, settings, typed, os.environ)
    setup.save(name, accepted, home)
    if accepted.link:
        say(_BOT.say(language, link=accepted.link))


def _await_scan(login: QrLogin, language: Language) -> None:
    shown = None
    while login.state != "confirmed":
        if login.link != shown:
            _print_qr(shown := login.link)
        login.advance(_ask(_NUMBER.say(language)) if login.state == "needs_number" else None)


def _ask(label: str, *, secret: bool = True) -> str:
    try:
        return (getpass if secret and sys.stdin.isatty() else input)(f"{label}: ").strip()
    except EOFError:
        raise Invalid(f"{label}: nothing was given", zh=f"{label}：没有输入") from None


def _print_qr(link: str) -> None:
    picture = io.StringIO()
    segno.make_qr(link).terminal(out=picture, compact=True)
    say(picture.getvalue(), link)
