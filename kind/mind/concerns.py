"""Concerns: things that still matter to Kin. Time weakens them, but never resolves them."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from config.mistakes import Mistake
from config.settings import Concerns
from config.values import Score
from kind.errors import Invalid
from kind.mind import anniversaries, requests
from kind.mind.affect.scores import fade
from kind.mind.anniversaries import Yearly
from kind.mind.requests import OwnerRequest, RequestStatus
from kind.mind.text import speech
from kind.records import Basis, Cited, Confidence, Entry, Line, Name, Time


class ConcernKind(StrEnum):
    CARE = "care"
    ANTICIPATION = "anticipation"
    CURIOSITY = "curiosity"
    DISTRESS = "distress"
    SHARED_PLAN = "shared_plan"


class ConcernState(StrEnum):
    ACTIVE = "active"
    EASING = "easing"
    RESOLVED = "resolved"
    ARCHIVED = "archived"


ConcernAction = Literal["create", "update", "ease", "resolve", "reopen", "archive"]

ACTIVE, EASING, RESOLVED, ARCHIVED = ConcernState
OPEN = (ACTIVE, EASING)

MOVES: dict[ConcernAction, dict[ConcernState, ConcernState]] = {
    "update": {ACTIVE: ACTIVE, EASING: EASING},
    "ease": {ACTIVE: EASING, EASING: EASING},
    "resolve": {ACTIVE: RESOLVED, EASING: RESOLVED},
    "archive": {ACTIVE: ARCHIVED, EASING: ARCHIVED, RESOLVED: ARCHIVED},
    "reopen": {EASING: ACTIVE, RESOLVED: ACTIVE, ARCHIVED: ACTIVE},
}

# The state in which an answer leaves a request's concern. Other answers leave it active.
_ENDED_BY = {requests.DECLINED: ARCHIVED, requests.COMPLETED: RESOLVED}
_ANNIVERSARY_INTENSITY = 40
_SAME_ROUND = timedelta(days=2)


class Concern(Entry):
    key: str
    kind: ConcernKind
    content: str
    topic: str
    intensity: float
    basis: Basis
    confidence: float
    state: ConcernState = ACTIVE
    created_at: Time
    felt_at: Time
    due_at: Time | None = None
    fell_due: bool = False
    yearly: Yearly | None = None
    reopened: int = 0
    owner_request: OwnerRequest | None = None

    def intensity_at(self, now: datetime, settings: Concerns) -> float:
        fading = now - self.felt_at - timedelta(hours=settings.hold_hours)
        return fade(self.intensity, 0, fading, settings.half_life_hours)

    @property
    def request_status(self) -> RequestStatus | None:
        return self.owner_request.status if self.owner_request else None

    def is_due(self, now: datetime) -> bool:
        waiting = self.state in OPEN and not self.fell_due and not self.needs_review
        return waiting and self.due_at is not None and self.due_at <= now


_REQUIRED = ("key", "kind", "content", "topic", "intensity", "basis", "confidence")
_EDITABLE = (*_REQUIRED[1:], "due_at", "yearly")


class ConcernMove(Cited):
    action: ConcernAction
    concern_id: Name | None = None
    key: Name | None = None
    kind: ConcernKind | None = None
    content: Line | None = None
    topic: Name | None = None
    intensity: Score | None = None
    basis: Basis | None = None
    confidence: Confidence | None = None
    due_at: Time | None = None
    yearly: Yearly | None = Field(
        None,
        description="For a birthday or anniversary, in place of due_at: 03-05, or lunar 08-15.",
    )
    put_off: bool | None = Field(
        None, description="The event has lost its date, and waits for one."
    )
    owner_request: OwnerRequest | None = None
    answer: RequestStatus | None = Field(
        None, description="The owner's answer to a request. Short for `owner_request.status`."
    )

    @model_validator(mode="after")
    def _check_required_fields(self) -> Self:
        needed = _REQUIRED if self.action == "create" else ("concern_id",)
        if missing := [name for name in needed if getattr(self, name) is None]:
            raise Mistake(
                f"{self.action} needs {', '.join(missing)}",
                zh=f"{self.action} 还需要 {'、'.join(missing)}",
            )
        return self


def anniversary(topic: str, content: str, yearly: str, source_id: str, reason: str) -> ConcernMove:
    """Returns the move for a yearly date that the owner states. Saying it again corrects it."""
    return ConcernMove(
        action="create",
        key=f"yearly:{topic}",
        kind=ConcernKind.ANTICIPATION,
        topic=topic,
        content=content,
        intensity=_ANNIVERSARY_INTENSITY,
        basis=Basis.EXPLICIT,
        confidence=0.9,
        yearly=yearly,
        reason=reason,
        evidence_ids=(source_id,),
    )


def same_anniversary(move: ConcernMove, known: Iterable[Concern]) -> Concern | None:
    """Returns the yearly concern that a move states again, months later and under another key."""
    for each in known:
        alike = each.topic == move.topic or speech.repeats(each.content, move.content or "")
        if each.yearly == move.yearly and alike:
            return each
    return None


def dated(concern: Concern, before: Concern | None, zone: ZoneInfo, now: datetime) -> Concern:
    """Gives a yearly concern its due time after a move. Its date alone decides that."""
    if concern.yearly is None:
        return concern
    if before and before.yearly == concern.yearly:
        return concern.replace(due_at=before.due_at, fell_due=before.fell_due)
    due_at = anniversaries.next_due(concern.yearly, zone, now)
    # Told on the day itself, Kin answers then and there, and does not write again.
    today = due_at.astimezone(zone).date() == now.astimezone(zone).date()
    return concern.replace(due_at=due_at, fell_due=today)


def come_round(concern: Concern, zone: ZoneInfo, now: datetime) -> Concern:
    """Sets a yearly concern for its next day. Resolving ends one year's, archiving all."""
    assert concern.yearly
    due_at = anniversaries.next_due(concern.yearly, zone, now)
    if concern.due_at and abs(due_at - concern.due_at) < _SAME_ROUND:  # at most, a new zone
        return concern.replace(due_at=due_at)
    if concern.due_at and concern.due_at < now < concern.due_at + _SAME_ROUND:
        return concern  # the owner may yet tell how it went
    return concern.replace(due_at=due_at, fell_due=False, state=ACTIVE)


