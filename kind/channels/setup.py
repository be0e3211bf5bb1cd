"""Adds a chat platform to a home, or removes it, for `kin channel` and the dashboard alike."""

from collections.abc import Mapping
from typing import NamedTuple

import tomlkit

from config import files
from config.channels import Channels, Platform, PlatformName
from config.language import Phrase
from config.models import secret
from config.settings import Settings
from kind import settings_file
from kind.channels import BOTS, credentials
from kind.channels.bot import Question
from kind.channels.wechat_login import QrLogin
from kind.errors import Invalid
from kind.home import Home

# The platforms whose credentials come from a scan. The others' are pasted.
QR_LOGINS: dict[PlatformName, type[QrLogin]] = {"wechat": QrLogin}

_COPIED_WITH_IT = "\ufeff\u200b\"'“”"


class Accepted(NamedTuple):
    credentials: Mapping[str, str]  # those that are to be saved
    link: str | None  # opens the bot's chat
    base_url: str  # of the server that accepted them


def settings_for(name: PlatformName, channels: Channels, base_url: str | None = None) -> Platform:
    """Returns the platform's settings, or its defaults if it is not set up."""
    table = (channels.model_dump()[name] or {}) | ({"base_url": base_url} if base_url else {})
    return Channels.model_validate({name: table}).platforms()[name]


def from_environment(name: PlatformName, environ: Mapping[str, str]) -> dict[str, str]:
    """Returns the credentials that the environment holds, which outrank any that are saved."""
    found = {key: secret(key, environ) for key in BOTS[name].CREDENTIALS}
    return {key: value.get_secret_value() for key, value in found.items() if value}


def questions(name: PlatformName, environ: Mapping[str, str]) -> dict[str, Question]:
    """Returns what the owner must type."""
    bot, given = BOTS[name], from_environment(name, environ)
    if bot.LOGIN:  # all or nothing, or a typed address would be sent a token from the environment
        return {} if given else dict(bot.LOGIN)
    return {
        key: Question(Phrase(each.label, each.label), each.secret)
        for key, each in bot.CREDENTIALS.items()
        if key not in given
    }


def verified(
    name: PlatformName, settings: Platform, typed: Mapping[str, str], environ: Mapping[str, str]
) -> Accepted:
    """Checks the credentials' form, and then has the platform accept them."""
    bot, kept_elsewhere = BOTS[name], from_environment(name, environ)
    if bot.LOGIN:
        typed = {} if _has_login(name, kept_elsewhere) else _log_in(name, settings, typed)
    given = {key: value.strip().strip(_COPIED_WITH_IT) for key, value in typed.items()}
    values = {
        key: credentials.checked(key, kept_elsewhere.get(key) or given.get(key), wanted.pattern)
        for key, wanted in bot.CREDENTIALS.items()
    }
    if bot.ADDRESS:
        settings = settings.model_copy(update={"base_url": values[bot.ADDRESS].rstrip("/")})
    link = bot(settings, *values.values()).verify()
    to_save = {key: value for key, value in values.items() if key not in kept_elsewhere}
    return Accepted(to_save, link, settings.base_url)


def _has_login(name: PlatformName, kept_elsewhere: Mapping[str, str]) -> bool:
    """Whether the environment holds a whole login. Part of one is refused."""
    lacking = ", ".join(key for key in BOTS[name].CREDENTIALS if key not in kept_elsewhere)
    if kept_elsewhere and lacking:
        held = ", ".join(kept_elsewhere)
        raise Invalid(
            f"the environment has {held} but not {lacking}; set them all, or none",
            zh=f"环境变量里有 {held}，却没有 {lacking}；请全部设好，或者都不设",
        )
    return not lacking


def _log_in(name: PlatformName, settings: Platform, typed: Mapping[str, str]) -> dict[str, str]:
    for key, (label, _) in BOTS[name].LOGIN.items():
        if not typed.get(key):
            raise Invalid(f"{label.en}: nothing was given", zh=f"{label.zh}：没有输入")
    return BOTS[name].log_in(settings, typed)


def save(name: PlatformName, accepted: Accepted, home: Home) -> None:
    for key, value in accepted.credentials.items():
        credentials.save(key, value, home)
    settings_file.update(f"channels.{name}", {"base_url": accepted.base_url}, home)


def prefer(name: PlatformName, home: Home) -> list[str]:
    """Has Kin write first by a platform that was just paired. Returns the order of channels."""
    order: list[str] = list(files.load_settings(home.settings).contact.channel)
    if name not in order:
        # The local channel takes everything, so nothing after it would ever be used.
        index = order.index("local") if "local" in order else len(order)
        order = [name] if order == ["local"] else [*order[:index], name, *order[index:]]
        _write_order(order, home)
    return order


def require(name: PlatformName, settings: Settings) -> None:
    if name not in settings.channels.platforms():
        raise Invalid(f"{name} is not set up", zh=f"还没有设置 {name}")


def remove(name: PlatformName, home: Home) -> None:
    settings = files.load_settings(home.settings)
    require(name, settings)
    order: list[str] = [each for each in settings.contact.channel if each != name]
    _write_order(order or ["local"], home, without=name)
    for key in BOTS[name].CREDENTIALS:
        (home.credentials / key).unlink(missing_ok=True)


def _write_order(order: list[str], home: Home, without: PlatformName | None = None) -> None:
    document = settings_file.read(home)
    document.setdefault("contact", {})["channel"] = order if len(order) > 1 else order[0]
    if without:
        del document["channels"][without]
    settings_file.write(tomlkit.dumps(document), home)
