"""The ledgers of tasks and their steps."""

from kind.jobs import JobState
from kind.mind.tasks import UNFINISHED, Step, Task, TaskState
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger

# Time closes no task, so open ones pile up over the years. The mind holds the newest.
IN_MIND = 20


class Tasks(Ledger[Task]):
    name = "task"
    record = Task
    prose = ("title", "kind")

    def __init__(self, db: Database, history: History) -> None:
        super().__init__(db, history)
        self.steps = Steps(db, history)

    def lock_held(self) -> bool:
        return bool(self.holding_lock())

    def open(self) -> list[Task]:
        return [task for task in self.in_state(TaskState.OPEN, IN_MIND) if not task.needs_review]

    def holding_lock(self) -> list[Task]:
        return self._select(lambda: self._where(self.c.locked == 1, self.c.needs_review == 0))

    def in_state(self, state: TaskState, limit: int) -> list[Task]:
        """Returns the latest tasks in a state, oldest first."""
        return self._filter_latest(limit, state=state)

    def unfinished(self, limit: int) -> list[Task]:
        """Returns the latest open and proposed tasks, oldest first."""
        return self._select(lambda n: self._tail(n, self.c.state.in_(UNFINISHED)), limit)[::-1]

    def propose(self, task_id: str, actor: str) -> None:
        """Ties a task to the job that an actor is running. See `proposal` in the schema."""
        tie = "REPLACE INTO proposal SELECT ?, id FROM job WHERE actor = ? AND state = ?"
        self.db.execute(tie, task_id, actor, JobState.RUNNING)

    def proposal_stands(self, task_id: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM proposal WHERE task_id = ?", task_id).fetchall())

    def end_proposal(self, task_id: str) -> None:
        self.db.execute("DELETE FROM proposal WHERE task_id = ?", task_id)


class Steps(Ledger[Step]):
    name = "step"
    record = Step
    prose = ("name",)

    def of(self, task_id: str, limit: int) -> list[Step]:
        """Returns a task's latest steps, oldest first."""
        return self._filter_latest(limit, task_id=task_id)

    def of_version(self, task: Task) -> list[Step]:
        return self._filter(task_id=task.id, version=task.version, needs_review=0)
