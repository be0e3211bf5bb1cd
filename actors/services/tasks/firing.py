"""Fires reminders. The message is queued in the commit that advances one, so it goes once."""

from collections.abc import Sequence
from datetime import timedelta

from actors.runtime.payloads import FireReminder, WordRoutine
from actors.runtime.world import World
from actors.services.outbox import channel_state, routing
from actors.services.outbox.messages import enqueue_message
from actors.services.tasks.reminders import ASKED, follow_zone
from config.language import Phrase
from config.models import ModelRole
from kind.mind.history import DAEMON, Cause
from kind.mind.outbox import MessageKind
from kind.mind.reminders import LATE_AFTER, Reminder, last_due, passed, reminder_text

WORDING_WAIT = timedelta(seconds=30)

_DUE = Phrase("到时间了", "Its time has come")


def ready(reminder_id: str, world: World) -> Reminder | None:
    """Returns the reminder if it may fire now. One held by quiet hours stays due."""
    follow_zone(world)
    reminder, now = world.store.reminders.find(reminder_id), world.now()
    if reminder is None or reminder not in world.store.reminders.due(now):
        return None
    channel = routing.route(world, MessageKind.REMINDER) or world.settings.contact.channel[0]
    due_at = last_due(reminder, world.settings.timezone, now)
    return None if channel_state.reminder_waits_until(due_at, channel, world) else reminder


def waits_for_words(reminder: Reminder, world: World) -> bool:
    """Has the responder word a routine, and the sender come back in case it does not in time.

    A late one is not worded: "good morning" in the afternoon needs to say that it is late.
    """
    now = world.now()
    is_late = now - last_due(reminder, world.settings.timezone, now) > LATE_AFTER
    if not reminder.routine or is_late or world.endpoint(ModelRole.REPLY) is None:
        return False
    asked = next(
        (job for job in world.store.jobs.alive(WordRoutine) if job.key == reminder.id), None
    )
    since = asked.created_at if asked else now
    if not since <= now < since + WORDING_WAIT:
        return False
    if asked is None:
        world.enqueue(WordRoutine(reminder_id=reminder.id))
    world.enqueue(FireReminder(reminder_id=reminder.id), since + WORDING_WAIT)
    return True


def fire(reminder: Reminder, world: World, words: Sequence[str] = (), judge: str = DAEMON) -> None:
    """Sends `words`, or else the reminder's plain text."""
    store, zone, language = world.store, world.settings.timezone, world.settings.language
    now = world.now()
    after = passed(reminder, zone, now).replace(fired=reminder.fired + 1)
    store.reminders.save(after, Cause("fire", _DUE.say(language), now))
    enqueue_message(
        world,
        MessageKind.REMINDER,
        words or [reminder_text(reminder, zone, language, now)],
        ASKED.say(language),
        store.sources.named(reminder.evidence_ids),
        judge if words else DAEMON,
        reminder_id=reminder.id,
    )
