"""A desire is something that Kin means to do, with the condition that completes it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from config.language import Phrase
from config.mistakes import Mistake
from config.settings import Settings
from config.values import Score
from kind.errors import Invalid
from kind.mind import anniversaries, requests
from kind.mind.concerns import OPEN, Concern
from kind.mind.text.words import fold
from kind.records import Cited, Entry, Line, Name, Time


class DesireKind(StrEnum):
    CONTACT = "contact"
    EXPLORE = "explore"
    CREATE = "create"


class DesireState(StrEnum):
    WANTED = "wanted"
    IN_PROGRESS = "in_progress"
    WAITING = "waiting"
    COMPLETED = "completed"
    ABANDONED = "abandoned"


DesireAction = Literal["create", "update", "start", "wait", "resume", "complete", "abandon"]
WaitCondition = Literal["time", "new_evidence", "owner_reply"]
ExplorationTarget = Literal["knowledge", "computer"]

WANTED, IN_PROGRESS, WAITING, COMPLETED, ABANDONED = DesireState
LIVE = (WANTED, IN_PROGRESS, WAITING)

# No move leaves completed or abandoned.
MOVES: dict[DesireAction, dict[DesireState, DesireState]] = {
    "update": {state: state for state in LIVE},
    "start": {WANTED: IN_PROGRESS, WAITING: IN_PROGRESS},
    "wait": dict.fromkeys(LIVE, WAITING),
    "resume": {WAITING: WANTED, IN_PROGRESS: WANTED},
    "complete": dict.fromkeys(LIVE, COMPLETED),
    "abandon": dict.fromkeys(LIVE, ABANDONED),
}

DEFAULT_WAIT_SECONDS = 1800
MAX_LIVE = 30  # a judge may make no more


class Desire(Entry):
    kind: DesireKind
    content: str
    topic: str
    strength: float
    completion: str
    state: DesireState = WANTED
    created_at: Time
    expires_at: Time
    concern_ids: tuple[str, ...] = ()
    follow_up: bool = False
    wait_condition: WaitCondition | None = None
    waiting_since: Time | None = None
    retry_at: Time | None = None
    exploration_id: str | None = None
    exploration_target: ExplorationTarget | None = None

    def is_ready(self, now: datetime) -> bool:
        return self.state is WANTED and now < self.expires_at and not self.needs_review


_REQUIRED = ("content", "topic", "kind", "strength", "expires_at", "completion")
_EDITABLE = (*_REQUIRED, "concern_ids", "exploration_id", "exploration_target")


class DesireMove(Cited):
    action: DesireAction
    desire_id: Name | None = None
    content: Line | None = None
    topic: Name | None = None
    kind: DesireKind | None = None
    strength: Score | None = None
    expires_at: Time | None = None
    completion: Line | None = None
    concern_ids: Annotated[tuple[Name, ...], Field(max_length=20)] | None = None
    exploration_id: Name | None = None
    exploration_target: ExplorationTarget | None = None
    wait_condition: WaitCondition | None = None
    retry_after_seconds: Annotated[int, Field(ge=1, le=366 * 86_400)] | None = None
    not_before: Time | None = Field(None, description="It waits until this time.")

    @model_validator(mode="after")
    def _check_required_fields(self) -> Self:
        needed = _REQUIRED if self.action == "create" else ("desire_id",)
        if missing := [name for name in needed if getattr(self, name) is None]:
            raise Mistake(
                f"{self.action} needs {', '.join(missing)}",
                zh=f"{self.action} 还需要 {'、'.join(missing)}",
            )
        return self


def create(desire_id: str, move: DesireMove, now: datetime) -> Desire:
    desire = Desire(id=desire_id, created_at=now, **_edits(move, now))
    if move.wait_condition or move.retry_after_seconds:
        desire = wait(desire, move.wait_condition, move.retry_after_seconds, now)
    return _deferred(desire, move.not_before, now)


def apply(desire: Desire, move: DesireMove, now: datetime) -> Desire:
    if move.action in ("start", "resume") and (move.expires_at or desire.expires_at) <= now:
        raise Invalid(f"cannot {move.action} a desire that has expired", zh="这个念头已经过期了")
    edited = desire.replace(**_edits(move, now))
    if move.action == "wait":
        edited = wait(edited, move.wait_condition, move.retry_after_seconds, now)
    return _deferred(step(edited, move.action), move.not_before, now)


def _deferred(desire: Desire, until: datetime | None, now: datetime) -> Desire:
    if until is None or until <= now:
        return desire
    if until >= desire.expires_at:
        raise Invalid("not_before must come before expires_at", zh="not_before 必须早于 expires_at")
    return wait(desire, "time", None, now).replace(retry_at=until)


def step(desire: Desire, action: DesireAction) -> Desire:
    state = MOVES[action].get(desire.state)
    if state is None:
        raise Invalid(
            f"cannot {action} a desire that is {desire.state}", zh="这个念头现在的状态不允许这样做"
        )
    if state is WAITING:
        return desire.replace(state=state)
    return desire.replace(state=state, wait_condition=None, waiting_since=None, retry_at=None)


def wait(
    desire: Desire, condition: WaitCondition | None, seconds: int | None, now: datetime
) -> Desire:
    condition = condition or "time"
    if condition == "time":
        seconds = seconds or DEFAULT_WAIT_SECONDS
    retry_at = now + timedelta(seconds=seconds) if seconds else None
    return step(desire, "wait").replace(
        wait_condition=condition, waiting_since=now, retry_at=retry_at
    )


def wait_is_over(desire: Desire, now: datetime) -> bool:
    return desire.retry_at is not None and desire.retry_at <= now


def is_answered(desire: Desire, heard_at: datetime, source_ids: set[str]) -> bool:
    """Whether the owner's messages end a wait. They are both a reply and new evidence."""
    if desire.waiting_since is None or desire.wait_condition == "time":
        return False
    return desire.waiting_since <= heard_at and not source_ids.issubset(desire.evidence_ids)


