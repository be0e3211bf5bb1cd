"""Reads the ledgers into the records that the rules and judges take."""

from collections.abc import Iterator
from datetime import timedelta

from actors.runtime.payloads import Appraise, CommitAppraisal, Compose, Deliver, Reply, payload_of
from actors.runtime.world import World
from actors.services.knowledge import profile
from actors.services.outbox.routing import route
from config.dimensions import Dimension
from config.settings import Affect, Settings
from kind.jobs import ALIVE, JobState
from kind.mind.affect import expression, held, rhythm, signals, stances
from kind.mind.affect.scores import Curve
from kind.mind.concerns import Concern
from kind.mind.contact import gate, habits
from kind.mind.contact.gate import ContactState
from kind.mind.desires import Desire
from kind.mind.outbox import MessageKind
from kind.mind.state import Grown, Mind

_PACING = timedelta(minutes=1)


def effective_settings(world: World) -> Settings:
    """Returns the settings with the owner's chat overrides applied."""
    return habits.apply_to(world.settings, world.store.habits.standing())


def effective_affect(world: World) -> Affect:
    """Returns the baselines and half-lives with growth applied. Use this, not the settings."""
    return world.store.growth.over(world.settings.affect)


def curves(world: World) -> dict[Dimension, Curve]:
    """Returns the scores as they are felt, with those that concerns hold up."""
    return core_snapshot(world).curves


def active_habits(world: World) -> dict[str, str]:
    """Returns the habits that the owner has set, with the current pause however it was set."""
    changes = habits.in_force(world.store.habits.standing(), world.settings)
    asked = {str(name): habit.value for name, habit in changes.items()}
    asked.pop(habits.HabitName.CONTACT, None)
    if (pause := world.store.singletons.pause.get()).is_active(world.now()):
        asked[habits.HabitName.CONTACT] = habits.pausing(pause.until)
    return asked


def contact_state(world: World) -> ContactState:
    store, settings, now = world.store, world.settings, world.now()
    heard = store.sources.last_heard()
    heard_seq = heard.seq if heard else 0
    waits = settings.appraisal
    soon = now + timedelta(seconds=max(waits.burst_limit_seconds, 60 * waits.sitting_gap_minutes))
    silences = store.habits.silences
    return ContactState(
        now=now,
        pause=store.singletons.pause.get(),
        heard_seq=heard_seq,
        silent_since=heard.recorded_at if heard else store.singletons.life.get().born_at or now,
        signals=tuple(signals.in_force(store.signals.all(), heard, now)),
        last_sent_at=store.outbox.last_sent_at(),
        unanswered=store.outbox.count_unanswered(heard_seq),
        sent_today=store.outbox.count_since(gate.day_start(now, settings)),
        listening=store.jobs.exist(Appraise, CommitAppraisal, Reply, states=ALIVE, due_by=soon),
        in_flight=_in_flight(world),
        habits=tuple(store.habits.standing()),
        silence=silences.find(silences.id_for(heard)) if heard else None,
        locked=store.tasks.lock_held(),
        reachable=route(world) is not None,
    )


def _in_flight(world: World) -> bool:
    """Whether a message is going out. A reply or reminder waiting for a channel does not count."""
    store, soon = world.store, world.now() + _PACING
    if store.jobs.exist(Compose, states=ALIVE) or store.hosts.in_flight():
        return True
    deliveries = store.jobs.alive(Deliver)
    unasked = store.outbox.pending(MessageKind.PROACTIVE) if deliveries else []
    return any(
        (job.state is not JobState.PARKED and job.error is None and job.due_at <= soon)
        or any(payload_of(job) == Deliver(message_id=message.id) for message in unasked)
        for job in deliveries
    )


def is_resting(world: World) -> bool:
    return gate.resting(contact_state(world), world.settings)


def is_awake(world: World) -> bool:
    """Whether Kin may think unprompted: it is neither in its quiet hours nor resting."""
    preferred = effective_settings(world)
    asleep = gate.quiet_until(world.now(), preferred)
    return not asleep and not gate.resting(contact_state(world), preferred)


def core_snapshot(world: World) -> Mind:
    """Reads the mind without stances and traits, which the tick does not need each minute."""
    store = world.store
    with store.read():
        desires = store.desires.live()
        linked = [concern_id for desire in desires for concern_id in desire.concern_ids]
        concerns, contact = store.concerns.in_mind(also=linked), contact_state(world)
        if (
            desires or concerns
        ) and not contact.danger:  # no ban holds back a check on their safety
            entries: list[Concern | Desire] = [*concerns, *desires]
            banned = filter(profile.bans(world).covers_entry, entries)
            contact = contact.replace(banned_ids=frozenset(each.id for each in banned))
        moved = store.curves.current(effective_affect(world), contact.now)
        unbanned = (each for each in concerns if each.id not in contact.banned_ids)
        return Mind(
            revision=store.revision(),
            curves=held.held_up(moved, unbanned, world.settings.concerns, contact.now),
            concerns=tuple(concerns),
            desires=tuple(desires),
            contact=contact,
        )


def full_snapshot(world: World) -> Mind:
    with world.store.read():
        bare, traits = core_snapshot(world), tuple(world.store.growth.established())
        stated = _stances(world, bare.contact, [trait.id for trait in traits])
        return bare.replace(stances=tuple(stated), traits=traits, grown=tuple(_grown(world)))


def block_reason(desire: Desire, heard_seq: int, world: World) -> gate.BlockReason | None:
    """Returns what now blocks a message approved when the owner's last was `heard_seq`."""
    state = core_snapshot(world)
    return gate.recheck(desire, state.concerns, heard_seq, state.contact, world.settings)


def _stances(world: World, c: ContactState, traits: list[str]) -> Iterator[stances.Stance]:
    for stance in world.store.stances.unexpired(c.now):
        if not stances.suppression_reason(stance, c.signals, world.settings) and all(
            stances.is_current(
                each.kind, world.store.ledgers[each.kind].find(each.id), traits, c.now
            )
            for each in stance.rests_on
        ):
            yield stance


def _grown(world: World) -> Iterator[Grown]:
    changes = world.store.growth.in_force()
    if not changes:
        return
    configured, grown = world.settings.affect, effective_affect(world)
    for dimension in dict.fromkeys(change.dimension for change in changes):
        own = [change for change in changes if change.dimension == dimension]
        yield Grown(
            dimension=dimension,
            baseline=grown.baseline(dimension),
            configured_baseline=configured.baseline(dimension),
            half_life_hours=grown.half_life(dimension),
            configured_half_life_hours=configured.half_life(dimension),
            change_ids=tuple(change.id for change in own),
            evidence_ids=tuple(dict.fromkeys(key for each in own for key in each.evidence_ids)),
        )


def hints(world: World, mind: Mind) -> list[expression.Hint]:
    c, bans = mind.contact, profile.bans(world)
    return [
        hint.replace(cause="") if bans.covers(hint.cause, hint.evidence_ids) else hint
        for hint in expression.hints(mind.curves, c.signals, world.settings, c.now)
    ]


def current_rhythm(world: World) -> rhythm.Rhythm:
    store, settings, now = world.store, world.settings, world.now()
    times = store.sources.owner_times(now - timedelta(days=settings.rhythm.days), now)
    return rhythm.read(times, store.phases.find(store.phases.ONLY), settings, now)
