"""Flags entries that depend on a corrected source. Kin does not act on a flagged entry."""

from actors.runtime.world import World
from kind.mind.history import Cause
from kind.mind.sources import Source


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
    """Flags entries and all that depend on them, and returns their ledgers and ids."""
    store, marked = world.store, set()
    for name, key in sorted(entries | store.history.dependents(entries)):
        ledger = store.ledgers[name]
        if entry := ledger.find(key):
            if not entry.needs_review:
                grounds = store.sources.named(entry.evidence_ids)
                ledger.put_under_review(entry, cause, grounds)
            marked.add((name, key))
    return marked
