"""Appraises by cue tables, and lets the threshold decide whether to speak."""

from collections.abc import Sequence

from config.dimensions import Dimension
from kind.judge.interface import Draft, Proposed, Situation
from kind.judge.rules import drafts, feelings, requests, tables
from kind.judge.rules.concern_tracker import ConcernTracker
from kind.judge.rules.matching import Passage
from kind.mind.affect import scores
from kind.mind.concerns import ConcernMove
from kind.mind.contact import gate
from kind.mind.desires import Desire, DesireKind
from kind.mind.history import RULES
from kind.mind.proposal import Decision, DriveMove, MeaningMove, Proposal, ScoreMove, Trigger
from kind.mind.sources import Role
from kind.records import Basis

_PAST_THRESHOLD = 15
# From 20 below the threshold toward 7 above it, halving hourly, takes two hours to cross.
_BELOW_THRESHOLD, _ABOVE_THRESHOLD = 20, 7
_CONFIDENCE = 0.6
_MAX_CITED = 100


class RulesJudge:
    name = RULES

    def appraise(self, situation: Situation, occasion: Trigger) -> Proposed:
        if occasion is Trigger.MESSAGE_SENT:
            return Proposed(proposal=_after_sending(situation))
        understanding, scores, concerns = None, list[ScoreMove](), list[ConcernMove]()
        if occasion is Trigger.EXPERIENCE:
            understanding, scores, concerns = _experience(situation)
        # Nothing is left to ask about an event that these very messages settle or put off.
        settled = {
            m.concern_id
            for m in concerns
            if m.action == "resolve" or m.due_at or m.put_off or m.answer
        }
        desires = [each for each in situation.mind.desires if settled.isdisjoint(each.concern_ids)]
        urge = _urge(situation, desires)
        initiative = urge.value if urge else situation.mind.score(Dimension.INITIATIVE)
        proposal = Proposal(
            understanding=understanding,
            scores=(*scores, urge) if urge else tuple(scores),
            concerns=tuple(concerns),
            decision=_decide(situation, desires, initiative),
        )
        return Proposed(proposal=proposal)

    def draft(self, situation: Situation, desire: Desire, repeated: str | None) -> Draft:
        if finding := drafts.of_result(situation, desire):
            return finding
        if repeated is not None:
            reason = tables.say("no_other_words", situation.settings.language)
            return Draft(action="withdraw", reason=reason)
        return Draft(action="send", bubbles=drafts.bubbles(situation, desire), gist=desire.content)


def _experience(
    situation: Situation,
) -> tuple[MeaningMove | None, list[ScoreMove], list[ConcernMove]]:
    mind, language = situation.mind, situation.settings.language
    tracker = ConcernTracker(situation)
    felt: list[feelings.Felt] = []
    for source in situation.subject:
        if source.role is Role.OWNER:
            passage = Passage(source.text)
            felt += feelings.read(passage, source.id, mind.contact.danger)
            tracker.read(source, passage)
    concerns = [*tracker.moves, *requests.answers(situation)]
    meanings = [move.reason for move in concerns if move.kind != "distress"]
    meanings += [feelings.explain(felt, language)] if felt else []
    if not meanings:
        return None, [], []
    cited = [*feelings.cited(felt), *(each for move in concerns for each in move.evidence_ids)]
    understanding = MeaningMove(
        meaning=tables.say("and", language).join(meanings),
        confidence=_CONFIDENCE,
        basis=Basis.EXPLICIT,
        topic=next((move.topic for move in concerns if move.topic), None),
        evidence_ids=_distinct(cited),
    )
    return understanding, feelings.moves(felt, mind, language), concerns


def _urge(situation: Situation, desires: Sequence[Desire]) -> ScoreMove | None:
    """Returns a move that lifts initiative past the threshold when a concern has fallen due."""
    mind, settings = situation.mind, situation.settings
    threshold = settings.appraisal.threshold
    due = [each for each in desires if each.follow_up and each.is_ready(situation.now)]
    if not due or scores.reaches(mind.score(Dimension.INITIATIVE), threshold):
        return None
    causes = [each for each in mind.concerns if each.id in due[0].concern_ids]
    cited = [source.id for source in situation.subject]
    cited += [source_id for each in causes for source_id in each.evidence_ids]
    return ScoreMove(
        dimension=Dimension.INITIATIVE,
        value=min(threshold + _PAST_THRESHOLD, 100),
        evidence_ids=_distinct(cited),
        reason=tables.say("due", settings.language, topic=due[0].topic),
    )


def _after_sending(situation: Situation) -> Proposal:
    settings = situation.settings
    threshold = settings.appraisal.threshold
    value = target = settings.affect.baseline(Dimension.INITIATIVE)
    more = _wanted(situation.mind.desires, situation)
    if more:
        value = max(threshold - _BELOW_THRESHOLD, 0)
        target = min(threshold + _ABOVE_THRESHOLD, 100)
    reason = tables.say("more_to_say" if more else "said", settings.language)
    cited = _distinct([source.id for source in situation.subject])
    fall = ScoreMove(dimension=Dimension.INITIATIVE, value=value, evidence_ids=cited, reason=reason)
    drive = DriveMove(
        dimension=Dimension.INITIATIVE,
        target=target,
        half_life_minutes=60,
        evidence_ids=cited,
        reason=reason,
    )
    return Proposal(
        scores=(fall,), drives=(drive,), decision=Decision(action="wait", reason=reason)
    )


def _decide(situation: Situation, desires: Sequence[Desire], initiative: float) -> Decision:
    mind, settings = situation.mind, situation.settings
    threshold, language = settings.appraisal.threshold, settings.language
    figures = {"score": int(initiative + 0.5), "threshold": f"{threshold:g}"}
    wanted = _wanted(desires, situation)
    if not wanted:
        return Decision(action="wait", reason=tables.say("nothing_to_say", language))
    if not scores.reaches(initiative, threshold):
        return Decision(action="wait", reason=tables.say("below", language, **figures))
    if first := next((each for each in mind.sayable(settings) if each in wanted), None):
        reason = tables.say("speak", language, topic=first.topic, **figures)
        return Decision(action="speak", reason=reason, desire_id=first.id)
    holds = [
        *gate.blocks(mind.contact, settings),
        gate.block_on(wanted[0], mind.concerns, mind.contact, settings),
    ]
    held = next(each for each in holds if each)
    return Decision(action="wait", reason=gate.REASONS[held.hold].say(language))


def _wanted(desires: Sequence[Desire], situation: Situation) -> list[Desire]:
    ready = (each for each in desires if each.is_ready(situation.now))
    return [each for each in ready if each.kind is DesireKind.CONTACT]


def _distinct(source_ids: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(source_ids))[:_MAX_CITED]
