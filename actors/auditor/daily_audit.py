"""The daily review: decides when it is due, asks the model, and records its proposals."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from actors.auditor import apply_limits, rebuild
from actors.runtime.payloads import Audit
from actors.runtime.world import World
from actors.services.growth import evidence, proposals
from actors.services.mind import snapshot
from actors.services.mind.writer import MindWriter, validate_draft
from config.models import ModelRole
from kind.jobs import Job
from kind.judge import audit
from kind.judge.client import ModelClient
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelUnavailable
from kind.judge.prompts import refuse_placeholders
from kind.judge.rules import RulesJudge
from kind.mind.growth import limits
from kind.mind.growth.complaints import is_complaint
from kind.mind.growth.experiences import SITTING_GAP, with_substance
from kind.mind.growth.records import (
    ChangeDraft,
    HypothesisDraft,
    OutcomeDraft,
    PredictionDraft,
    Trait,
)
from kind.mind.knowledge.echoes import without_echoes
from kind.mind.sources import Role, Source
from kind.records import Record

_MESSAGES = 120
_RECEIPTS = 20
_TRAITS = 20
_EVIDENCE = 8
_LEFT_OVER = 20
_WORTH_READING = 3  # owner messages for a model call; one is enough to test or correct a trait

# In this order, so that nothing is booked for a trait that the same answer revokes, and a change
# can cite an outcome from it.
_SECTIONS: list[tuple[str, type[Record], Callable[[Any, MindWriter, World], object]]] = [
    ("corrections", HypothesisDraft, proposals.correction),
    ("outcomes", OutcomeDraft, proposals.outcome),
    ("hypotheses", HypothesisDraft, proposals.hypothesis),
    ("predictions", PredictionDraft, proposals.prediction),
    ("changes", ChangeDraft, proposals.change),
]


def schedule(world: World) -> None:
    if _is_due(world):
        world.enqueue_once(Audit())


def run_audit(payload: Audit, job: Job, world: World) -> None:
    client = world.model(ModelRole.AUDIT)
    with world.store.read():
        due = _is_due(world)
        new = _unread(world) if due and client else []
        heard_seq = world.store.sources.last_seq() if new or not client else _reviewed_seq(world)
    if not due:
        world.finish(job)
        return
    judge_name, shown, ideas, failure = RulesJudge.name, set[str](), audit.Ideas(), []
    if client and new:
        judge_name = client.endpoint.author
        try:
            ideas, shown = _ask(client, new, world)
        except (ModelUnavailable, ModelPaused):
            raise  # nothing was spent, so the job waits
        except ModelError as error:  # it may have been billed, so do not retry until tomorrow
            failure.append(f"model: {str(error)[:300]}")
            if not isinstance(error, Filtered):
                heard_seq = _reviewed_seq(world)
    with world.finishing(job):
        now = world.now()
        if _day_is_free(now, world):  # the clock or the zone may have changed during the call
            writer = MindWriter(world, judge_name, citable=shown)
            _record_proposals(ideas, writer, world)
            refused = [*failure, *writer.refused]
            apply_limits.apply_review(now, heard_seq, refused, judge_name, world)


def _is_due(world: World) -> bool:
    """Whether to review now. It waits for a lull, to judge one sitting's proposals together."""
    now, submitted_at = world.now(), world.store.growth.submitted.get().at
    by_model = world.endpoint(ModelRole.AUDIT) is not None
    if not (submitted_at or by_model) or not _day_is_free(now, world):
        return False
    if submitted_at and abs(now - submitted_at) < SITTING_GAP:
        return False
    if not by_model:
        return True
    heard = world.store.sources.last_heard()
    if heard and now - heard.recorded_at < SITTING_GAP:
        return False
    if not (submitted_at or (heard and heard.seq > _reviewed_seq(world) and _unread(world))):
        return False
    return snapshot.is_awake(world)


def _day_is_free(now: datetime, world: World) -> bool:
    reviews, zone = world.store.growth.reviews, world.settings.timezone
    reviewed = reviews.held_on(limits.local_day(now, zone))
    return not reviewed and limits.may_review(reviews.last(), now, zone)


def _reviewed_seq(world: World) -> int:
    last = world.store.growth.reviews.last()
    return last.heard_seq if last else 0


def _unread(world: World) -> list[Source]:
    """Returns the sources that no model has reviewed, if there are enough to be worth a call."""
    store, since = world.store, _reviewed_seq(world)
    heard = with_substance(store.sources.arrived_after(since, _MESSAGES, Role.OWNER))
    needed = 1 if store.growth.traits.alive() or any(map(is_complaint, heard)) else _WORTH_READING
    if len(heard) < needed or len(_showable(heard, world)) < needed:
        return []
    said = store.sources.arrived_after(since, _MESSAGES, Role.OWNER, Role.KIN)
    return _showable([*said, *store.sources.arrived_after(since, _RECEIPTS, Role.RECEIPT)], world)


def _showable(sources: Sequence[Source], world: World) -> list[Source]:
    unfiltered = world.store.appraisals.unfiltered(sources)
    kept = (each for each in unfiltered if not each.replaced_by and each.at <= world.now())
    return without_echoes(sorted(kept, key=lambda s: s.at), world.config.persona)


def _ask(client: ModelClient, new: Sequence[Source], world: World) -> tuple[audit.Ideas, set[str]]:
    """Returns the model's proposals and the ids of the sources it was shown."""
    growth = world.store.growth
    with world.store.read():
        left = _showable(rebuild.left_over(world), world)[-_LEFT_OVER:]
        new = list({source.id: source for source in (*left, *new)}.values())
        latest = sorted(growth.traits.alive(), key=lambda each: each.revision)[-_TRAITS:]
        records = [_trait_record(trait, world) for trait in latest]
        revoked = [trait.text for trait in evidence.revoked_traits(world)[-_TRAITS:]]
        affect = growth.over(world.settings.affect)
    ideas = audit.review(client, new, records, revoked, affect, world.settings, world.now())
    return ideas, {source.id for source in (*new, *(s for each in records for s in each.evidence))}


def _trait_record(trait: Trait, world: World) -> audit.TraitRecord:
    growth = world.store.growth
    predictions = [each for each in growth.predictions.of(trait.id) if not each.needs_review]
    tests = [(each, growth.outcomes.of(each.id)) for each in predictions[-_EVIDENCE:]]
    cited = [key for _, outcomes in tests for each in outcomes for key in each.evidence_ids]
    grounds = world.store.sources.current([*trait.evidence_ids, *cited])
    evidence = _showable(grounds, world)[-_EVIDENCE:]
    return audit.TraitRecord(trait, evidence, tests, growth.changes.of(trait.id)[-_EVIDENCE:])


def _record_proposals(ideas: audit.Ideas, writer: MindWriter, world: World) -> None:
    for name, schema, write in _SECTIONS:
        drafts = getattr(ideas, name) or []
        for draft in drafts[: audit.MAX_ITEMS] if isinstance(drafts, list) else [drafts]:
            with writer.section(name):
                item = validate_draft(schema, draft)
                refuse_placeholders(item)
                write(item, writer, world)
