"""Merges in a bond from an export, a backup or a saved state file.

The two may share history, so a sum could count it twice. Each count becomes the greater one.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from actors.runtime.payloads import Index
from actors.runtime.world import World
from actors.services.bond import views
from kind.mind.bond import titles
from kind.mind.bond.moments import Moment, MomentKind
from kind.mind.bond.tally import Dates, Tally
from kind.mind.sources import Role, new_source
from kind.protocol import bond as p
from store.tables.bond import Bond, Earned, digest

_CHANNEL = "state.json"


def merge(theirs: Earned, bond: Bond, now: datetime) -> None:
    """Merges without logging moments, since those levels and titles were reached earlier."""
    before, kept, dates = bond.tally(), bond.titles(), bond.dates.get()
    after = before.at_least(**dict(theirs.tally))
    earned = titles.earned(after, [*kept, *theirs.titles])
    bond.save(before, after)
    bond.keep_titles(earned)
    bond.keep_events(theirs.events)
    if after != before or earned != titles.earned(before, kept):
        dates = dates.replace(updated_at=now)
    seen = filter(None, (dates.first_seen_at, theirs.dates.first_seen_at))
    bond.dates.set(dates.replace(first_seen_at=min(seen, default=None)))


def import_saved(saved: p.SavedBond, world: World) -> p.BondImported:
    bond, now = world.store.bond, world.now()
    shown, before = views.bond(world), bond.tally()
    counts = Tally(**{name: value for name, value in saved if name in Tally.model_fields})
    dates = Dates(first_seen_at=saved.first_seen_at)
    merge(Earned(counts, [*saved.titles], [], dates), bond, now)
    # A file that is ahead in nothing may be this home's own, and hold lines since forgotten.
    is_news = bond.tally() != before or not shown.memory
    added = _import_lines(saved.memory, min(saved.updated_at or now, now), world) if is_news else 0
    after = views.bond(world)
    return p.BondImported(
        changed=after != shown or added > 0,
        moments_added=added,
        dropped_titles=[key for key in saved.titles if key not in after.titles],
        bond=after,
    )


def _import_lines(lines: Sequence[str], at: datetime, world: World) -> int:
    """Saves new lines as documents, so they can be found and forgotten. Returns how many."""
    known, repeats, new = Counter(views.latest(p.MOST_LINES, world)), Counter[str](), []
    for line in lines:
        repeats[line] += 1
        if repeats[line] > known[line]:
            name = f"{_CHANNEL}:{digest(line)}:{repeats[line]}"
            source = new_source(name, Role.DOCUMENT, line, world.now(), at=at, historical=True)
            new.append(source.replace(speaker=_CHANNEL, channel=_CHANNEL))
    added = world.store.sources.add_all(new)
    for source in added:
        world.store.bond.moments.add(Moment(at=at, kind=MomentKind.IMPORTED, source_id=source.id))
    if added:
        world.enqueue(Index(source_ids=tuple(source.id for source in added), backlog=True))
    return len(added)
