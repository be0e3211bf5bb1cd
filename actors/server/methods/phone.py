"""Serves the methods that set a chat platform up."""

import logging
from collections.abc import Mapping
from functools import partial

import segno

from actors.server.control import Control
from actors.server.methods import channels
from actors.server.methods.registry import controls
from actors.server.settings_edit import editing
from config.channels import PLATFORMS, PlatformName
from kind.channels import BOTS, open_bot, setup
from kind.channels.bot import ChannelError
from kind.channels.wechat_login import QrLogin
from kind.errors import Invalid, KinError
from kind.protocol import phone as p
from kind.protocol.channels import ChannelRequest
from kind.protocol.method import Nothing

log = logging.getLogger(__name__)


@controls(p.LIST)
def list_platforms(_: Nothing, daemon: Control) -> p.Offers:
    return p.Offers(platforms=[_offer(name, daemon) for name in PLATFORMS])


@controls(p.ADD)
def add(request: p.AddRequest, daemon: Control) -> p.Added:
    return p.Added(link=_add(request.name, request.credentials, daemon))


@controls(p.LOGIN)
def log_in(request: ChannelRequest, daemon: Control) -> p.Scan:
    name = request.name
    if name not in setup.QR_LOGINS:
        raise Invalid(f"{name} has no login by QR code", zh=f"{BOTS[name].LABEL.zh}不能扫码登录")
    settings = setup.settings_for(name, daemon.world.settings.channels)
    login = daemon.listeners.logins[name] = setup.QR_LOGINS[name](settings.base_url)
    return _scan(login)


@controls(p.SCAN)
def scan(request: p.ScanRequest, daemon: Control) -> p.Scan:
    name, logins = request.name, daemon.listeners.logins
    if not (login := logins.get(name)):
        raise Invalid("that QR code has expired; ask for another", zh="二维码已失效，请重新获取")
    if login.advance(request.number) == "confirmed":
        logins.pop(name, None)
        _add(name, login.credentials, daemon, login.base_url)
    return _scan(login)


@controls(p.PAIR)
def pair(request: ChannelRequest, daemon: Control) -> Nothing:
    _invite(request.name, daemon)
    return Nothing()


@controls(p.REMOVE)
def remove(request: ChannelRequest, daemon: Control) -> Nothing:
    with editing(daemon):
        setup.remove(request.name, daemon.world.home)
    return channels.forget_owner(request.name, daemon)


def _add(
    name: PlatformName, typed: Mapping[str, str], daemon: Control, base_url: str | None = None
) -> str | None:
    world = daemon.world
    settings = setup.settings_for(name, world.settings.channels, base_url)
    accepted = setup.verified(name, settings, typed, world.environ)
    with editing(daemon):
        setup.save(name, accepted, world.home)
    _invite(name, daemon)
    return accepted.link


def _invite(name: PlatformName, daemon: Control) -> None:
    # The daemon takes the last step, since a phone may drop the page while the code is being sent.
    channels.invite(name, daemon, on_paired=partial(_prefer, name, daemon))


def _prefer(name: PlatformName, daemon: Control) -> None:
    try:
        with editing(daemon):
            setup.prefer(name, daemon.world.home)
    except KinError as error:
        log.error("%s is paired, but contact.channel does not name it: %s", name, error)


def _scan(login: QrLogin) -> p.Scan:
    rows = ["".join(map(str, row)) for row in segno.make_qr(login.link).matrix]
    return p.Scan(state=login.state, link=login.link, qr=rows)


def _offer(name: PlatformName, daemon: Control) -> p.Offer:
    world, bot = daemon.world, BOTS[name]
    language, tables = world.settings.language, world.settings.channels
    listener = daemon.listeners.get(name)
    invitation = listener and listener.inbound.invitation
    fields = [
        p.CredentialField(key=key, label=each.label.say(language), secret=each.secret)
        for key, each in setup.questions(name, world.environ).items()
    ]
    return p.Offer(
        name=name,
        label=bot.LABEL.say(language),
        guide=bot.SETUP_GUIDE.say(language, url=setup.settings_for(name, tables).base_url),
        warning=bot.WARNING.say(language) if bot.WARNING else None,
        by_qr=bool(fields) and name in setup.QR_LOGINS,
        fields=fields,
        has_credentials=_has_credentials(name, daemon),
        once_connected=bot.ONCE_CONNECTED.say(language) if bot.ONCE_CONNECTED else None,
        state=channels.view(name, daemon) if tables.is_set_up(name) else None,
        code=invitation.code if invitation and invitation.stands(world.now()) else None,
    )


def _has_credentials(name: PlatformName, daemon: Control) -> bool:
    world = daemon.world
    try:
        open_bot(name, world.settings.channels, world.home, world.environ)
    except ChannelError:
        return False
    return True