def duplicate(desire: Desire, live: Iterable[Desire], now: datetime) -> Desire | None:
    """Returns the live desire that this one repeats. A finished one is never a duplicate."""
    for other in live:
        asks_already = other.follow_up and not set(other.concern_ids).isdisjoint(desire.concern_ids)
        same = asks_already or fold(other.content) == fold(desire.content)
        if same and other.kind is desire.kind and other.state in LIVE and now < other.expires_at:
            return other
    return None


def merge(kept: Desire, repeat: Desire) -> Desire:
    return kept.replace(
        strength=max(kept.strength, repeat.strength),
        expires_at=max(kept.expires_at, repeat.expires_at),
        concern_ids=tuple(dict.fromkeys(kept.concern_ids + repeat.concern_ids)),
    )


_ASK = Phrase("问问后来怎么样：{content}", "Ask how it went: {content}")
_MARK = Phrase(
    "今天就是这个日子，说句合适的话：{content}", "Today is the day, so say what suits it: {content}"
)
_ASK_FOR = {
    requests.PROPOSED: Phrase(
        "问问对方愿不愿意：{content}", "Ask whether they would like to: {content}"
    ),
    requests.ACCEPTED: Phrase(
        "对方答应过，轻轻问一次，不催：{content}", "They agreed, so ask once, lightly: {content}"
    ),
    requests.WAITING: Phrase(
        "对方说晚点，轻轻再提一次，不催：{content}",
        "They said later, so bring it up once, gently: {content}",
    ),
}
_ASKED = Phrase("问过一次", "Asked once")


def follow_up(desire_id: str, concern: Concern, settings: Settings, now: datetime) -> Desire | None:
    """Returns the follow-up desire for a due concern, or None if the time to ask has passed."""
    lasts = timedelta(hours=settings.concerns.follow_up_hours)
    expires_at = (concern.due_at or now) + (anniversaries.REST_OF_DAY if concern.yearly else lasts)
    if expires_at <= now:
        return None
    content = (_MARK if concern.yearly else _ASK).say(settings.language, content=concern.content)
    if request := concern.owner_request:
        content = _ASK_FOR[request.status].say(settings.language, content=request.action)
    return Desire(
        id=desire_id,
        kind=DesireKind.CONTACT,
        content=content,
        topic=concern.topic,
        strength=max(concern.intensity, 60),
        completion=_ASKED.say(settings.language),
        created_at=now,
        expires_at=expires_at,
        concern_ids=(concern.id,),
        follow_up=True,
    )


def is_moot(desire: Desire, concern: Concern, now: datetime) -> bool:
    """Whether a follow-up is obsolete, because its concern is settled or postponed."""
    postponed = concern.due_at is not None and concern.due_at > now
    settled = concern.state not in OPEN
    return desire.follow_up and concern.id in desire.concern_ids and (settled or postponed)


def asks_for(desire: Desire, concern: Concern) -> bool:
    return desire.kind is DesireKind.CONTACT and concern.id in desire.concern_ids


def _edits(move: DesireMove, now: datetime) -> dict[str, object]:
    if move.expires_at and move.expires_at <= now:
        raise Invalid("expires_at has already passed", zh="过期时间已经过去了")
    return move.non_null(*_EDITABLE)
