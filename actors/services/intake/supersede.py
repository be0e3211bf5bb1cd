"""Replaces a regenerated or edited message with its new version."""

from actors.runtime.world import World
from actors.services.forget import service
from actors.services.knowledge import rebuild
from actors.services.mind import review
from config.language import Phrase
from kind.mind.history import Cause
from kind.mind.sources import Role, Source

_REPLACED = Phrase("它依据的消息被换掉了", "The message that it rests on was replaced")


def latest_version(source_id: str | None, world: World) -> Source | None:
    source = world.store.sources.find(source_id or "")
    while source and source.replaced_by:
        source = world.store.sources.find(source.replaced_by)
    return source


def supersede(old: Source, new: Source, world: World) -> None:
    """Replaces `old` with the already saved `new`, and flags its dependents for review."""
    world.store.sources.replace(old, new)
    if old.role is Role.OWNER:  # its appraisal may be under way
        service.revise_jobs(set(), world)
    if dependents := review.dependents(old, world):
        cause = Cause("review", _REPLACED.say(world.settings.language), world.now())
        review.flag_for_review(dependents, cause, world)
        rebuild.rebuild(world)
