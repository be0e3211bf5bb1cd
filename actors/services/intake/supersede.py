"""Replaces a regenerated or edited message with its new version."""

from actors.runtime.world import World
from actors.services.forget import service
from actors.services.intake import bursts, receive
from actors.services.knowledge import rebuild
from actors.services.mind import review
from config.language import Phrase
from kind.mind import tasks
from kind.mind.history import OWNER, Cause
from kind.mind.media import spoken
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source, with_words

_REPLACED = Phrase("它依据的消息被换掉了", "The message that it rests on was replaced")
_CORRECTED = Phrase("你更正了它的依据", "You corrected what it rests on")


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


def corrected_by_owner(world: World) -> Cause:
    return Cause("review", _CORRECTED.say(world.settings.language), world.now(), judge=OWNER)


def correct(
    old: Source, new: Source, cause: Cause, world: World, *, reply: bool = False
) -> set[tuple[str, str]]:
    """Saves the owner's new words in place of `old`, and returns the entries put under review."""
    # It takes the old message's time, so that "tomorrow" keeps its meaning.
    kept = old.non_null("at", "historical", "speaker", "thread", "attachments", "quote")
    receive.receive(world, [new.replace(**kept)], reply=reply)
    world.store.sources.replace(old, new)
    world.store.sources.make_way_after(old)
    return review.flag_for_review(review.dependents(old, world), cause, world)


def edit(old: Source, new: Source, world: World) -> None:
    """Applies an edit made in a chat app. It is answered only if something is still owed."""
    new = with_words(new, spoken(old.attachments))
    if new.text != old.text:
        reply = _is_owed(old, world) or receive.shows_danger(new, world)
        service.revise_jobs(set(), world)
        correct(old, new, corrected_by_owner(world), world, reply=reply)
        rebuild.rebuild(world)


def called_off_a_promise(source: Source, world: World) -> bool:
    """Whether a message is an edit of one that had set a reminder or a task."""
    earlier = world.store.sources.with_earlier_versions([source.id]) - {source.id}
    return any(_holds_a_promise(each, world) for each in earlier)


def _is_owed(old: Source, world: World) -> bool:
    """A correction stops whatever rests on `old`, so an answer or a promise must be made anew."""
    unsent = world.store.outbox.pending(MessageKind.REPLY)
    return (
        old.is_pending
        or bursts.is_unanswered(old, world)
        or any(old.id in each.evidence_ids for each in unsent)
        or _holds_a_promise(old.id, world)
    )


def _holds_a_promise(source_id: str, world: World) -> bool:
    store = world.store
    task = store.tasks.find(tasks.id_for(source_id))
    return any(source_id in each.evidence_ids for each in store.reminders.ahead()) or (
        task is not None and task.state in (tasks.TaskState.PROPOSED, tasks.TaskState.OPEN)
    )
