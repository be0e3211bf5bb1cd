"""Real uses of memories, and the hot and cold trial."""

from collections import defaultdict
from datetime import datetime
from hashlib import sha256
from typing import Any

import peewee

from kind.mind.history import DAEMON
from kind.mind.sources import Role
from kind.mind.tiers import HOT_FOR, WARM_FOR, Tier, Trial, Use
from store.db.database import Database
from store.db.history import History
from store.db.prepared import among
from store.db.rows import COUNT, Rows, unindexed
from store.tables.singletons import Singleton

# The ledgers where a citation is a real use. Background work cites every source anyway.
_DELIBERATE = ("dimension", "understanding", "concern", "desire")
# Citing a source within an hour of it is first processing, and not recall.
_FRESH_DAYS = 1 / 24


class Tiers(Rows[Use]):
    name = "memory_use"
    record = Use

    def __init__(self, db: Database, history: History) -> None:
        super().__init__(db)
        self.trial = Singleton(db, "tiers", Trial)
        self._history = history
        self._sources = peewee.Table("source").bind(db.sql)

    def add(self, use: Use, occasion: str) -> bool:
        """Records a use, and returns whether it is the memory's first on that occasion."""
        row = self._row(use) | {"occasion": _digest(occasion)}
        names = tuple(row)

        def build(*values: object) -> object:
            return self.table.insert(**dict(zip(names, values, strict=True))).on_conflict_ignore()

        return self.db.run(build, *row.values()).rowcount > 0

    def has(self, source_id: str, occasion: str) -> bool:
        select = "SELECT 1 FROM memory_use WHERE source_id = ? AND occasion = ?"
        return bool(self.db.rows(select, source_id, _digest(occasion)))

    def uses_of(self, source_ids: list[str]) -> dict[str, list[Use]]:
        def build(ids: object) -> object:
            recorded = self._recorded().where(among(self.c.source_id, ids))
            return recorded + self._cited().where(among(self._history.e.source_id, ids))

        found = defaultdict(list)
        for use in sorted(self._select(build, source_ids), key=lambda each: each.at):
            found[use.source_id].append(use)
        return dict(found)

    def uses_since(self, since: datetime, limit: int) -> list[Use]:
        """Returns the uses since a time, the latest first."""
        return self._select(
            lambda at, n: self._since(at).order_by(peewee.SQL("at").desc()).limit(n), since, limit
        )

    def prompted_by(self, at: datetime) -> str | None:
        """Returns the id of the owner's last live message up to that time."""
        s = self._sources.c

        def build(at: object) -> object:
            live = self._sources.select(s.id).where(s.role == Role.OWNER, s.historical == 0)
            current = live.where(s.at <= at, s.replaced_by.is_null())
            return current.order_by(s.seq.desc()).limit(1)

        source_id: str | None = self.db.scalar(build, at)
        return source_id

    def census(self, now: datetime) -> dict[Tier, int]:
        s = self._sources.c

        def touched(since: object) -> object:
            used = self._since(since)
            lately = (s.at >= since) | s.id.in_(used.select_from(used.c.source_id))
            memories = self._sources.select(COUNT).where(s.role != Role.INTERNAL)
            return memories.where(s.replaced_by.is_null(), lately)

        hot, warm, every = (
            int(self.db.scalar(touched, since)) for since in (now - HOT_FOR, now - WARM_FOR, "")
        )
        return {Tier.HOT: hot, Tier.WARM: warm - hot, Tier.COLD: every - warm}

    def _since(self, since: object) -> Any:
        cited = self._cited().where(self._history.c.recorded_at >= since)
        return self._recorded().where(self.c.at >= since) + cited

    def _recorded(self) -> Any:
        return self.table.select(self.c.source_id, self.c.kind, self.c.at, self.c.evidence_id)

    def _cited(self) -> Any:
        """Selects citations as uses. One proposal's or command's share a time, so count once."""
        history, s = self._history, self._sources.c
        change, link, day = history.c, history.e, peewee.fn.julianday
        columns = (link.source_id, peewee.SQL("'cited'"), change.recorded_at, peewee.SQL("NULL"))
        return (
            history.evidence.select(*columns)
            .join(history.table, on=change.revision == link.revision)
            .join(self._sources, on=s.id == link.source_id)
            .where(unindexed(change.ledger).in_(_DELIBERATE), change.judge != DAEMON)
            .where(day(change.recorded_at) - day(s.at) > _FRESH_DAYS)
            .distinct()
        )


def _digest(occasion: str) -> str:
    return sha256(occasion.encode()).hexdigest()[:16]
