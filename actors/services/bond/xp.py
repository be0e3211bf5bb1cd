"""Records bond events: saves the counts, and logs new levels and titles."""

from collections.abc import Sequence
from datetime import date, datetime

from actors.runtime.world import World
from kind.mind.bond import tally, titles
from kind.mind.bond.figure import State
from kind.mind.bond.moments import Moment, MomentKind
from kind.mind.bond.tally import Tally


def record_event(
    after: Tally, world: World, moment: Moment | None = None, emotes: Sequence[State] = ()
) -> None:
    """Saves the counts, and logs and shows the event with any level or title that it brings."""
    bond, now = world.store.bond, world.now()
    before, kept = bond.tally(), bond.titles()
    had = titles.earned(before, kept)
    milestones = [
        Moment(at=now, kind=MomentKind.TITLE, title_id=key)
        for key in titles.earned(after, kept)
        if key not in had
    ]
    if after.level > before.level:
        milestones.insert(0, Moment(at=now, kind=MomentKind.LEVEL, number=after.level))
    if milestones and State.CELEBRATE not in emotes:
        emotes = (*emotes, State.CELEBRATE)
    logged = [moment, *milestones] if moment else milestones
    for each in logged:
        bond.moments.add(each)
    if logged or after != before:
        bond.save(before, after)
        bond.dates.set(bond.dates.get().replace(updated_at=now))
    if emotes:
        show_emotes(emotes, world)
    world.store.db.after_commit(lambda: _count(after.xp - before.xp, logged, world))


def _count(xp: int, logged: Sequence[Moment], world: World) -> None:
    world.metrics.bond_xp.inc(xp)
    for moment in logged:
        world.metrics.bond_moments.labels(moment.kind).inc()


def show_emotes(emotes: Sequence[State], world: World) -> None:
    stage = world.store.bond.stage
    stage.set(stage.get().showing(emotes, world.settings.bond, world.now()))


def local_day(at: datetime, world: World) -> date:
    return at.astimezone(world.settings.timezone).date()


def with_night(counts: Tally, at: datetime, world: World) -> Tally:
    """Returns the counts plus one night, if `at` falls in a night not yet counted."""
    night = tally.is_night(at.astimezone(world.settings.timezone))
    is_new = night and world.store.bond.claim(f"night:{local_day(at, world)}")
    return counts.plus(nights=1) if is_new else counts
