"""Ends reminders that are under review, since they would never fire, and tells the owner.

Where the message that asked was corrected or edited, the rules read its new words.
"""

from actors.runtime.world import World
from actors.services.intake import supersede
from actors.services.outbox.messages import enqueue_message
from actors.services.tasks import reminder_commands, reminders
from config.language import Phrase
from kind.mind.history import DAEMON
from kind.mind.outbox import MessageKind
from kind.mind.reminders import Reminder, ReminderState, timing
from kind.mind.sources import Role, Source
from kind.records import BLANK

_TOPIC = "corrected_reminder"
_OFF = Phrase(
    "这个提醒的依据改了，所以取消了：{text}（{when}）",
    "What this reminder rested on has changed, so it is cancelled: {text} ({when})",
)
_ASK_AGAIN = Phrase("还需要的话，再跟我说一次。", "Ask me again if you still want it.")


def settle(world: World) -> None:
    for reminder in world.store.reminders.under_review():
        reminders.cancel(reminder, None, DAEMON, world)
        if reminder.text != BLANK:  # the forgetting was previewed, and is not to be spoken of
            _tell(reminder, world)


def _tell(reminder: Reminder, world: World) -> None:
    zone, language = world.settings.timezone, world.settings.language
    asked = world.store.sources.named(reminder.evidence_ids)
    versions = [new for each in asked if (new := _new_version(each, world))]
    when = timing(reminder, zone, language, world.now())
    bubbles = [_OFF.say(language, text=reminder.text, when=when)]
    if not _was_set_again(versions, world):
        answer = reminder_commands.carry_out(versions[-1], world)[0] if versions else []
        bubbles += answer or [_ASK_AGAIN.say(language)]
    # The last source decides the channel, so this goes to where the reminder was asked for.
    enqueue_message(world, MessageKind.NOTICE, bubbles, _TOPIC, [*versions, *asked])


def _new_version(source: Source, world: World) -> Source | None:
    latest = supersede.latest_version(source.id, world)
    # A message that was taken back is replaced by an internal event.
    return latest if source.replaced_by and latest and latest.role is Role.OWNER else None


def _was_set_again(versions: list[Source], world: World) -> bool:
    cited = (each for source in versions for each in world.store.reminders.citing(source.id))
    return any(each.state is not ReminderState.CANCELLED for each in cited)
