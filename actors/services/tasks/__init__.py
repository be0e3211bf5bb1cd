"""Tasks and reminders."""

from actors.responder.tools.tasks import TOOLS
from actors.runtime.runner import JobHandler
from actors.runtime.world import World
from actors.services.tasks import reminder_commands, reminders, tasks
from config.models import ModelRole
from kind.jobs import JobPayload
from kind.mind.sources import Source
from kind.mind.tasks import TaskState

__all__ = ["HANDLERS", "TOOLS", "heard", "schedule"]

_PROPOSALS_A_MINUTE = 100

HANDLERS: dict[type[JobPayload], JobHandler] = {reminders.FireReminder: reminders.fire}


def schedule(world: World) -> None:
    store = world.store
    for reminder in store.reminders.due(world.now()):
        world.enqueue(reminders.FireReminder(reminder_id=reminder.id))
    for task in store.tasks.in_state(TaskState.PROPOSED, _PROPOSALS_A_MINUTE):
        tasks.settle_proposal(task, world)


def on_owner_message(source: Source, world: World) -> None:
    """The owner wrote in Kin's own conversation. Called in the transaction that saves it."""
    reminders.notify_of_missed(source, world)
    if world.endpoint(ModelRole.REPLY) is None:
        reminder_commands.answer(source, world)
