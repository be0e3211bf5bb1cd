"""Serves the methods that say who Kin is."""

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import controls, reads
from actors.server.settings_edit import editing
from kind import persona_file
from kind.errors import Invalid
from kind.protocol import persona as p
from kind.protocol.method import Nothing


@reads(p.READ)
def read(_: Nothing, world: World) -> p.Described:
    portrait = persona_file.portrait_version(world.home)
    return p.Described(persona=world.config.persona, portrait=portrait)


@controls(p.CHANGE)
def change(request: p.ChangeRequest, daemon: Control) -> p.Described:
    world, values = daemon.world, request.model_dump(exclude_none=True)
    if request.name is not None and not request.name.strip():
        raise Invalid("name: is blank", zh="名字不能是空的")
    with editing(daemon):
        persona_file.update(values, world.home, world.settings.language)
    return read(Nothing(), world)


@controls(p.CARD)
def import_card(request: p.CardRequest, daemon: Control) -> p.Described:
    world, language = daemon.world, daemon.world.settings.language
    with daemon.web.uploads.take(request.upload, "card") as file, editing(daemon):
        imported = persona_file.import_card(file, request.owner_name, world.home, language)
    left_out = [each.say(language) for each in imported.left_out]
    return read(Nothing(), world).replace(left_out=left_out)


@controls(p.PORTRAIT)
def set_portrait(request: p.PortraitRequest, daemon: Control) -> p.Described:
    if request.upload is None:
        persona_file.set_portrait(None, daemon.world.home)
    else:
        with daemon.web.uploads.take(request.upload, "portrait") as file:
            persona_file.set_portrait(file, daemon.world.home)
    return read(Nothing(), daemon.world)
