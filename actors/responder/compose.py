"""Drafts the proactive message for a desire that the evaluator approved."""

from actors.runtime.payloads import Compose
from actors.runtime.world import World
from actors.services import stored_reasons
from actors.services.memory import continuity
from actors.services.memory.compaction import schedule_compaction
from actors.services.mind.situation import build_situation
from actors.services.outbox import drafts
from actors.services.outbox.messages import record_failed_attempt
from config.models import ModelRole
from kind.errors import Interrupted
from kind.jobs import MAX_ATTEMPTS, Job
from kind.judge.errors import Filtered, ModelError
from kind.judge.interface import Draft
from kind.judge.model import ModelJudge
from kind.mind import desires
from kind.mind.desires import Desire
from kind.mind.history import Cause
from kind.mind.outbox import Message
from kind.mind.sources import Source


def compose(payload: Compose, job: Job, world: World) -> None:
    store = world.store
    with store.write():
        if _finish_if_blocked(payload, job, world):
            return
    desire = store.desires.get(payload.desire_id)
    evidence = drafts.evidence(desire, world)

    def owner_wrote() -> bool:
        heard = store.sources.last_heard()
        return heard is not None and heard.seq != payload.heard_seq

    judge = world.judge(ModelRole.REPLY, give_up=owner_wrote)
    repeats_id = payload.repeats_id or ""
    finding = store.explorations.findings.find(repeats_id)
    repeated = finding.text if finding else drafts.recent_texts(desire, world).get(repeats_id)
    window = continuity.window(world)
    situation = build_situation(world, evidence, window.messages, window.manifest)
    language = world.settings.language
    try:
        draft = judge.draft(situation, desire, repeated)
    except Filtered as error:
        draft = Draft(action="withdraw", reason=stored_reasons.failure(str(error), language))
    except ModelError as error:
        if job.attempts >= MAX_ATTEMPTS:
            _defer_desire(desire.id, stored_reasons.failure(str(error), language), world)
        raise
    with store.write():
        if _finish_if_blocked(payload, job, world):
            return
        if store.desires.get(desire.id).revision != desire.revision:
            raise Interrupted  # it was edited meanwhile, so draft it again
        store.jobs.finish(job)
        if isinstance(judge, ModelJudge) and judge.saw_background:
            continuity.acknowledge(window, world)
            schedule_compaction(world)
        _act_on(draft, desire, evidence, judge.name, payload, world)


def _defer_desire(desire_id: str, why: str, world: World) -> None:
    """Defers a desire whose draft has run out of retries, so that it is not left in progress."""
    ledger, now = world.store.desires, world.now()
    seconds = int(world.settings.appraisal.look_max_minutes * 60)
    with world.store.write():
        if (desire := ledger.get(desire_id)).state is desires.IN_PROGRESS:
            ledger.save(desires.wait(desire, "time", seconds, now), Cause("wait", why, now))


def _finish_if_blocked(payload: Compose, job: Job, world: World) -> bool:
    block = drafts.cancel_if_blocked(payload.desire_id, payload.heard_seq, world)
    if block:
        world.store.jobs.finish(job)
    return block is not None


def _act_on(
    draft: Draft, desire: Desire, evidence: list[Source], judge: str, payload: Compose, world: World
) -> None:
    draft = drafts.unless_banned(draft, world)
    if draft.action == "send":
        result = drafts.enqueue_if_new(draft, desire, payload.heard_seq, evidence, judge, world)
        if isinstance(result, Message):
            return
        if payload.repeats_id is None:
            world.enqueue(payload.replace(repeats_id=result.id))
            return
        draft = drafts.withdrawal_as_repeat(world)
    drafts.wait_or_withdraw(draft, desire, judge, world)
    record_failed_attempt(world)
