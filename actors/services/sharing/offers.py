"""Carries out a decision to share: one desire at a time, each for one finding."""

from datetime import timedelta

from actors.runtime.world import World
from actors.services.mind import findings, snapshot
from actors.services.mind.writer import MindWriter
from config.dimensions import Dimension
from config.language import Phrase
from config.models import ModelRole
from kind.judge.rules import RulesJudge
from kind.mind import desires
from kind.mind.affect import scores
from kind.mind.desires import Desire, DesireKind, WaitCondition
from kind.mind.explorations import Finding
from kind.mind.history import Cause
from kind.mind.shares import BETWEEN_FINDINGS, WORTH_TELLING_FOR, ShareDecision
from kind.mind.sources import Role, Source, new_source

_STRENGTH = 70
_PAST_THRESHOLD = 15
_TOPIC_CHARS = 200

_TELL = Phrase("说说查到的这件事：{text}", "Tell of this finding: {text}")
_TOLD = Phrase("这个发现已经说过了", "The finding has been told")
_MORE = Phrase("还有没说过的发现", "Another finding is still untold")
_URGE = Phrase("查到了想说的事：{topic}", "There is a finding to tell: {topic}")


def offer_next(
    decision: ShareDecision,
    condition: WaitCondition | None,
    seconds: int | None,
    reason: str,
    world: World,
) -> ShareDecision:
    """Creates a desire for the next untold finding, if any. The caller saves the decision."""
    store, language, now = world.store, world.settings.language, world.now()
    found = store.explorations.findings.of(decision.exploration_id)
    for place, finding in enumerate(found):
        if place < decision.offered or finding.needs_review:
            continue
        if (status := findings.share_status(finding, world)).told:
            continue
        delay = timedelta(seconds=seconds or 0)
        desire = Desire(
            id=store.desires.new_id(),
            kind=DesireKind.CONTACT,
            content=_TELL.say(language, text=finding.text),
            topic=status.question[:_TOPIC_CHARS],
            strength=_STRENGTH,
            completion=_TOLD.say(language),
            created_at=now,
            expires_at=now + delay + WORTH_TELLING_FOR,
            exploration_id=decision.exploration_id,
        )
        if condition:
            desire = desires.wait(desire, condition, seconds, now)
        asked = store.explorations.runs.get(decision.exploration_id).evidence_ids
        own = {each.source_id for each in found}
        evidence = store.sources.current({*asked} - own | {finding.source_id})
        store.desires.save(desire, Cause("create", reason, now, evidence))
        return decision.replace(desire_id=desire.id, offered=place + 1)
    return decision.replace(desire_id=None)


def advance_all(world: World) -> None:
    for decision in world.store.shares.decisions.under_way():
        advance(decision, world)


def advance(decision: ShareDecision, world: World) -> None:
    """Offers the next finding once the last was told. A withdrawal or expiry ends the sharing."""
    store, language = world.store, world.settings.language
    desire = store.desires.find(decision.desire_id or "")
    if desire and desire.state in desires.LIVE and not decision.needs_review:
        _raise_initiative(desire, world)
        return
    finding = finding_for(desire, world) if desire and not decision.needs_review else None
    after = decision.replace(desire_id=None)
    if desire and finding:
        told = findings.share_status(finding, world).told
        if told or _told_another(desire, finding, world):
            turn = decision if told else decision.replace(offered=decision.offered - 1)
            seconds = int(BETWEEN_FINDINGS.total_seconds())
            after = offer_next(turn, "time", seconds, _MORE.say(language), world)
    # The reason and judge stay those of the decision, which this does not change.
    action = "offer" if after.desire_id else "end"
    cause = Cause(action, decision.reason, world.now(), judge=decision.judge)
    store.shares.decisions.save(after, cause)


def finding_for(desire: Desire, world: World) -> Finding | None:
    """Returns the finding that a desire is to share, if it cites exactly one."""
    if desire.exploration_id is None or desire.kind is not DesireKind.CONTACT:
        return None
    found = world.store.explorations.findings.of(desire.exploration_id)
    cited = [each for each in found if each.source_id in desire.evidence_ids]
    return cited[0] if len(cited) == 1 else None


def drop_told(said: Source, message_id: str | None, world: World) -> None:
    """Completes each desire to share a finding that another message has already told."""
    store = world.store
    message = store.outbox.find(message_id or "")
    for decision in store.shares.decisions.under_way():
        desire = store.desires.find(decision.desire_id or "")
        if not desire or desire.state not in desires.LIVE:
            continue
        finding = finding_for(desire, world)
        its_own = message is not None and message.desire_id == desire.id
        if finding and not its_own and findings.share_status(finding, world).told:
            cause = Cause("complete", _TOLD.say(world.settings.language), world.now(), [said])
            store.desires.save(desires.step(desire, "complete"), cause)


def _told_another(desire: Desire, meant: Finding, world: World) -> bool:
    """Whether the drafter told another finding of the result, so that this one is offered again."""
    return any(
        message.desire_id == desire.id
        for each in findings.of_result(meant.exploration_id, world)
        for share in each.shares
        if share.counts and share.mode == "new"
        if (message := world.store.outbox.find(share.message_id or ""))
    )


def _raise_initiative(desire: Desire, world: World) -> None:
    """Without a model, raises initiative past the threshold when a finding can be shared."""
    settings, now = world.settings, world.now()
    if world.endpoint(ModelRole.APPRAISE) or not desire.is_ready(now):
        return
    mind, threshold = snapshot.full_snapshot(world), settings.appraisal.threshold
    sayable = any(each.id == desire.id for each in mind.sayable(settings))
    if not sayable or scores.reaches(mind.score(Dimension.INITIATIVE), threshold):
        return
    event = new_source(world.store.db.new_id("urge"), Role.INTERNAL, "finding_to_tell", now)
    world.store.sources.add(event)
    writer = MindWriter(world, RulesJudge.name)
    evidence = world.store.sources.current(desire.evidence_ids)
    reason = _URGE.say(settings.language, topic=desire.topic)
    cause = writer.cause("move", reason, [*evidence, event])
    writer.score(Dimension.INITIATIVE, min(threshold + _PAST_THRESHOLD, 100), None, cause, [event])
