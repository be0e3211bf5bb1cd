"""Sets, moves and cancels reminders, and reports missed ones. The sender fires them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from actors.runtime.world import World
from actors.services.outbox import routing
from actors.services.outbox.messages import clear_notice, enqueue_message
from config.language import Language, Phrase
from kind.errors import Invalid
from kind.mind import reminders
from kind.mind.history import Cause
from kind.mind.outbox import BubbleState, Message, MessageKind, MessageState
from kind.mind.recurrence.calendars import Calendar
from kind.mind.reminders import Reminder, ReminderState, Repeat
from kind.mind.sources import Source
from store.tables.singletons import Notices

MISSED = (MessageState.UNCONFIRMED, MessageState.REJECTED)

_CHANGES_CHECKED = 10
_MISSED_TOPIC = "missed_reminder"
_MISSED_REPORTED = 3
_SNOOZE_WITHIN = timedelta(hours=3)
_TIMES = ("state", "repeat", "rrule", "calendar", "zone", "wall_at", "due_at")

ASKED = Phrase("你要的提醒", "You asked to be reminded")
NONE_FIRED = Phrase("最近没有响过的提醒", "No reminder has gone off lately")
_CANCELLED = Phrase("不用提醒了", "It is no longer wanted")
_MOVED = Phrase("改了时间", "Its time was changed")
_NEW_ZONE = Phrase("按 {zone} 的时间", "It follows the clock in {zone}")
_NOT_YET = Phrase("这个提醒还没响，可以改它的时间", "that reminder has not gone off yet: move it")
_GONE = Phrase("这个提醒已经取消了，重新设一个吧", "that reminder is cancelled: set a new one")
_MAYBE_MISSED = Phrase(
    "{when} 的提醒可能没送到：「{text}」",
    "A reminder sent {when} may not have reached you: “{text}”",
)
_OUT_OF_REACH = Phrase(
    "如果你一直不说话，{when} 之后我就发不了消息了。在提醒之前再跟我说句话，它才能准时送到。",
    "If you stay silent, I cannot write to you after {when}. "
    "Send me anything before the reminder is due, so that it can arrive on time.",
)


def draft(
    reminder_id: str | None,
    text: str,
    at: datetime,
    repeat: Repeat | None,
    world: World,
    *,
    rrule: str | None = None,
    calendar: Calendar = Calendar.GREGORIAN,
    routine: bool = False,
    exact: bool = False,
    language: Language | None = None,
) -> Reminder:
    """Makes an unsaved reminder. Raises `Invalid`, in `language`, for a rule that cannot be kept.

    A `routine` is worded afresh each time. With no model its `text` is sent bare, so that should
    be what Kin would say.
    """
    key, settings = reminder_id or world.store.reminders.new_id(), world.settings
    made = reminders.new(
        key,
        text,
        at,
        repeat,
        settings.timezone,
        world.now(),
        rrule=rrule,
        calendar=calendar,
        exact=exact,
        language=language or settings.language,
    )
    return made.replace(routine=routine)


def verify_ahead(reminder: Reminder, asked_at: datetime, world: World) -> None:
    if asked_at - reminder.due_at > reminders.LATE_AFTER:
        local = world.now().astimezone(world.settings.timezone)
        raise Invalid(
            f"that time has passed: it is now {local:%Y-%m-%d %H:%M}",
            zh=f"这个时间已经过去了，现在是 {local:%Y-%m-%d %H:%M}",
        )


def add(reminder: Reminder, evidence: Sequence[Source], judge: str, world: World) -> Reminder:
    cause = Cause("set", ASKED.say(world.settings.language), world.now(), evidence, judge)
    return world.store.reminders.save(reminder, cause)


def active(world: World) -> list[Reminder]:
    """Returns the reminders yet to arrive, soonest first. One may have fired and be held up."""
    ledger = world.store.reminders
    held = (ledger.find(each.reminder_id or "") for each in _on_their_way(world))
    fired = [each for each in held if each and each.state is ReminderState.DONE]
    return [each for each in (*fired, *ledger.ahead()) if not each.needs_review]


def last_fired(world: World) -> Reminder | None:
    """Returns the reminder that a bare "snooze" means: the last to go off, if that was lately."""
    message = world.store.outbox.last_reminder()
    if message is None or world.now() - (message.sent_at or message.created_at) > _SNOOZE_WITHIN:
        return None
    reminder = world.store.reminders.find(message.reminder_id or "")
    usable = reminder and reminder.state is not ReminderState.CANCELLED
    return reminder if reminder and usable and not reminder.needs_review else None


def to_snooze(reminder_id: str | None, world: World) -> Reminder:
    reminder = world.store.reminders.get(reminder_id) if reminder_id else last_fired(world)
    if reminder is None:
        raise Invalid(NONE_FIRED.say(world.settings.language))
    return reminder


def cancel(
    reminder: Reminder, asked: Source | None, judge: str, world: World, *, once: bool = False
) -> Reminder:
    """Cancels a reminder, even one on its way. With `once`, a repeat only skips its next time."""
    ledger, now = world.store.reminders, world.now()
    reason = _CANCELLED.say(world.settings.language)
    if once and _repeats(reminder):
        if _was_changed_by(asked, reminder, "skip", world):
            return reminder
        after = reminders.passed(reminder, world.settings.timezone, now)
        return ledger.save(after, _change("skip", _CANCELLED, asked, judge, world))
    if not _withdraw(reminder, world) and reminder.state is not ReminderState.SET:
        return reminder
    cause = Cause("cancel", reason, now, [asked] if asked else [], judge)
    return ledger.save(reminder.replace(state=ReminderState.CANCELLED), cause)


def move(
    reminder: Reminder,
    at: datetime,
    asked: Source | None,
    judge: str,
    world: World,
    *,
    once: bool = False,
) -> Reminder:
    """Moves a reminder to `at`, and returns the one that fires then.

    A repeat starts afresh from there. With `once` it skips its next time, and a copy stands in.
    """
    zone, language, now = world.settings.timezone, world.settings.language, world.now()
    _verify_usable(reminder, world)
    single = draft(reminder.id, reminder.text, at, None, world)
    if not _repeats(reminder):
        return _reschedule(reminder, single, asked, judge, world)
    if once:
        verify_ahead(single, asked.at if asked else now, world)
        if known := _same_as(single, world):
            return known
        cancel(reminder, asked, judge, world, once=True)
        return _add_copy(reminder, single, asked, judge, world)
    moved = reminders.restarted(reminder, single.start, zone, language, now)
    return _reschedule(reminder, moved, asked, judge, world)


def snooze(
    reminder: Reminder, until: datetime, asked: Source | None, judge: str, world: World
) -> Reminder:
    """Has a reminder go off again at `until`, and returns the one that will. Repeats stay."""
    _verify_usable(reminder, world)
    single = draft(reminder.id, reminder.text, until, None, world)
    waiting = reminder.state is ReminderState.SET and not _repeats(reminder)
    if waiting and single.due_at < reminder.due_at:
        raise Invalid(_NOT_YET.say(world.settings.language))
    if not _repeats(reminder):
        return _reschedule(reminder, single, asked, judge, world)
    verify_ahead(single, asked.at if asked else world.now(), world)
    _withdraw(reminder, world)
    return _same_as(single, world) or _add_copy(reminder, single, asked, judge, world)


def follow_zone(world: World) -> None:
    """Keeps repeats on the owner's wall clock after `timezone` has changed."""
    ledger, zone, now = world.store.reminders, world.settings.timezone, world.now()
    for reminder in ledger.outside(zone.key):
        cause = Cause("move", _NEW_ZONE.say(world.settings.language, zone=zone.key), now)
        ledger.save(reminders.in_zone(reminder, zone, now), cause)


