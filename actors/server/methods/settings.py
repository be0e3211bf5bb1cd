"""Serves the methods behind the dashboard's Settings and its first-visit guide."""

from typing import get_args

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import WRITE_TIMEOUT_S, controls, reads, writes
from actors.server.settings_edit import editing
from config import files
from config.language import Language
from config.models import ModelRole
from config.settings import Contact
from kind import disk, settings_file
from kind.home import Home
from kind.protocol import settings as p
from kind.protocol.method import Nothing
from store.tables.singletons import Guide

# Each field of a request, with its table and key in kin.toml.
_PLACES = {
    "language": ("", "language"),
    "timezone": ("", "timezone"),
    "daily_tokens": ("appraisal", "daily_tokens"),
    "daily_backup": ("backup", "daily"),
    "backups_kept": ("backup", "keep"),
}


@reads(p.READ)
def read(_: Nothing, world: World) -> p.Chosen:
    settings = world.settings
    return p.Chosen(
        language=settings.language,
        timezone=settings.timezone.key,
        daily_tokens=settings.appraisal.daily_tokens,
        daily_backup=settings.backup.daily,
        backups_kept=settings.backup.keep,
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
        if request.language and _persona_is_bundled(home):
            persona = files.template(f"persona.{request.language}.toml")
            disk.write_atomic(home.persona, persona.encode())
    return read(Nothing(), daemon.world)


@controls(p.GUIDE_BEGIN)
def begin_guide(request: p.BeginRequest, daemon: Control) -> p.GuideState:
    world = daemon.world
    with world.store.read():
        guide = world.store.singletons.guide.get()
        due = not (guide.ended or _is_in_use(world))
    if due and not guide.begun:  # only once, or it would undo the owner's own choice
        change(p.ChangeRequest(language=request.language), daemon)
        with world.store.write(WRITE_TIMEOUT_S):
            world.store.singletons.guide.set(Guide(begun=True))
    return p.GuideState(due=due)


@writes(p.GUIDE_END)
def end_guide(_: Nothing, world: World) -> Nothing:
    world.store.singletons.guide.set(Guide(begun=True, ended=True))
    return Nothing()


def _is_in_use(world: World) -> bool:
    return bool(
        world.store.sources.count()
        or any(map(world.endpoint, ModelRole))
        or world.settings.contact.channel != Contact().channel
        or not _persona_is_bundled(world.home)
    )


def _persona_is_bundled(home: Home) -> bool:
    """Whether the owner has yet to write a word of it, comments included."""
    bundled = (files.template(f"persona.{each}.toml").encode() for each in get_args(Language))
    return not home.persona.exists() or home.persona.read_bytes() in bundled
