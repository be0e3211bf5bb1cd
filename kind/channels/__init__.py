"""Channels deliver bubbles to the owner. Bots also receive the owner's messages."""

from collections.abc import Mapping

from config.channels import Channels, PlatformName
from config.language import Language
from kind.channels import credentials, failures
from kind.channels.bot import Bot, ChannelError
from kind.channels.feishu import Feishu
from kind.channels.matrix import Matrix
from kind.channels.qq import QQ
from kind.channels.telegram import Telegram
from kind.channels.wechat import WeChat
from kind.home import Home

BOTS: dict[PlatformName, type[Bot]] = {
    "feishu": Feishu,
    "wechat": WeChat,
    "telegram": Telegram,
    "matrix": Matrix,
    "qq": QQ,
}


def platform_labels(language: Language) -> dict[str, str]:
    return {name: bot.LABEL.say(language) for name, bot in BOTS.items()}


def open_bot(name: PlatformName, channels: Channels, home: Home, environ: Mapping[str, str]) -> Bot:
    settings = channels.platforms().get(name)
    if settings is None:
        raise ChannelError.of(failures.NOT_SET_UP)
    adapter = BOTS[name]
    values = {
        key: credentials.checked(key, credentials.find(key, home, environ), wanted.pattern)
        for key, wanted in adapter.CREDENTIALS.items()
    }
    # A token goes only to the server that it came with.
    if adapter.ADDRESS and values[adapter.ADDRESS].rstrip("/") != settings.base_url:
        raise ChannelError.of(failures.MOVED)
    return adapter(settings, *values.values())
