"""The ticker works out each minute what is due, and queues it. It calls no model."""

from collections.abc import Callable, Mapping, Sequence

from actors.runtime.hooks import run_hook
from actors.runtime.payloads import Look, Tick
from actors.runtime.spec import ActorSpec
from actors.runtime.token_meter import budget_is_spent
from actors.runtime.world import World
from actors.services import wrong_clock
from actors.services.bond import sessions, task_events
from actors.services.mind import snapshot
from config.language import Phrase
from config.models import ModelRole
from kind.jobs import Job, JobState
from kind.mind import attention, concerns, desires
from kind.mind.contact import gate
from kind.mind.history import Cause
from kind.mind.proposal import Trigger

_EXPIRED = Phrase("过了该说的时候", "Its time has passed")
_WAITED = Phrase("等的时间到了", "The wait is over")
_DUE = Phrase("这件事应该已经结束了", "It should be over by now")
_EACH_YEAR = Phrase("每年都有这一天", "It comes round each year")
_TODAY = Phrase("就是今天", "Today is the day")
_REPLACED = Phrase("由事后的追问代替", "The follow-up takes its place")
_MISSED = Phrase("已经过去太久，不再追问", "Too long ago to ask about now")


def declare(
    hooks: Sequence[Callable[[World], None]], model_actors: Mapping[ModelRole, str]
) -> ActorSpec:
    """Builds the ticker's spec. The other actors' hooks are passed in, so it imports none."""

    def tick(payload: Tick, job: Job, world: World) -> None:
        with world.finishing(job):
            run_hook(world, wrong_clock.watch)
            run_hook(world, _age_desires)
            run_hook(world, _renew_anniversaries)
            concern_due = run_hook(world, _raise_due_concerns)
            run_hook(world, _unpark, model_actors)
            for hook in (*hooks, task_events.add_active_time, sessions.count_compactions):
                run_hook(world, hook)
            run_hook(world, _request_look, concern_due)

    return ActorSpec("ticker", handlers={Tick: tick})


def _request_look(concern_due: bool | None, world: World) -> None:
    """Queues an appraisal if something has changed that the judge has not seen."""
    mind, stored = snapshot.core_snapshot(world), world.store.singletons.attention
    seen = stored.get()
    noticed, trigger = attention.notice(seen, mind, world.settings)
    if noticed != seen:
        stored.set(noticed)
    if concern_due and not gate.resting(mind.contact, world.settings):
        trigger = Trigger.CONCERN_DUE
    if trigger:
        world.enqueue(Look(occasion=trigger))


def _age_desires(world: World) -> None:
    ledger, language, now = world.store.desires, world.settings.language, world.now()
    for desire in ledger.live():
        if desire.expires_at <= now:
            cause = Cause("expire", _EXPIRED.say(language), now)
            ledger.save(desires.step(desire, "abandon"), cause)
        elif desires.wait_is_over(desire, now):
            ledger.save(desires.step(desire, "resume"), Cause("resume", _WAITED.say(language), now))


def _renew_anniversaries(world: World) -> None:
    ledger, settings, now = world.store.concerns, world.settings, world.now()
    for concern in ledger.yearly():
        if (renewed := concerns.come_round(concern, settings.timezone, now)) != concern:
            ledger.save(renewed, Cause("repeat", _EACH_YEAR.say(settings.language), now))


def _raise_due_concerns(world: World) -> bool:
    store, settings, now = world.store, world.settings, world.now()
    raised = False
    for concern in store.concerns.due(now):
        desire = desires.follow_up(store.desires.new_id(), concern, settings, now)
        reason = (_MISSED if not desire else _TODAY if concern.yearly else _DUE).say(
            settings.language
        )
        if concern.yearly:  # it was last felt a year ago, and would not come to mind today
            concern = concern.replace(felt_at=now)
        store.concerns.save(concern.replace(fell_due=True), Cause("fall_due", reason, now))
        if desire:
            _make_way_for(desire, world)
            evidence = store.sources.named(concern.evidence_ids)
            store.desires.save(desire, Cause("create", reason, now, evidence))
            raised = True
    return raised


def _make_way_for(follow_up: desires.Desire, world: World) -> None:
    """Abandons desires that duplicate a follow-up, so that the owner is asked only once."""
    ledger, now = world.store.desires, world.now()
    cause = Cause("abandon", _REPLACED.say(world.settings.language), now)
    for other in ledger.live():
        if not other.follow_up and desires.duplicate(other, [follow_up], now):
            ledger.save(desires.step(other, "abandon"), cause)


def _unpark(model_actors: Mapping[ModelRole, str], world: World) -> None:
    store = world.store
    parked = store.jobs.listed(JobState.PARKED, 1)
    if not parked or budget_is_spent(store, world.settings, world.now()):
        return
    paused = store.singletons.model_pauses.get().causes
    for role, actor in model_actors.items():
        if role not in paused:
            store.jobs.requeue(actor, JobState.PARKED)
