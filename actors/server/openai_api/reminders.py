"""The rules' answers about reminders. The model has no tools here, so they open its reply."""

from actors.runtime.hooks import run_hook
from actors.runtime.world import World
from actors.services.tasks import reminder_commands, reminders
from kind.mind.reminders import ReminderState, timing
from kind.mind.text.words import language_of

_STANDING = {
    ReminderState.SET: reminder_commands.SET,
    ReminderState.CANCELLED: reminder_commands.CANCELLED,
}


def serve(turn_id: str | None, world: World) -> tuple[str, ...]:
    return tuple(run_hook(world, _serve_reminders, turn_id) or ()) if turn_id else ()


def _serve_reminders(turn_id: str, world: World) -> list[str]:
    """Sets, lists, moves or cancels as the message asks, and returns the answer.

    A message acts once. For a regenerated reply, what it set or cancelled is told as it stands.
    """
    source = world.store.sources.get(turn_id)
    if source.is_fiction or source.replaced_by:
        return []
    touched = world.store.reminders.citing(turn_id)
    if not touched:
        return reminder_commands.carry_out(source, world)[0]
    zone, language = world.settings.timezone, language_of(source.text, world.settings.language)
    said = [
        phrase.say(language, when=timing(each, zone, language, world.now()), text=each.text)
        for each in touched
        if (phrase := _STANDING.get(each.state))
    ]
    return [*said, *filter(None, (reminders.warning(each, world, language) for each in touched))]
