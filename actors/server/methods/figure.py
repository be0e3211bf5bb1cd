"""Serves the methods for the figure's settings."""

import threading

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.dashboard import skins
from actors.server.methods.registry import controls, reads
from config import files
from config.figure import DEFAULT_SKIN
from config.language import Phrase
from kind import settings_file
from kind.errors import Invalid, KinError
from kind.mind.bond import titles
from kind.protocol import figure as p
from kind.protocol.method import Nothing

_LOCKED = Phrase("这件装扮要到 Lv.{level} 才解锁", "That look unlocks at level {level}")
_NO_FILE = Phrase("还没有 kin.toml，请先运行 kin init", "There is no kin.toml yet; run `kin init`")
_LEVELS = {title.look: title.needs for title in titles.TITLES.values() if title.look}
_editing = threading.Lock()  # or concurrent changes would overwrite each other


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
        with _editing:
            _save(values, world)
            daemon.reloader.reload()
    return read(Nothing(), world)


@reads(p.SKINS)
def list_skins(_: Nothing, world: World) -> p.SkinList:
    found = skins.list_all(world.home, world.settings.language)
    return p.SkinList(skins=[p.Skin(name=name, fault=fault) for name, fault in found])


def _locked(look: str, world: World) -> str | None:
    if look in _LEVELS and world.store.bond.tally().level < _LEVELS[look]:
        return _LOCKED.say(world.settings.language, level=_LEVELS[look])
    return None


def _save(values: dict[str, object], world: World) -> None:
    try:
        files.load_settings(world.home.settings)  # do not overwrite an invalid file
        settings_file.update("figure", values, world.home)
    except files.ConfigError as error:
        raise Invalid(str(error)) from None
    except FileNotFoundError:
        raise Invalid(_NO_FILE.say(world.settings.language)) from None
    except OSError as error:
        raise KinError(f"kin.toml: {error.strerror}") from None
