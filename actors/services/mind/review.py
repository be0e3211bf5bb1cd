"""Corrections: what rests on wrong words goes under review, and Kin does not act on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from actors.runtime.world import World
from actors.services.mind import snapshot
from kind.judge.interface import Situation
from kind.mind.history import Cause
from kind.mind.sources import Source
from kind.records import Entry

E = TypeVar("E", bound=Entry)


def build_situation(
    world: World,
    subject: Sequence[Source],
    recent: Sequence[Source] | None = None,
    *,
    recalling: bool = True,
) -> Situation:
    """What a judge is shown: nothing under review, and no evidence that it could not cite.

    So a judge meets a correction with a clean slate, and states the matter afresh.
    """
    situation = snapshot.situation(world, subject, recent, recalling=recalling)
    mind = situation.mind
    cited = {key for entry in (*mind.concerns, *mind.desires) for key in entry.evidence_ids}
    replaced = {key for key, each in world.store.sources.by_ids(cited).items() if each.replaced_by}

    def shown(entries: Sequence[E]) -> tuple[E, ...]:
        return tuple(
            entry.replace(
                evidence_ids=tuple(key for key in entry.evidence_ids if key not in replaced)
            )
            for entry in entries
            if not entry.needs_review
        )

    return replace(
        situation, mind=mind.replace(concerns=shown(mind.concerns), desires=shown(mind.desires))
    )


def dependents(source: Source, world: World) -> set[tuple[str, str]]:
    store = world.store
    return {
        (name, key)
        for name, key in store.history.entries_citing([source.id])
        if (entry := store.ledgers[name].find(key)) and source.id in entry.evidence_ids
    }


def flag_for_review(
    entries: set[tuple[str, str]], cause: Cause, world: World
) -> set[tuple[str, str]]:
    """Puts entries under review, with all that follows from them, in the caller's transaction."""
    store, marked = world.store, set()
    for name, key in sorted(entries | store.history.resting_on(entries)):
        ledger = store.ledgers[name]
        if entry := ledger.find(key):
            if not entry.needs_review:
                grounds = store.sources.named(entry.evidence_ids)
                entry = ledger.put_under_review(entry, cause, grounds)
            marked.add((name, key))
    return marked
