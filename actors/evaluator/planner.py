"""The planner: at most once a day, a model reads new messages for plans and methods."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from actors.runtime.payloads import PlanAhead
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.mind.situation import build_situation
from actors.services.mind.writer import MindWriter, validate_draft
from actors.services.plans import lifecycle, methods
from actors.services.runs import eligibility
from config.models import ModelRole
from kind.errors import Conflict
from kind.jobs import Job
from kind.judge import planning
from kind.judge.errors import ModelError, ModelPaused, ModelUnavailable
from kind.mind.growth.experiences import with_substance
from kind.mind.methods import MethodDraft, UseDraft
from kind.mind.plans import PlanDraft
from kind.mind.sources import Role, Source
from kind.mind.text.words import clip
from kind.records import Record

log = logging.getLogger(__name__)

_EVERY = timedelta(days=1)
_IDLE_GAP = timedelta(minutes=30)
_MESSAGES = 60
_MESSAGE_CHARS = 600
_KNOWN = 10
_SECTIONS: list[tuple[str, type[Record], Callable[[Any, MindWriter, World], object]]] = [
    ("plan", PlanDraft, lifecycle.make),
    ("method", MethodDraft, methods.propose),
    ("use", UseDraft, methods.count_use),
]


def schedule(world: World) -> None:
    if _is_due(world):
        world.enqueue_once(PlanAhead())


def plan_ahead(payload: PlanAhead, job: Job, world: World) -> None:
    store, client = world.store.plans, world.model(ModelRole.APPRAISE)
    if client is None or not _is_due(world):
        world.finish(job)
        return
    with world.store.read():
        new, seen = _new_messages(world), store.planning.get()
        clipped = [source.replace(text=clip(source.text, _MESSAGE_CHARS)) for source in new]
        situation = build_situation(world, clipped, recent=())
        lately = (*store.plans.latest(_KNOWN), *store.plans.active()[-_KNOWN:])
        known = {each.id: each for each in lately}
        plans: list[Any] = [
            planning.plan_for_prompt(each, store.steps.of(each.id), world.settings)
            for each in known.values()
            if not each.needs_review
        ]
        known_methods: list[Any] = [
            methods.shown(m, world) for m in store.methods.in_use()[-_KNOWN:]
        ]
    try:
        ideas = planning.propose_plans(client, situation, plans, known_methods)
    except (ModelUnavailable, ModelPaused):
        raise  # nothing was spent, so the job waits
    except ModelError as error:  # it may have been billed, so do not retry until tomorrow
        log.warning("the planning look failed: %s", error)
        ideas = planning.Ideas(plans=[])
    with world.finishing(job):
        heard_seq = max((source.seq for source in new), default=seen.heard_seq)
        store.planning.set(seen.replace(looked_at=world.now(), heard_seq=heard_seq))
        writer = MindWriter(world, client.endpoint.author, citable=set(situation.citable))
        _commit(ideas, writer, world)


def _commit(ideas: planning.Ideas, writer: MindWriter, world: World) -> None:
    for name, schema, write in _SECTIONS:
        for draft in getattr(ideas, f"{name}s"):
            with writer.section(name, Conflict):
                write(validate_draft(schema, draft), writer, world)
    for refusal in writer.refused:
        log.warning("the planning look's %s", refusal)


def _is_due(world: World) -> bool:
    settings, now = world.settings, world.now()
    if not (settings.plans.look and world.endpoint(ModelRole.APPRAISE)):
        return False
    seen, heard = world.store.plans.planning.get(), world.store.sources.last_heard()
    if heard is None or heard.seq <= seen.heard_seq or now - heard.recorded_at < _IDLE_GAP:
        return False
    if seen.looked_at and now - seen.looked_at < _EVERY:
        return False
    if not (eligibility.can_explore(world) and snapshot.is_awake(world)):
        return False
    said = with_substance(each for each in _new_messages(world) if each.role is Role.OWNER)
    return len(said) >= settings.plans.look_after_messages


def _new_messages(world: World) -> list[Source]:
    store = world.store
    since = store.plans.planning.get().heard_seq
    recent = store.sources.conversation(world.now(), _MESSAGES)
    new = [source for source in recent if source.seq > since and not source.historical]
    return store.appraisals.unfiltered(new)
