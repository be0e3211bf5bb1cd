"""The ticker works out each minute what is due, and queues it. It calls no model."""

from actors import auditor, consolidator, embedder, explorer, lock_reviewer
from actors.consolidator import compaction
from actors.runtime.payloads import Appraise, Compose, Look, Tick
from actors.runtime.token_meter import budget_is_spent
from actors.runtime.world import World
from actors.services import bond, plans, sharing, tasks, works
from actors.services.memory import tiers
from actors.services.mind import snapshot
from actors.services.outbox import host_offers
from config.language import Phrase
from config.models import ModelRole
from kind.jobs import Job, JobState
from kind.mind import attention, desires
from kind.mind.contact import gate
from kind.mind.history import Cause
from kind.mind.proposal import Trigger

MODEL_ACTORS = {
    ModelRole.APPRAISE: Appraise.actor,
    ModelRole.REPLY: Compose.actor,
    ModelRole.CONSOLIDATE: "consolidator",
    ModelRole.REVIEW: "lock_reviewer",
    ModelRole.EXPLORE: "explorer",
    ModelRole.AUDIT: "auditor",
}
# Each has a `schedule`, which queues or does what is due in the tick's transaction.
TICK_HOOKS = (
    tasks,
    lock_reviewer,
    host_offers,
    plans,
    explorer,
    sharing,
    works,
    compaction,
    consolidator,
    embedder,
    tiers,
    auditor,
    bond,
)

_EXPIRED = Phrase("过了该说的时候", "Its time has passed")
_WAITED = Phrase("等的时间到了", "The wait is over")
_DUE = Phrase("这件事应该已经结束了", "It should be over by now")
_REPLACED = Phrase("由事后的追问代替", "The follow-up takes its place")
_MISSED = Phrase("已经过去太久，不再追问", "Too long ago to ask about now")


def tick(payload: Tick, job: Job, world: World) -> None:
    store, settings = world.store, world.settings
    with world.finishing(job), store.db.reuse.round():
        _age_desires(world)
        concern_due = _raise_due_concerns(world)
        _unpark(world)
        for upkeep in TICK_HOOKS:
            upkeep.schedule(world)
        mind = snapshot.core_snapshot(world)
        seen = store.singletons.attention.get()
        noticed, occasion = attention.notice(seen, mind, settings)
        if noticed != seen:
            store.singletons.attention.set(noticed)
        if concern_due and not gate.resting(mind.contact, settings):
            occasion = Trigger.CONCERN_DUE
        if occasion:
            world.enqueue(Look(occasion=occasion))


def _age_desires(world: World) -> None:
    ledger, language, now = world.store.desires, world.settings.language, world.now()
    for desire in ledger.live():
        if desire.expires_at <= now:
            cause = Cause("expire", _EXPIRED.say(language), now)
            ledger.save(desires.step(desire, "abandon"), cause)
        elif desires.wait_is_over(desire, now):
            ledger.save(desires.step(desire, "resume"), Cause("resume", _WAITED.say(language), now))


def _raise_due_concerns(world: World) -> bool:
    store, settings, now = world.store, world.settings, world.now()
    raised = False
    for concern in store.concerns.due(now):
        desire = desires.follow_up(store.desires.new_id(), concern, settings, now)
        reason = (_DUE if desire else _MISSED).say(settings.language)
        store.concerns.save(concern.replace(fell_due=True), Cause("fall_due", reason, now))
        if desire:
            _make_way_for(desire, world)
            evidence = store.sources.named(concern.evidence_ids)
            store.desires.save(desire, Cause("create", reason, now, evidence))
            raised = True
    return raised


def _make_way_for(follow_up: desires.Desire, world: World) -> None:
    """A judge may have made its own desire to ask, and the owner is to be asked only once."""
    ledger, now = world.store.desires, world.now()
    cause = Cause("abandon", _REPLACED.say(world.settings.language), now)
    for other in ledger.live():
        if not other.follow_up and desires.duplicate(other, [follow_up], now):
            ledger.save(desires.step(other, "abandon"), cause)


def _unpark(world: World) -> None:
    store = world.store
    if not store.jobs.listed(JobState.PARKED, 1) or budget_is_spent(
        store, world.settings, world.now()
    ):
        return
    paused = store.singletons.model_pauses.get().causes
    for role, actor in MODEL_ACTORS.items():
        if role not in paused:
            store.jobs.requeue(actor, JobState.PARKED)
