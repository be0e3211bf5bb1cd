"""The ledgers of exploration runs and their findings."""

from datetime import datetime
from types import MappingProxyType

from kind.mind.explorations import Exploration, Finding
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.db.rows import ROWID


class Runs(Ledger[Exploration]):
    name = "exploration"
    record = Exploration
    nested = ("open_questions", "unknown")
    prose = ("question", "error", "open_questions", "unknown")
    follows = MappingProxyType({"desire_id": "desire"})

    def running(self) -> list[Exploration]:
        return self._select(lambda: self._where(self.c.state == "running"))

    def since(self, at: datetime) -> list[Exploration]:
        return self._select(lambda at: self._where(self.c.started_at > at).order_by(ROWID), at)

    def for_desire(self, desire_id: str) -> list[Exploration]:
        return self._filter(desire_id=desire_id)

    def for_task(self, task_id: str, version: int | None) -> list[Exploration]:
        return self._filter(task_id=task_id, task_version=version)


class Findings(Ledger[Finding]):
    name = "finding"
    record = Finding
    nested = ("sources", "unverified")
    prose = ("text", "sources", "unverified")
    follows = MappingProxyType({"exploration_id": "exploration"})

    def of(self, exploration_id: str) -> list[Finding]:
        return self._filter(exploration_id=exploration_id)


class Explorations:
    def __init__(self, db: Database, history: History) -> None:
        self.runs = Runs(db, history)
        self.findings = Findings(db, history)
