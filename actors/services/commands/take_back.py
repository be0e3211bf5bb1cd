"""Takes messages out of the conversation, and reverses what they changed.

The messages are marked as replaced, so no prompt or search has them. They stay in the home until
they are forgotten, since nothing is erased without the owner's yes.
"""

from collections.abc import Sequence
from typing import Any

from actors.runtime.payloads import Index, Tick
from actors.runtime.world import World
from actors.services.forget import service
from actors.services.knowledge import facts, rebuild
from actors.services.mind import habits, review
from actors.services.tasks import tasks
from config.language import Phrase
from kind.mind.affect.signals import SignalKind
from kind.mind.contact.habits import Habit, latest
from kind.mind.history import OWNER, Cause, Change
from kind.mind.knowledge.facts import Fact
from kind.mind.outbox import ACCEPTED, MAY_HAVE_ARRIVED, Message
from kind.mind.sources import Role, Source, source_id
from kind.mind.tasks import Task, TaskState
from store.db.ledger import Ledger
from store.forget.delete_rows import RowDeleter
from store.forget.quotations import Key

_CHANGES_READ = 200
# The ledgers whose entries can simply go, or go back. The rest are put under review.
_REVERSIBLE = (
    *("dimension", "signal", "phase", "understanding", "concern", "desire", "stance"),
    *("fact", "reminder", "task"),
)
_TAKEN_BACK = Phrase("你撤回了它依据的消息", "You took back the message that it rests on")


def replies(messages: Sequence[Message], event: Source, world: World) -> None:
    """Takes back Kin's messages, with any bubbles that have yet to go."""
    store, flagged = world.store, {(world.store.outbox.name, each.id) for each in messages}
    bubbles = [bubble for each in messages for bubble in store.bubbles.of(each.id)]
    store.bubbles.mark_shown([each.id for each in bubbles], world.now())
    # A bubble that is on its way must not be remembered when its receipt comes.
    in_flight = (b for b in bubbles if b.state in MAY_HAVE_ARRIVED and b.state is not ACCEPTED)
    store.tombstones.add(source_id(each.id) for each in in_flight)
    for said in store.sources.current(source_id(each.id) for each in bubbles):
        store.sources.replace(said, event)
        flagged |= review.dependents(said, world)
    review.flag_for_review(flagged, _cause(world), world)
    rebuild.rebuild(world)


def exchange(asked: Sequence[Source], event: Source, world: World) -> set[str]:
    """Takes back the owner's messages and all that followed. Returns the ledgers that changed."""
    store, ids = world.store, {each.id for each in asked}
    versions = store.sources.named(store.sources.with_earlier_versions(ids))
    touched = {key for each in versions for key in review.dependents(each, world)}
    named = store.history.of_ledgers(["fact", "reminder"], _CHANGES_READ)
    touched |= {(each.ledger, each.entry_id) for each in named if _names(each, ids)}
    touched.discard((store.signals.name, SignalKind.DANGER))  # care outlasts the words
    for each in asked:
        store.sources.replace(each, event)

    made, doubtful = set[Key](), set[Key]()
    for name, key in sorted(touched):
        ledger = store.ledgers[name]
        entry, changes = ledger.get(key), store.history.of_entry(name, key, _CHANGES_READ)
        # An empty change only marks that an earlier entry with this id was deleted.
        changes = [each for each in changes if each.changed or each.evidence_ids]
        own = [each for each in changes if _names(each, ids) or ids.intersection(each.evidence_ids)]
        if isinstance(entry, Habit) and latest(store.habits.all()).get(entry.name) == entry:
            habits.undo(entry.name, world)
        elif name not in _REVERSIBLE or not own or _rest_on_more(own, world):
            doubtful.add((name, key))
        elif own[0] != changes[0]:
            _roll_back(ledger, own, changes, world)
        elif isinstance(entry, Task):  # its runs and works refer to it
            if entry.state in (TaskState.PROPOSED, TaskState.OPEN):
                tasks.end(entry, TaskState.DISMISSED, _cause(world), world)
            doubtful.add((name, key))
        else:
            (doubtful if _rest_on_more(changes, world) else made).add((name, key))

    flagged = review.flag_for_review(made | doubtful, _cause(world), world)
    RowDeleter(store, set(), world.now()).delete(made)
    service.revise_jobs(ids | {key for _, key in made}, world)
    world.enqueue(Index(source_ids=tuple(sorted(ids))))  # its job may have just been dropped
    sent = [store.outbox.get(key) for name, key in sorted(flagged) if name == store.outbox.name]
    replies(sent, event, world)
    world.enqueue(Tick())
    return {name for name, _ in touched}


def _names(change: Change, ids: set[str]) -> bool:
    """Whether a change was asked for by one of the messages, which it does not cite."""
    return change.origin in ids or change.changed.get("corrected_by_id") in ids


def _rest_on_more(changes: Sequence[Change], world: World) -> bool:
    """Whether the changes cite a message that still stands."""
    cited = world.store.sources.current(key for each in changes for key in each.evidence_ids)
    return any(each.role is not Role.INTERNAL for each in cited)


def _roll_back(
    ledger: Ledger[Any], own: Sequence[Change], changes: Sequence[Change], world: World
) -> None:
    """Gives back the values that an entry had before its `own` changes."""
    entry, first = ledger.get(own[0].entry_id), changes.index(own[0])
    fields = {field for each in own for field in each.changed}
    if ledger.cumulative:  # what has happened to it since stands, such as a reminder's firing
        fields -= {f for each in changes[changes.index(own[-1]) + 1 :] for f in each.changed}
    before = dict.fromkeys(fields) | world.store.history.before(own[0], fields)
    grounds = () if ledger.cumulative else changes[first - 1].evidence_ids
    earlier = ledger.record.model_validate(entry.model_dump() | before)
    reason = _cause(world).reason if ledger.cumulative else changes[first - 1].reason
    cause = Cause("undo", reason, world.now(), world.store.sources.current(grounds), OWNER)
    if isinstance(saved := ledger.save(earlier, cause), Fact):
        facts.set_keys(saved.evidence_ids, world)
        facts.arrange(saved.line, world)


def _cause(world: World) -> Cause:
    return Cause("review", _TAKEN_BACK.say(world.settings.language), world.now(), judge=OWNER)
