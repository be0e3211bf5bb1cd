"""Decides which messages are consolidated next, and whether the model may be asked."""

from collections.abc import Sequence

from actors.runtime.payloads import Appraise, Consolidate, ConsolidateHistory, Gather, Index
from actors.runtime.token_meter import budget_is_spent, spend_today
from actors.runtime.world import World
from actors.services.mind import snapshot
from config.models import ModelRole
from kind.jobs import ALIVE, Job, JobState
from kind.judge.consolidation import ConsolidationModel
from kind.judge.errors import ModelPaused
from kind.mind.contact import gate
from kind.mind.knowledge import batches
from kind.mind.knowledge.batches import Waiting
from kind.mind.sources import Source

ROLE = ModelRole.CONSOLIDATE

# Unless asked, rules consolidate a large import a little each minute, so that it blocks nobody.
_BATCHES_A_MINUTE = 20


def consolidation_model(world: World) -> ConsolidationModel | None:
    """Returns the model, or None if rules are used. Raises `ModelPaused` while Kin rests."""
    client = world.model(ROLE)
    if client is None:
        return None
    c = snapshot.contact_state(world)
    agreed_at = world.store.knowledge.backlog.progress.get().agreed_at or c.silent_since
    asked_lately = (c.now - agreed_at).days < world.settings.contact.rest_after_days
    if gate.resting(c, world.settings) and not asked_lately:
        raise ModelPaused("resting until the owner writes")
    return ConsolidationModel(client, world.settings.timezone)


def may_be_sent(sources: Sequence[Source], world: World) -> bool:
    """Whether a model may see these sources. Imported ones need the owner's consent."""
    agreed = world.store.knowledge.backlog.progress.get().agreed
    return all(source.seq <= agreed for source in sources if source.historical)


def schedule(world: World) -> None:
    jobs, by_rules = world.store.jobs, world.endpoint(ROLE) is None
    if not by_rules and _budget_is_needed(world):
        return
    if (live := _waiting(world, historical=False)) and (by_rules or _is_due(live, world)):
        world.enqueue(Gather())
    importing = by_rules and jobs.exist(Index, states=ALIVE, due_by=world.now())
    busy = importing or jobs.exist(ConsolidateHistory, states=ALIVE)
    if not busy and _waiting(world, historical=True):
        world.enqueue(Gather(historical=True, batches=_BATCHES_A_MINUTE if by_rules else None))


def may_read_history(world: World) -> bool:
    """Whether the day's budget has room for work that can wait."""
    return not (_budget_is_needed(world) or _share_is_spent(world))


def begin(world: World) -> None:
    """Starts consolidating everything imported so far, at the owner's request."""
    backlog = world.store.knowledge.backlog
    if world.endpoint(ROLE):
        agreed = {"agreed": world.store.sources.last_seq(), "agreed_at": world.now(), "cued": 0}
        backlog.progress.set(backlog.progress.get().replace(**agreed))
    world.enqueue(Gather(historical=True))
    world.enqueue(Gather())


def gather(payload: Gather, job: Job, world: World) -> None:
    progress = world.store.knowledge.backlog.progress
    with world.finishing(job):
        if not (batch := _waiting(world, payload.historical)):
            return
        progress.set(progress.get().replace(**{cursor(world, payload.historical): batch[-1].seq}))
        left = payload.batches and payload.batches - 1
        then = None if left == 0 else payload.replace(batches=left)
        payload_type = ConsolidateHistory if payload.historical else Consolidate
        threads = batches.ids_by_thread(batch)
        for ids in threads:
            world.enqueue(payload_type(source_ids=ids, then=then if ids is threads[-1] else None))


def cursor(world: World, historical: bool) -> str:
    """Names the progress field to use. A model set up later rereads history that rules sorted."""
    if not historical:
        return "live"
    return "history_by_model" if world.endpoint(ROLE) else "history_by_rules"


def _waiting(world: World, historical: bool) -> Sequence[Waiting]:
    backlog = world.store.knowledge.backlog
    progress = backlog.progress.get()
    done = getattr(progress, cursor(world, historical))
    if world.endpoint(ROLE) is None:
        # With events switched off, rules have nothing to make, and the messages wait.
        wanted = world.settings.consolidation.events
        return backlog.after(done, historical, batches.RULES_BATCH) if wanted else []
    waiting = backlog.after(done, historical, batches.MODEL_BATCH)
    if historical:
        waiting = [each for each in waiting if each.seq <= progress.agreed]
    return [] if historical and _share_is_spent(world) else batches.for_model(waiting)


def _is_due(waiting: Sequence[Waiting], world: World) -> bool:
    ends = world.store.sources.named([waiting[0].id, waiting[-1].id])
    times = [source.recorded_at for source in ends]
    return not times or batches.is_due(min(times), max(times), world.now())


def _budget_is_needed(world: World) -> bool:
    """Whether the budget is spent, or an appraisal that it delayed has to use it first."""
    if budget_is_spent(world.store, world.settings, world.now()):
        return True
    job = world.store.jobs.waiting(Appraise)
    return bool(job and job.state is JobState.QUEUED and job.error and not job.attempts + job.waits)


def _share_is_spent(world: World) -> bool:
    """Whether history has used its share of today's tokens. The rest is kept for appraisals."""
    settings = world.settings
    spent = spend_today(world.store, settings, world.now()).get(ROLE)
    share = settings.consolidation.history_share * settings.appraisal.daily_tokens
    return spent is not None and spent.tokens >= share
