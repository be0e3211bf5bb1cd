"""Tasks, reminders and the work lock."""

from kind.mind.tasks import Task, TaskState
from store.db.database import Database
from store.db.history import History
from store.tables.reminders import Reminders
from store.tables.tasks import Steps, Tasks

# Time closes no task, so open ones pile up over the years. The mind holds the newest.
IN_MIND = 20


class Work:
    def __init__(self, db: Database, history: History) -> None:
        self.tasks = Tasks(db, history)
        self.steps = Steps(db, history)
        self.reminders = Reminders(db, history)

    def lock_held(self) -> bool:
        return bool(self.tasks.holding_lock())

    def open_tasks(self) -> list[Task]:
        found = self.tasks.in_state(TaskState.OPEN, IN_MIND)
        return [task for task in found if not task.needs_review]
