"""The contact gate: decides whether Kin may write first. No judge can override it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from typing import NamedTuple

from config.language import Phrase
from config.settings import Settings
from kind.mind.affect.signals import Signal, SignalKind
from kind.mind.concerns import OPEN, Concern, ConcernKind
from kind.mind.contact import habits
from kind.mind.contact.habits import Habit, Silence
from kind.mind.desires import IN_PROGRESS, Desire, DesireKind
from kind.records import Record, Time


class BlockReason(StrEnum):
    PAUSED = "paused"
    RESTING = "resting"
    QUIET_HOURS = "quiet_hours"
    OWNER_BUSY = "owner_busy"
    OWNER_ASLEEP = "owner_asleep"
    UNANSWERED = "unanswered"
    DAILY_LIMIT = "daily_limit"
    WORK_LOCK = "work_lock"
    NO_CHANNEL = "no_channel"
    LISTENING = "listening"
    IN_FLIGHT = "in_flight"
    SPACING = "spacing"
    CAUTION = "caution"
    OWNER_WROTE = "owner_wrote"
    DESIRE_ENDED = "desire_ended"
    DESIRE_CHANGED = "desire_changed"
    STALE = "stale"
    BANNED = "banned"


REASONS = {
    BlockReason.PAUSED: Phrase("你暂停了主动联系", "contact is paused"),
    BlockReason.RESTING: Phrase("很久没有你的消息，等你先开口", "resting until you write again"),
    BlockReason.QUIET_HOURS: Phrase("现在是免打扰时段", "it is quiet hours"),
    BlockReason.OWNER_BUSY: Phrase("你说你在忙", "you said that you were busy"),
    BlockReason.OWNER_ASLEEP: Phrase("你说你去睡了", "you said that you were going to sleep"),
    BlockReason.UNANSWERED: Phrase("之前的消息还没有回音", "earlier messages are unanswered"),
    BlockReason.DAILY_LIMIT: Phrase("今天的条数用完了", "today's limit is reached"),
    BlockReason.WORK_LOCK: Phrase("你交代的事还没做完", "a task of yours is still under way"),
    BlockReason.NO_CHANNEL: Phrase("现在没有能发消息的渠道", "no channel can take a message now"),
    BlockReason.LISTENING: Phrase("还在读你刚说的话", "still taking in what you said"),
    BlockReason.IN_FLIGHT: Phrase("有一条消息正在路上", "another message is on its way"),
    BlockReason.SPACING: Phrase("刚发过一条，隔一阵再说", "it is too soon after the last message"),
    BlockReason.CAUTION: Phrase(
        "你现在不好受，别的事先放下", "lighter things wait while you are in distress"
    ),
    BlockReason.OWNER_WROTE: Phrase("起草之后你又说了话", "you have written since it was drafted"),
    BlockReason.DESIRE_ENDED: Phrase("这个念头已经过去了", "the desire behind it no longer stands"),
    BlockReason.DESIRE_CHANGED: Phrase(
        "起草之后想法变了", "the desire has changed since it was drafted"
    ),
    BlockReason.BANNED: Phrase("你说过别提这件事", "you asked for this not to be brought up"),
    BlockReason.STALE: Phrase("草稿放得太久了", "the draft has waited too long"),
}

DRAFT_TTL = timedelta(hours=3)
_GRAVE_INTENSITY = 80  # of a care such as surgery or a funeral, and not an exam
_NEVER = datetime.max.replace(tzinfo=UTC)


class Pause(Record):
    paused: bool = False
    until: Time | None = None

    def is_active(self, now: datetime) -> bool:
        return self.paused and (self.until is None or now < self.until)


class Block(NamedTuple):
    hold: BlockReason
    until: datetime | None = None


class ContactState(Record):
    """All that the gate looks at."""

    now: Time
    pause: Pause = Pause()
    heard_seq: int = 0
    silent_since: Time
    signals: tuple[Signal, ...] = ()
    last_sent_at: Time | None = None
    unanswered: int = 0
    sent_today: int = 0
    locked: bool = False
    reachable: bool = True
    listening: bool = False
    in_flight: bool = False
    habits: tuple[Habit, ...] = ()
    banned_ids: frozenset[str] = frozenset()  # of the concerns and desires on a banned subject
    silence: Silence | None = None  # if that was the answer to the owner's last message

    @property
    def danger(self) -> bool:
        return any(signal.kind is SignalKind.DANGER for signal in self.signals)


def day_start(now: datetime, settings: Settings) -> datetime:
    return datetime.combine(now.astimezone(settings.timezone), time(), settings.timezone)


def quiet_until(now: datetime, settings: Settings) -> datetime | None:
    """Returns when quiet hours end, or None if it is not quiet by the owner's wall clock."""
    hours, local = settings.contact.quiet_hours, now.astimezone(settings.timezone)
    if hours is None or not hours.covers(local.time()):
        return None
    day = local.date() + timedelta(days=local.time() >= hours.end)
    return datetime.combine(day, hours.end, settings.timezone)


def resting(c: ContactState, settings: Settings) -> bool:
    return c.now - c.silent_since >= timedelta(days=settings.contact.rest_after_days)