def create(concern_id: str, move: ConcernMove, now: datetime) -> Concern:
    concern = Concern(
        id=concern_id, created_at=now, felt_at=now, **move.non_null("key", *_EDITABLE)
    )
    return _with_request(concern, move, now)


def apply(concern: Concern, move: ConcernMove, settings: Concerns, now: datetime) -> Concern:
    action = move.action
    if action == "create":  # a key names one concern, however often it comes up
        action = "update" if concern.state in OPEN else "reopen"
    if action == "update" and concern.state not in OPEN and _answer(move, concern.request_status):
        action = "reopen"  # a change of heart
    state = MOVES[action].get(concern.state)
    if state is None:
        raise Invalid(
            f"cannot {action} a concern that is {concern.state}",
            zh="这件心事现在的状态不允许这样做",
        )
    changes = move.non_null(*_EDITABLE) | {"state": state}
    if action == "ease":
        changes.setdefault("intensity", concern.intensity_at(now, settings) / 2)
    if action == "reopen":
        changes |= {"reopened": concern.reopened + 1, "felt_at": now}
    if "intensity" in changes:
        changes["felt_at"] = now
    if move.due_at and move.due_at != concern.due_at:
        # A correction to a time that has passed must not be asked about a second time.
        changes["fell_due"] = concern.fell_due and move.due_at <= now
    elif move.put_off and not move.due_at:
        changes |= {"due_at": None, "fell_due": False}
    return _with_request(concern.replace(**changes), move, now)


def needs_answer(before: Concern | None, after: Concern) -> bool:
    """Whether a change needs the owner's answer. Kin may withdraw a request, not settle it."""
    if after.request_status is None:
        return False
    was = (before and before.request_status) or requests.PROPOSED
    resolved = before is not None and before.state in OPEN and after.state is RESOLVED
    return resolved or after.request_status is not was


def _answer(move: ConcernMove, status: RequestStatus | None) -> RequestStatus | None:
    """Returns the move's new answer, if any. "Proposed" is the default, so it undoes none."""
    given = move.answer or (move.owner_request.status if move.owner_request else None)
    return None if given in (status, requests.PROPOSED) else given


def _with_request(concern: Concern, move: ConcernMove, now: datetime) -> Concern:
    """Applies the move's request. A new answer ends the concern or schedules one follow-up."""
    request = move.owner_request or concern.owner_request
    if request is None:
        if move.answer:
            raise Invalid(
                "this concern holds no request to answer", zh="这件心事里没有要回答的请求"
            )
        return concern
    request = request.replace(status=concern.request_status or requests.PROPOSED)
    answer = _answer(move, request.status)
    if answer is None:
        if request.status in _ENDED_BY and concern.state in OPEN:
            raise Invalid(
                f"the request was {request.status}, and is not to be asked again",
                zh="这个请求已经有了结果，不会再问",
            )
        return concern.replace(owner_request=request)
    concern = concern.replace(owner_request=requests.moved(request, answer))
    if answer in _ENDED_BY:
        return concern.replace(state=_ENDED_BY[answer])
    due_at = move.due_at or now + requests.RETURN_AFTER[answer]
    return concern.replace(felt_at=now, due_at=due_at, fell_due=False)
