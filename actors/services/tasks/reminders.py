"""Sets and cancels reminders, and reports missed ones. The sender fires them."""

from collections.abc import Sequence
from datetime import datetime

from actors.runtime.world import World
from actors.services.outbox import routing
from actors.services.outbox.messages import clear_notice, enqueue_message
from config.language import Phrase
from kind.errors import Invalid
from kind.mind import reminders
from kind.mind.history import Cause
from kind.mind.outbox import Message, MessageKind, MessageState
from kind.mind.reminders import Reminder, ReminderState, Repeat
from kind.mind.sources import Source
from store.tables.singletons import Notices

MISSED = (MessageState.UNCONFIRMED, MessageState.REJECTED)

_CHANGES_CHECKED = 10
_MISSED_TOPIC = "missed_reminder"
_MISSED_REPORTED = 3

ASKED = Phrase("你要的提醒", "You asked to be reminded")
_CANCELLED = Phrase("不用提醒了", "It is no longer wanted")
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
    reminder_id: str | None, text: str, at: datetime, repeat: Repeat | None, world: World
) -> Reminder:
    key = reminder_id or world.store.reminders.new_id()
    return reminders.new(key, text, at, repeat, world.settings.timezone, world.now())


def verify_ahead(reminder: Reminder, asked_at: datetime, world: World) -> None:
    if asked_at - reminder.due_at > reminders.LATE_AFTER:
        local = world.now().astimezone(world.settings.timezone)
        raise Invalid(f"that time has passed: it is now {local:%Y-%m-%d %H:%M}")


def add(reminder: Reminder, evidence: Sequence[Source], judge: str, world: World) -> Reminder:
    cause = Cause("set", ASKED.say(world.settings.language), world.now(), evidence, judge)
    return world.store.reminders.save(reminder, cause)


def cancel(
    reminder: Reminder, asked: Source | None, judge: str, world: World, *, once: bool = False
) -> Reminder:
    """Cancels a reminder. With `once`, a repeating one only skips its next time."""
    ledger, now = world.store.reminders, world.now()
    reason, origin = _CANCELLED.say(world.settings.language), asked.id if asked else None
    if reminder.state is not ReminderState.SET:
        return reminder
    if not (once and reminder.repeat):
        cause = Cause("cancel", reason, now, [asked] if asked else [], judge)
        return ledger.save(reminder.replace(state=ReminderState.CANCELLED), cause)
    changes = world.store.history.of_entry(ledger.name, reminder.id, _CHANGES_CHECKED)
    if origin and any(change.origin == origin for change in changes):
        return reminder
    # The message is named but not cited, or forgetting "not tomorrow" would end the reminder.
    after = reminders.passed(reminder, world.settings.timezone, now)
    return ledger.save(after, Cause("skip", reason, now, judge=judge, origin=origin))


def warning(reminder: Reminder, world: World) -> str | None:
    """Returns a warning if the reminder is due after the owner's last channel would close."""
    settings, until = world.settings, routing.reachable_until(world)
    if until is None or reminder.due_at <= until or reminder.state is not ReminderState.SET:
        return None
    when = reminders.moment(until, settings.timezone, settings.language, world.now())
    return _OUT_OF_REACH.say(settings.language, when=when)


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
