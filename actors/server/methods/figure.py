"""Serves the methods for the figure's settings."""

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.dashboard import skins
from actors.server.methods.registry import controls, reads
from actors.server.settings_edit import editing
from config.figure import DEFAULT_SKIN
from config.language import Phrase
from kind import settings_file
from kind.errors import Invalid
from kind.mind.bond import titles
from kind.protocol import figure as p
from kind.protocol.method import Nothing

_LOCKED = Phrase("这件装扮要到 Lv.{level} 才解锁", "That look unlocks at level {level}")
_LEVELS = {title.look: title.needs for title in titles.TITLES.values() if title.look}


@reads(p.SETTINGS)
def read(_: Nothing, world: World) -> p.Appearance:
    chosen = world.settings.figure
    refused = skins.fault(chosen.skin, world.home, world.settings.language)
    locked = _locked(chosen.look, world)
    look: str | None = None if chosen.look == "none" else chosen.look
    if locked or look == "newest":
        look = titles.look(titles.earned(world.store.bond.tally(), ()))
    return p.Appearance(
        settings=chosen,
        skin=DEFAULT_SKIN if refused else chosen.skin,
        look=look,
        faults=[each for each in (refused, locked) if each],
    )


@controls(p.CHANGE)
def change(request: p.ChangeRequest, daemon: Control) -> p.Appearance:
    world = daemon.world
    if request.skin and (refused := skins.fault(request.skin, world.home, world.settings.language)):
        raise Invalid(refused)
    if request.look and (locked := _locked(request.look, world)):
        raise Invalid(locked)
    if values := request.model_dump(exclude_none=True):
        with editing(daemon):
            settings_file.update("figure", values, world.home)
    return read(Nothing(), world)


@reads(p.SKINS)
def list_skins(_: Nothing, world: World) -> p.SkinList:
    found = skins.list_all(world.home, world.settings.language)
    return p.SkinList(skins=[p.Skin(name=name, fault=fault) for name, fault in found])


def _locked(look: str, world: World) -> str | None:
    if look in _LEVELS and world.store.bond.tally().level < _LEVELS[look]:
        return _LOCKED.say(world.settings.language, level=_LEVELS[look])
    return None
