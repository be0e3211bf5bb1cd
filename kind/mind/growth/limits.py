"""The fixed limits on growth. They are not configurable, and ignore who proposed a change."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from kind.errors import Invalid
from kind.mind.growth import steps
from kind.mind.growth.complaints import is_complaint
from kind.mind.growth.experiences import Experience, alike, distinct, is_lived, is_outside
from kind.mind.growth.records import Change, Lack, Outcome, Parameter, Prediction, Review
from kind.mind.sources import Source

EXPERIENCES = 2
INTERACTIONS = 3
MAX_POINTS = 2
MAX_SHARE = 0.1
_ROUNDING = 1e-8


def local_day(at: datetime, zone: ZoneInfo) -> str:
    return at.astimezone(zone).date().isoformat()


def may_review(last: Review | None, now: datetime, zone: ZoneInfo) -> bool:
    """Whether a new day has begun, both in the last review's time zone and in the current."""
    if last is None:
        return True
    then = ZoneInfo(last.timezone)
    day = local_day(last.at, then)  # not `last.day`, which stays when the clock is set back
    return local_day(now, zone) > max(day, local_day(last.at, zone)) and local_day(now, then) > day


def verify_support(evidence: Sequence[Source]) -> None:
    """Refuses all of it for one complaint: the rest shows only what was complained of."""
    for source in filter(is_complaint, evidence):
        raise Invalid(f"evidence {source.id} is a complaint, which corrects and never supports")


def verify_outcome(
    prediction: Prediction, confirmed: bool, evidence: Sequence[Source], grounds: Sequence[Source]
) -> None:
    """Validates an outcome. `grounds`, the hypothesis's evidence, cannot also be its test."""
    known = [source.text for source in grounds if source.seq <= prediction.after_seq]
    for source in evidence:
        if source.historical:
            raise Invalid(f"evidence {source.id} is imported history, which tests no prediction")
        began = min(source.at, source.recorded_at)
        if source.seq <= prediction.after_seq or began <= prediction.registered_at:
            raise Invalid(f"evidence {source.id} is not later than the prediction")
    if not confirmed:
        if not any(map(is_lived, evidence)):
            raise Invalid("a note, a document or an internal event is no counterexample")
        return
    verify_support(evidence)
    if not (outside := [source for source in evidence if is_outside(source)]):
        raise Invalid("only the owner's words or a receipt can confirm a prediction")
    if all(any(alike(source.text, text) for text in known) for source in outside):
        raise Invalid("that only repeats the evidence that the hypothesis came from")


@dataclass(frozen=True)
class Check:
    """A prediction that was confirmed, and has met no counterexample."""

    outcome: Outcome
    evidence: Sequence[Source]


def count_confirmed(checks: Sequence[Check], talk: Sequence[datetime]) -> int:
    """Counts confirmed checks. One experience counts once, however many it confirms."""
    evidence = [source for check in checks for source in check.evidence]
    return min(len(checks), _interactions(distinct(evidence, talk)))


def trait_lacks(
    experiences: Sequence[Experience], checks: int, refuted: int, cited: Sequence[Source]
) -> tuple[Lack, ...]:
    """Returns the unmet conditions that keep a hypothesis from becoming a trait.

    `cited` is all that was booked in its favour, which in an older home may hold a complaint.
    """
    return _unmet(
        {
            Lack.EXPERIENCES: len(experiences) >= EXPERIENCES,
            Lack.SUPPORT: _interactions(experiences) > 0,
            Lack.UNCONTRADICTED: refuted <= checks and not any(map(is_complaint, cited)),
        }
    )


@dataclass(frozen=True)
class Case:
    """The inputs for judging one proposed change."""

    change: Change
    trait_stands: bool
    evidence: Sequence[Source]
    talk: Sequence[datetime]
    checks: Sequence[Check]
    spent: Sequence[Source]  # on earlier steps of this parameter, or on a revoked trait
    spent_prediction_ids: frozenset[str]
    before: float
    alongside: Sequence[Change]  # the steps of this parameter that the same review has applied


def unspent_check(case: Case) -> Check | None:
    for check in case.checks:
        spent = check.outcome.prediction_id in case.spent_prediction_ids
        if not spent and _interactions(distinct(check.evidence, case.talk, case.spent)):
            return check
    return None


def change_lacks(case: Case) -> tuple[Lack, ...]:
    enough = _interactions(distinct(case.evidence, case.talk)) >= INTERACTIONS
    unspent = _interactions(distinct(case.evidence, case.talk, case.spent)) >= INTERACTIONS
    respent = (enough and not unspent) or (case.checks and not unspent_check(case))
    after = steps.stepped(case.before, case.change)
    return _unmet(
        {
            Lack.SOUND: not case.change.needs_review,
            Lack.TRAIT: case.trait_stands,
            Lack.INTERACTIONS: enough,
            Lack.CHECK: bool(case.checks),
            Lack.UNSPENT: not respent,
            Lack.SMALL_STEP: _is_small(case, after),
            Lack.IN_RANGE: case.change.parameter is Parameter.HALF_LIFE or 0 <= after <= 100,
        }
    )


def _is_small(case: Case, after: float) -> bool:
    """Whether the step is within the limit. One review's steps add up, whatever their signs."""
    moves = [(each.before or 0, each.after or 0) for each in case.alongside]
    moves.append((case.before, after))
    baseline = case.change.parameter is Parameter.BASELINE
    allowed = MAX_POINTS if baseline else MAX_SHARE * moves[0][0]
    return sum(abs(end - start) for start, end in moves) <= allowed + _ROUNDING


def _interactions(experiences: Sequence[Experience]) -> int:
    return sum(any(map(is_outside, experience)) for experience in experiences)


def _unmet(conditions: dict[Lack, bool]) -> tuple[Lack, ...]:
    return tuple(lack for lack, met in conditions.items() if not met)