def warning(reminder: Reminder, world: World, language: Language | None = None) -> str | None:
    """Returns what the owner should know: it may not reach them, or its days are a guess."""
    zone, language = world.settings.timezone, language or world.settings.language
    if reminder.state is not ReminderState.SET:
        return None
    warnings = [reminders.workdays_warning(reminder, zone, language)]
    if (until := routing.reachable_until(world)) and reminder.due_at > until:
        when = reminders.moment(until, zone, language, world.now())
        warnings.append(_OUT_OF_REACH.say(language, when=when))
    return " ".join(filter(None, warnings)) or None


def _repeats(reminder: Reminder) -> bool:
    rule = reminder.rule
    return rule is not None and rule.count != 1 and reminder.state is ReminderState.SET


def _verify_usable(reminder: Reminder, world: World) -> None:
    if reminder.state is ReminderState.CANCELLED or reminder.needs_review:
        raise Invalid(_GONE.say(world.settings.language))


def _reschedule(
    reminder: Reminder, timed: Reminder, asked: Source | None, judge: str, world: World
) -> Reminder:
    """Gives a reminder the times of `timed`. A retried reply finds that done, and leaves it."""
    if _was_changed_by(asked, reminder, "move", world):
        return reminder
    verify_ahead(timed, asked.at if asked else world.now(), world)
    _withdraw(reminder, world)
    moved = reminder.replace(**{name: getattr(timed, name) for name in _TIMES})
    return world.store.reminders.save(moved, _change("move", _MOVED, asked, judge, world))


