"""Counts sessions: those that hosts report, and those of Kin's own conversation."""

from datetime import datetime

from actors.runtime.world import World
from actors.services.bond.xp import local_day, record_event, with_night
from config.channels import PLATFORMS
from kind.mind.bond.figure import State, Turn
from kind.mind.bond.moments import Moment, MomentKind
from kind.mind.bond.tally import RETURN_XP, SESSION_XP
from kind.mind.sources import ENDPOINT, Source
from store.tables.bond import digest


def start(event_id: str, startup: bool, world: World) -> None:
    if world.store.bond.claim(f"start:{event_id}"):
        if startup:
            _first_of_day(world.now(), world)  # so that the conversation does not count it again
        _record_arrival(startup, world.now(), world)


def report(event_id: str, session: str, turn: Turn | None, tokens: int, world: World) -> None:
    bond, now = world.store.bond, world.now()
    if not bond.claim(f"report:{digest(session)}:{event_id}"):
        return
    if turn:
        bond.stage.set(bond.stage.get().told(digest(session), turn, world.settings.bond, now))
    _record_presence(now, world)
    record_event(with_night(bond.tally().plus(host_tokens=tokens), now, world), world)


def on_owner_message(source: Source, world: World) -> None:
    """Counts an owner's message to Kin. Only returning earns XP, however much is then said."""
    bond, at = world.store.bond, min(source.at, world.now())
    bond.dates.set(bond.dates.get().replace(talked_at=world.now()))
    if bond.dates.get().is_back(at, world.settings.bond):
        _record_arrival(_first_of_day(at, world), at, world)
        return
    _record_presence(at, world)
    if (after := with_night(before := bond.tally(), at, world)) != before:
        record_event(after, world)


def count_compactions(world: World) -> None:
    """Awards XP for compactions of Kin's own conversation. Hosts report their own."""
    store = world.store
    for key in store.bond.claim_compactions():
        compaction = store.segments.compactions.find(key)
        said = store.sources.named(compaction.evidence_ids if compaction else ())
        talked_at = store.bond.dates.get().talked_at
        if talked_at and any(is_own(s, world) and s.recorded_at <= talked_at for s in said):
            record_event(store.bond.tally().plus(xp=RETURN_XP), world)


def is_own(source: Source, world: World) -> bool:
    """Whether it was said in Kin's own chat. A host may name a platform where Kin has no bot."""
    if source.historical:
        return False
    if source.channel in PLATFORMS:
        return bool(world.store.pairings.of(source.channel).owner)
    return source.channel in ("local", ENDPOINT)


def _first_of_day(at: datetime, world: World) -> bool:
    return world.store.bond.claim(f"day:{local_day(at, world)}")


def _record_arrival(is_new: bool, at: datetime, world: World) -> None:
    _record_presence(at, world)
    counts = with_night(world.store.bond.tally(), at, world)
    if is_new:
        counts = counts.plus(xp=SESSION_XP, sessions=1)
        moment = Moment(at=at, kind=MomentKind.SESSION, number=counts.sessions)
        record_event(counts, world, moment, [State.WELCOME])
    else:
        record_event(counts.plus(xp=RETURN_XP), world, Moment(at=at, kind=MomentKind.RETURN))


def _record_presence(at: datetime, world: World) -> None:
    stored = world.store.bond.dates
    dates = stored.get()
    stored.set(dates.replace(present_at=max(at, dates.present_at or at)))
