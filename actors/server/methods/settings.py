"""Serves the methods behind the dashboard's Settings."""

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import controls, reads
from actors.server.settings_edit import editing
from kind import settings_file
from kind.protocol import settings as p
from kind.protocol.method import Nothing

# Each field of a request, with its table and key in kin.toml.
_PLACES = {
    "language": ("", "language"),
    "timezone": ("", "timezone"),
    "daily_tokens": ("appraisal", "daily_tokens"),
}


@reads(p.READ)
def read(_: Nothing, world: World) -> p.Chosen:
    settings = world.settings
    return p.Chosen(
        language=settings.language,
        timezone=settings.timezone.key,
        daily_tokens=settings.appraisal.daily_tokens,
    )


@controls(p.CHANGE)
def change(request: p.ChangeRequest, daemon: Control) -> p.Chosen:
    home = daemon.world.home
    if request.timezone:
        settings_file.require_zone(request.timezone)
    with editing(daemon):
        text = settings_file.text(home)
        for field, value in request.model_dump(exclude_none=True).items():
            heading, key = _PLACES[field]
            text = settings_file.edited(text, heading, {key: value})
        settings_file.write(text, home)
    return read(Nothing(), daemon.world)