def _same_as(single: Reminder, world: World) -> Reminder | None:
    return reminders.duplicate(single, world.store.reminders.ahead())


def _add_copy(
    reminder: Reminder, single: Reminder, asked: Source | None, judge: str, world: World
) -> Reminder:
    """The copy cites what the original does, so that they are forgotten together."""
    copy = single.replace(id=world.store.reminders.new_id(), routine=reminder.routine)
    evidence = world.store.sources.named(reminder.evidence_ids)
    cause = replace(_change("set", ASKED, asked, judge, world), evidence=evidence)
    return world.store.reminders.save(copy, cause)


def _change(action: str, reason: Phrase, asked: Source | None, judge: str, world: World) -> Cause:
    """The message is named but not cited, or forgetting "not tomorrow" would end the reminder."""
    said, origin = reason.say(world.settings.language), asked.id if asked else None
    return Cause(action, said, world.now(), judge=judge, origin=origin)


def _was_changed_by(asked: Source | None, reminder: Reminder, action: str, world: World) -> bool:
    changes = world.store.history.of_entry("reminder", reminder.id, _CHANGES_CHECKED)
    return asked is not None and any(c.origin == asked.id and c.action == action for c in changes)


def _on_their_way(world: World) -> list[Message]:
    """Returns the reminders' messages of which nothing has been sent for certain."""
    store = world.store
    return [
        message
        for message in store.outbox.pending(MessageKind.REMINDER)
        if not message.withdrawn
        and all(each.state is not BubbleState.ACCEPTED for each in store.bubbles.of(message.id))
    ]


def _withdraw(reminder: Reminder, world: World) -> bool:
    """Stops the reminder's messages at their next recheck. Returns whether there were any."""
    found = [each for each in _on_their_way(world) if each.reminder_id == reminder.id]
    cause = Cause("withdraw", _CANCELLED.say(world.settings.language), world.now())
    for message in found:
        world.store.outbox.save(message.replace(withdrawn=True), cause)
    return bool(found)


def record_missed(message: Message, world: World) -> None:
    """Notes a reminder that may not have arrived, to report at next contact and not resend."""
    stored = world.store.singletons.notices
    about = stored.get().about
    missed = [*about.get(_MISSED_TOPIC, "").split(), message.id][-_MISSED_REPORTED:]
    stored.set(Notices(about=about | {_MISSED_TOPIC: " ".join(dict.fromkeys(missed))}))


def notify_of_missed(source: Source, world: World) -> None:
    store, zone, language = world.store, world.settings.timezone, world.settings.language
    for key in store.singletons.notices.get().about.get(_MISSED_TOPIC, "").split():
        message = store.outbox.find(key)
        if message and message.state in MISSED and not message.needs_review:
            when = reminders.moment(message.created_at, zone, language, world.now())
            said = " ".join(bubble.text for bubble in store.bubbles.of(key))
            notice = _MAYBE_MISSED.say(language, when=when, text=said)
            evidence = [*store.sources.named(message.evidence_ids), source]
            enqueue_message(world, MessageKind.NOTICE, [notice], _MISSED_TOPIC, evidence)
    clear_notice(world, _MISSED_TOPIC)
