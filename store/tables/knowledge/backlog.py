"""The messages that consolidation has yet to read."""

from typing import Any

import peewee
from peewee import fn

from kind.mind.knowledge.batches import MESSAGE_CHARS, Progress, Waiting
from store.db.database import Database
from store.db.rows import COUNT
from store.tables.singletons import Singleton
from store.tables.sources import SPOKEN


class Backlog:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = peewee.Table("source").bind(db.sql)
        self._c = self._table.c
        self.progress = Singleton(db, "consolidation", Progress)

    def after(self, seq: int, historical: bool, limit: int) -> list[Waiting]:
        def build(role: object, historical: object, seq: object, limit: object) -> object:
            query = self._of(role, historical).where(self._c.seq > seq)
            return query.order_by(self._c.seq).limit(limit)

        return self._both_roles(build, historical, seq, limit)[:limit]

    def before(self, seq: int, historical: bool, limit: int) -> list[Waiting]:
        def build(role: object, historical: object, seq: object, limit: object) -> object:
            query = self._of(role, historical).where(self._c.seq < seq)
            return query.order_by(self._c.seq.desc()).limit(limit)

        return self._both_roles(build, historical, seq, limit)[-limit:]

    def history_size(self, seq: int) -> tuple[int, int, int, int]:
        """Counts the messages, characters, bytes and threads that a model would be shown."""

        def build(seq: object) -> object:
            c = self._c
            text = fn.SUBSTR(c.text, 1, MESSAGE_CHARS)
            sizes = fn.TOTAL(fn.LENGTH(text)), fn.TOTAL(fn.LENGTH(text.cast("BLOB")))
            query = self._table.select(COUNT, *sizes, fn.COUNT(c.thread.distinct()))
            return query.where(c.role.in_(SPOKEN), c.historical == 1, c.seq > seq)

        messages, chars, utf8_bytes, threads = map(int, self._db.run(build, seq).fetchall()[0])
        return messages, chars, utf8_bytes, threads

    def carry_into_history(self) -> None:
        """Advances history's progress past live messages already read, before they join it."""
        progress = self.progress.get()
        moved = {}
        for name in ("history_by_rules", "history_by_model", "agreed"):
            done = getattr(progress, name)
            unread = [each.seq - 1 for each in self.after(done, historical=True, limit=1)]
            moved[name] = max(done, min([progress.live, *unread]))
        self.progress.set(progress.replace(**moved))

    def _of(self, role: object, historical: object) -> Any:
        c = self._c
        query = self._table.select(c.seq, c.id, fn.LENGTH(c.text), c.thread)
        return query.where(c.role == role, c.historical == historical)

    def _both_roles(self, build: Any, *args: object) -> list[Waiting]:
        """Runs a query once per role, which reads the index in order and avoids a full sort."""
        return sorted(Waiting(*row) for role in SPOKEN for row in self._db.run(build, role, *args))
