"""The bond: counts that only rise, the events behind them, and the shared moments."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

import peewee

from kind.mind.bond.figure import Stage
from kind.mind.bond.moments import Moment
from kind.mind.bond.tally import Dates, Stopwatch, Tally
from kind.mind.tasks import TaskState
from store.db.database import Database
from store.db.rows import PlainTable, Rows
from store.tables.singletons import Singleton

_COMPACTIONS_CHECKED = 5  # each minute, which is far more than a minute can hold


def digest(name: str) -> str:
    """Hashes a caller's id for storage, since it may contain private text."""
    return sha256(name.encode()).hexdigest()[:24]


class Moments(Rows[Moment]):
    name = "moment"
    record = Moment

    def add(self, moment: Moment) -> None:
        self._insert(self._row(moment, "id"))

    def page(self, limit: int, before: Moment | None = None) -> list[Moment]:
        """Returns the moments older than `before`, newest first."""

        def build(limit: object, *edge: object) -> object:
            query = self.table.select().order_by(self.c.at.desc(), self.c.id.desc()).limit(limit)
            return query.where(peewee.Tuple(self.c.at, self.c.id) < peewee.Tuple(*edge))

        edge = (before.at, before.id) if before else ("3000", 0)
        return self._select(build, limit, *edge)


class Stopwatches(PlainTable[Stopwatch]):
    name = "stopwatch"
    record = Stopwatch

    def running(self) -> list[Stopwatch]:
        return self._select(lambda: self._where(self.c.read_at > ""))


class Earned(NamedTuple):
    """The part of the bond that an import must preserve."""

    tally: Tally
    titles: list[str]
    events: list[str]
    dates: Dates


class Bond:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.moments = Moments(db)
        self.stopwatches = Stopwatches(db)
        self.dates = Singleton(db, "bond", Dates)
        self.stage = Singleton(db, "stage", Stage)

    def tally(self) -> Tally:
        """Loads the counts. Each has its own row, so a corrupt one loses no other."""
        counts = {}
        for name, value in self._db.execute("SELECT id, value FROM bond_count").fetchall():
            if name in Tally.model_fields and isinstance(value, int) and value >= 0:
                counts[name] = value
            else:
                self._db.report_damage(f"bond_count {name}")
        return Tally(**counts)

    def save(self, before: Tally, after: Tally) -> None:
        for name, value in after:
            if value > getattr(before, name):
                self._db.execute("REPLACE INTO bond_count VALUES (?, ?)", name, value)

    def titles(self) -> list[str]:
        return self._db.column("SELECT id FROM bond_title")

    def keep_titles(self, title_ids: Iterable[str]) -> None:
        self._insert_keys("bond_title", title_ids)

    def claim(self, event: str) -> bool:
        """Records an event. Returns True only the first time, when the caller must count it."""
        insert = "INSERT OR IGNORE INTO bond_event VALUES (?)"
        return self._db.execute(insert, digest(event)).rowcount > 0

    def keep_events(self, digests: Iterable[str]) -> None:
        self._insert_keys("bond_event", digests)

    def earned(self) -> Earned:
        events = self._db.column("SELECT id FROM bond_event")
        return Earned(self.tally(), self.titles(), events, self.dates.get())

    def claim_compactions(self) -> list[str]:
        """Returns Kin's own latest compaction ids, each once. They need no hashing."""
        select = (
            "SELECT id FROM (SELECT id, for_host FROM compaction ORDER BY rowid DESC LIMIT ?) "
            "WHERE NOT for_host AND id NOT IN (SELECT id FROM bond_event)"
        )
        found = [key for (key,) in self._db.execute(select, _COMPACTIONS_CHECKED)]
        self.keep_events(found)
        return found

    def kinds_of_task_done(self) -> int:
        select = (
            "SELECT count(DISTINCT lower(trim(kind))) FROM task "
            "WHERE state = ? AND NOT needs_review AND trim(kind) != ''"
        )
        return int(self._db.execute(select, TaskState.COMPLETED).fetchone()[0])

    def own_tokens(self) -> int:
        select = "SELECT total(prompt_tokens + completion_tokens) FROM model_call"
        return int(self._db.execute(select).fetchone()[0])

    def _insert_keys(self, table: str, keys: Iterable[str]) -> None:
        for key in keys:
            self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES (?)", key)