def blocks(c: ContactState, settings: Settings) -> list[Block]:
    """Returns every reason not to start a message now. With none, the gate is open.

    The work lock is not among them, since a check-in passes it: see `block_on`.
    """
    busy = {
        BlockReason.NO_CHANNEL: not c.reachable,
        BlockReason.LISTENING: c.listening,
        BlockReason.IN_FLIGHT: c.in_flight,
    }
    return [*_owner_blocks(c, settings), *(Block(reason) for reason, on in busy.items() if on)]


def block_on(
    desire: Desire, concerns: Sequence[Concern], c: ContactState, settings: Settings
) -> Block | None:
    """Returns why this particular desire must wait even if the gate is open, or None."""
    about = [each for each in concerns if each.id in desire.concern_ids]
    if not c.banned_ids.isdisjoint((desire.id, *desire.concern_ids)):
        return Block(BlockReason.BANNED)
    if desire.follow_up and about and not any(each.state in OPEN for each in about):
        return Block(BlockReason.DESIRE_ENDED)
    if not _is_check_in(desire, concerns, c):
        if c.danger:
            return Block(BlockReason.CAUTION)
        if c.locked and not any(map(_is_grave, about)):
            return Block(BlockReason.WORK_LOCK)
    # Something new may follow at once, but a backlog is let out slowly: no morning burst.
    if c.last_sent_at and (desire.follow_up or desire.created_at < c.last_sent_at):
        gap = timedelta(minutes=settings.contact.spacing_minutes)
        if desire.follow_up:  # spacing may delay it, but never past its day
            gap = min(gap, (desire.expires_at - c.last_sent_at) / 2)
        if c.now < (until := c.last_sent_at + gap):
            return Block(BlockReason.SPACING, until)
    return None


def sayable(
    desires: Iterable[Desire], concerns: Sequence[Concern], c: ContactState, settings: Settings
) -> list[Desire]:
    """Returns the desires that could become a message now, the most pressing first."""
    if blocks(c, settings):
        return []
    ready = [
        desire
        for desire in desires
        if desire.kind is DesireKind.CONTACT
        and desire.is_ready(c.now)
        and not block_on(desire, concerns, c, settings)
    ]
    # Follow-ups go in the order in which they would expire, so that each has its turn.
    return sorted(
        ready,
        key=lambda each: (
            each.expires_at if each.follow_up else _NEVER,
            -each.strength,
            each.expires_at,
        ),
    )


def recheck(
    desire: Desire,
    concerns: Sequence[Concern],
    heard_seq: int,
    c: ContactState,
    settings: Settings,
) -> BlockReason | None:
    """Returns why a message in progress must stop. `heard_seq` is the last its draft saw.

    It must stop nothing that `sayable` would offer again, or the two would loop.
    """
    if desire.state is not IN_PROGRESS or desire.expires_at <= c.now or desire.needs_review:
        return BlockReason.DESIRE_ENDED
    if c.heard_seq != heard_seq:
        return BlockReason.OWNER_WROTE
    block = next(_owner_blocks(c, settings), None) or block_on(desire, concerns, c, settings)
    return block.hold if block else None


def _is_check_in(desire: Desire, concerns: Sequence[Concern], c: ContactState) -> bool:
    """Whether a desire is to ask after an owner in distress.

    A judge may forget to name the concern, so it is enough to rest on the same words. A follow-up
    always names its own.
    """
    distress = [each for each in concerns if each.kind is ConcernKind.DISTRESS]
    if any(each.id in desire.concern_ids for each in distress):
        return True
    alarms = [
        *(each.evidence_ids for each in distress if each.state in OPEN),
        *(each.evidence_ids for each in c.signals if each.kind is SignalKind.DANGER),
    ]
    return not desire.follow_up and any(key in ids for ids in alarms for key in desire.evidence_ids)


def _is_grave(concern: Concern) -> bool:
    return concern.kind is ConcernKind.CARE and concern.intensity >= _GRAVE_INTENSITY


def _owner_blocks(c: ContactState, settings: Settings) -> Iterator[Block]:
    settings = habits.apply_to(settings, c.habits)
    contact = settings.contact
    if c.pause.is_active(c.now):
        yield Block(BlockReason.PAUSED, c.pause.until)
    if resting(c, settings):
        yield Block(BlockReason.RESTING)
    if until := quiet_until(c.now, settings):
        yield Block(BlockReason.QUIET_HOURS, until)
    away = {SignalKind.BUSY: BlockReason.OWNER_BUSY, SignalKind.ASLEEP: BlockReason.OWNER_ASLEEP}
    yield from (Block(away[each.kind], each.until) for each in c.signals if each.kind in away)
    if c.unanswered and not contact.while_unanswered:
        yield Block(BlockReason.UNANSWERED)
    elif c.last_sent_at and (beyond := c.unanswered - contact.hint_after_unanswered) >= 0:
        until = c.last_sent_at + timedelta(hours=contact.hint_wait_hours * 2 ** min(beyond, 9))
        if c.now < until:
            yield Block(BlockReason.UNANSWERED, until)
    if contact.daily_limit is not None and c.sent_today >= contact.daily_limit:
        yield Block(BlockReason.DAILY_LIMIT, day_start(c.now, settings) + timedelta(days=1))
