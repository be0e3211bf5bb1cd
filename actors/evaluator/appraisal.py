"""Runs an appraisal: the judge proposes in one job, and the rules commit in the next."""

from collections.abc import Sequence

from actors.evaluator import follow_ups
from actors.runtime.payloads import Appraise, CommitAppraisal, Compose, Look, Tick
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.mind.situation import build_situation
from actors.services.mind.writer import MindWriter
from actors.services.outbox import host_offers
from actors.services.outbox.routing import route
from actors.services.runs import scheduling
from config.dimensions import Dimension
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Conflict, Invalid, NotFound
from kind.jobs import Job
from kind.judge.errors import Filtered
from kind.judge.rules import RulesJudge
from kind.mind import attention, desires, explorations, proposal
from kind.mind.affect import scores
from kind.mind.contact import gate
from kind.mind.desires import Desire
from kind.mind.proposal import Appraisal, Decision, Proposal, Trigger
from kind.mind.sources import Role, Source, has_owner, new_source

MAX_CONFLICTS = 2
_RECENT_IN_A_LOOK = 8
_IDLE = (Trigger.QUIET_LOOK, Trigger.FREE_TO_WRITE)

_HEARD = Phrase("对方说话了", "The owner has written")


def appraise(payload: Appraise, job: Job, world: World) -> None:
    if not world.store.sources.by_ids(payload.source_ids):
        raise NotFound("none of its sources can be read")
    if subject := world.store.sources.current(payload.source_ids):
        _ask_judge(payload, subject, Trigger.EXPERIENCE, job, world)
    else:
        world.finish(job)


def look(payload: Look, job: Job, world: World) -> None:
    settings, now, stored = world.settings, world.now(), world.store.singletons.attention
    mind, costs = snapshot.core_snapshot(world), world.endpoint(ModelRole.APPRAISE) is not None
    pointless = costs and attention.is_pointless(payload.occasion, stored.get(), mind, settings)
    if pointless or gate.resting(mind.contact, settings):
        with world.finishing(job):  # a quiet look takes its place, once something could come of it
            stored.set(stored.get().replace(next_look_at=now))
        return
    event = new_source(world.store.db.new_id("look"), Role.INTERNAL, payload.occasion, now)
    _ask_judge(payload, [event], payload.occasion, job, world)


def _ask_judge(
    asked: Appraise | Look, subject: list[Source], trigger: Trigger, job: Job, world: World
) -> None:
    judge = world.judge(ModelRole.APPRAISE)
    by_rules = judge.name == RulesJudge.name
    brief = isinstance(asked, Look) and not by_rules
    recent = world.store.sources.conversation(world.now(), _RECENT_IN_A_LOOK) if brief else None
    situation = build_situation(world, subject, recent, recalling=not by_rules)  # rules need none
    try:
        proposed = judge.appraise(situation, trigger)
    except Filtered as error:
        with world.finishing(job):
            _skip(subject, trigger, MindWriter(world, judge.name), str(error), world)
        return
    overlooked = () if by_rules else follow_ups.overlooked(situation, proposed.proposal)
    with world.finishing(job):
        if isinstance(asked, Look):
            world.store.sources.add(subject[0])
        world.enqueue(
            CommitAppraisal(
                asked=asked,
                proposed=proposed,
                judge=judge.name,
                read_revision=situation.mind.revision,
                subject_ids=tuple(source.id for source in subject),
                citable_ids=frozenset(situation.citable),
                sayable_ids=frozenset(each.id for each in situation.mind.sayable(world.settings)),
                overlooked=overlooked,
            )
        )


def _skip(
    subject: list[Source], trigger: Trigger, writer: MindWriter, why: str, world: World
) -> None:
    """Skips a source that the provider filters. A burst is split, so the rest is appraised."""
    if len(subject) > 1:
        for source in subject:
            world.enqueue(Appraise(source_ids=(source.id,)))
        return
    ledger = world.store.appraisals
    entry = Appraisal(id=ledger.new_id(), at=world.now(), occasion=trigger, decision="skipped")
    evidence = subject if trigger is Trigger.EXPERIENCE else ()
    ledger.save(entry, writer.cause(ledger.SKIP, why, evidence))


def commit(payload: CommitAppraisal, job: Job, world: World) -> None:
    try:
        with world.finishing(job):
            _commit(payload, world)
    except Conflict:
        with world.finishing(job):
            world.enqueue(payload.asked.replace(conflicts=payload.asked.conflicts + 1))


