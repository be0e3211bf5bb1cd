"""Tasks and reminders."""

from actors.responder.tools.tasks import TOOLS
from actors.runtime.runner import Work
from actors.runtime.world import World
from actors.services.tasks import reminder_commands, reminders, tasks
from config.models import ModelRole
from kind.jobs import Mail
from kind.mind.sources import Source
from kind.mind.tasks import TaskState

__all__ = ["TOOLS", "WORK", "heard", "schedule"]

_PROPOSALS_A_MINUTE = 100

WORK: dict[type[Mail], Work] = {reminders.Fire: reminders.fire}


def schedule(world: World) -> None:
    work = world.store.work
    for reminder in work.reminders.due(world.now()):
        world.tell(reminders.Fire(reminder_id=reminder.id))
    for task in work.tasks.in_state(TaskState.PROPOSED, _PROPOSALS_A_MINUTE):
        tasks.settle_proposal(task, world)


def heard(source: Source, world: World) -> None:
    """The owner wrote in Kin's own conversation. Called in the transaction that saves it."""
    reminders.tell_of_missed(source, world)
    if world.endpoint(ModelRole.REPLY) is None:
        reminder_commands.answer(source, world)