def _commit(payload: CommitAppraisal, world: World) -> None:
    store, proposed = world.store, payload.proposed.proposal
    writer = MindWriter(
        world, payload.judge, read_revision=payload.read_revision, citable=payload.citable_ids
    )
    writer.refused += payload.proposed.malformed
    subject = store.sources.named(payload.subject_ids)
    # After repeated conflicts, refuse only the conflicting section, not the whole appraisal.
    refusable = (Conflict,) if payload.asked.conflicts >= MAX_CONFLICTS else ()

    moved = _move_scores(proposed, subject, writer, refusable, world)
    if meaning := proposed.understanding:
        with writer.section("understanding"):
            writer.understanding(meaning, writer.evidence(meaning.evidence_ids))
    for signal in proposed.signals:
        with writer.section("signal"):
            writer.signal(signal)
    for concern in proposed.concerns:
        with writer.section("concern", *refusable):
            writer.concern(concern)
    for concern in payload.overlooked:
        with writer.section("concern", *refusable):
            MindWriter(world, RulesJudge.name, read_revision=payload.read_revision).concern(concern)
    made = []
    for desire in proposed.desires:
        with writer.section("desire", *refusable):
            if desire.action == "start":
                raise Invalid("a desire is started by the decision to speak or explore")
            if desire.action == "create" and len(store.desires.live()) >= desires.MAX_LIVE:
                raise Invalid(f"{desires.MAX_LIVE} are live already, so abandon some first")
            made.append(writer.desire(desire).id)
    if advice := proposed.new_segment:
        with writer.section("new_segment"):
            writer.segment(advice)
    for name, stance in proposed.non_null("expression_intent", "current_choice").items():
        with writer.section(name, *refusable):
            writer.stance(stance)
    _end_waits(subject, payload.read_revision, writer, world)

    trigger = payload.asked.occasion if isinstance(payload.asked, Look) else Trigger.EXPERIENCE
    decision = proposed.decision
    if decision.action != "speak" and trigger in _IDLE:
        decision = follow_ups.overdue(payload.sayable_ids, world) or decision
    done = decision.replace(action="wait")
    chosen = store.desires.find(decision.desire_id or "")
    with writer.section("decision"):
        if decision.action == "speak":
            if trigger is Trigger.MESSAGE_SENT:
                raise Invalid("one message may not set off the next")
            _approve(_chosen(decision, made, world), decision, writer, world)
        elif decision.action == "explore":
            if any(map(explorations.is_finding, subject)):
                raise Invalid("one exploration may not set off the next")
            chosen = scheduling.chosen(decision, made, world)
            scheduling.approve(chosen, world)
        done = decision
    appraisal = Appraisal(
        id=store.appraisals.new_id(),
        at=world.now(),
        occasion=trigger,
        decision=done.action,
        refused=tuple(writer.refused),
    )
    # A refused decision's reason is unsupported, so the refusal is stored instead.
    reason = decision.reason if done == decision else writer.refused[-1]
    # The reason mentions the desire, so it cites the same evidence and is forgotten with it.
    grounds = [*subject, *store.sources.named(chosen.evidence_ids if chosen else ())]
    store.appraisals.save(appraisal, writer.cause("appraise", reason, grounds))
    _update_attention(payload, moved, made, world)


def _move_scores(
    proposed: Proposal,
    subject: Sequence[Source],
    writer: MindWriter,
    refusable: tuple[type[Exception], ...],
    world: World,
) -> set[Dimension]:
    events = [source for source in subject if source.role is Role.INTERNAL]
    moved = set()
    for move in proposal.score_moves(proposed):
        with writer.section(move.dimension, *refusable):
            value = move.value
            if events:
                present = snapshot.curves(world)[move.dimension].value(world.now())
                value = scores.in_absence(move.dimension, value, present)
            evidence = [*writer.evidence(move.evidence_ids), *events]
            fresh = [source for source in subject if source in evidence]
            if not fresh:
                raise Invalid("it cites nothing new")
            cause = writer.cause("move", move.reason, evidence)
            writer.score(move.dimension, value, move.motivation, cause, fresh)
            moved.add(move.dimension)
    return moved


def _end_waits(
    subject: Sequence[Source], read_revision: int, writer: MindWriter, world: World
) -> None:
    if not has_owner(subject):
        return
    cause = writer.cause("resume", _HEARD.say(world.settings.language), ())
    heard_at = max(source.recorded_at for source in subject)
    cited = {source.id for source in subject}
    for desire in world.store.desires.live():
        if desire.revision <= read_revision and desires.is_answered(desire, heard_at, cited):
            world.store.desires.save(desires.step(desire, "resume"), cause)


def _chosen(decision: Decision, made: Sequence[str], world: World) -> Desire:
    mind = snapshot.full_snapshot(world)
    if blocks := gate.blocks(mind.contact, world.settings):
        raise Invalid(f"the gate is shut: {', '.join(each.hold for each in blocks)}")
    sayable = {desire.id: desire for desire in mind.sayable(world.settings)}
    for desire_id in [decision.desire_id] if decision.desire_id else [*made, *sayable]:
        if desire_id in sayable:
            return sayable[desire_id]
    raise Invalid("it names no desire that is ready to be said")


def _approve(desire: Desire, decision: Decision, writer: MindWriter, world: World) -> None:
    cause = writer.cause("start", decision.reason, ())
    world.store.desires.save(desires.step(desire, "start"), cause)
    heard_seq = snapshot.contact_state(world).heard_seq
    if route(world) == "host":
        host_offers.offer(desire, heard_seq, world)
    else:
        world.enqueue(Compose(desire_id=desire.id, heard_seq=heard_seq))


def _update_attention(
    payload: CommitAppraisal, moved: set[Dimension], made: Sequence[str], world: World
) -> None:
    """Records what the judge has just seen, so that it triggers no further appraisal."""
    settings, stored = world.settings, world.store.singletons.attention
    mind = snapshot.core_snapshot(world)
    shown_ids = {*payload.sayable_ids, *made}
    seen = attention.after_appraisal(stored.get(), mind, moved, shown_ids, settings)
    minutes = payload.proposed.proposal.look_again_minutes
    looks = payload.judge != RulesJudge.name  # with no new evidence, rules would find nothing new
    next_look_at = proposal.next_look(minutes, settings, world.now()) if looks else None
    runnable_ids = scheduling.seen_runnable(made, world)
    quiet = isinstance(payload.asked, Look) and payload.asked.occasion is Trigger.QUIET_LOOK
    unhurried = next_look_at == proposal.next_look(None, settings, world.now())
    if next_look_at and quiet and unhurried and not (shown_ids or runnable_ids):
        # The next would be shown just the same, but for the time.
        next_look_at = max(next_look_at, attention.next_part_of_day(world.now(), settings))
    stored.set(seen.replace(next_look_at=next_look_at, runnable_ids=runnable_ids))
    if {desire.id for desire in mind.sayable(settings)} - seen.sayable_ids:
        world.enqueue(Tick())
