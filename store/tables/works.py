"""The ledgers of works, identified by their content, and of their deliveries."""

from collections.abc import Sequence
from types import MappingProxyType

import peewee

from kind.mind.works import Delivery, Work
from kind.records import BLANK
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.db.prepared import among
from store.db.rows import ROWID

_PART = peewee.Table("work_part")


class Made(Ledger[Work]):
    name = "work"
    record = Work
    prose = ("title", "name")
    follows = MappingProxyType({"exploration_id": "exploration"})

    def with_content(self, content_id: str) -> list[Work]:
        return self._filter(content_id=content_id)

    def of_line(self, line_id: str) -> list[Work]:
        return self._filter(line_id=line_id)

    def newest_versions(self, limit: int) -> list[Work]:
        """Returns the newest remembered version of each of the latest works, oldest first."""

        def build(limit: object) -> object:
            newest = self.table.select(peewee.fn.MAX(ROWID)).where(self.c.name != BLANK)
            return self._tail(limit, ROWID.in_(newest.group_by(self.c.line_id)))

        return self._select(build, limit)[::-1]

    def offered_by(self, desire_id: str) -> Work | None:
        return self._first(lambda key: self._where(self.c.offer_id == key), desire_id)

    def add_parts(self, work_id: str, part_ids: Sequence[str]) -> None:
        for part_id in part_ids:
            self.db.run(lambda key, part: _PART.insert(work_id=key, part_id=part), work_id, part_id)

    def sharing(self, part_ids: Sequence[str], limit: int) -> list[Work]:
        """Returns the latest works that contain any of these files."""

        def build(part_ids: object, limit: object) -> object:
            holders = _PART.select(_PART.c.work_id).where(among(_PART.c.part_id, part_ids))
            return self._tail(limit, self.c.id.in_(holders))

        return self._select(build, list(part_ids), limit)

    def remembered(self, ids: list[str]) -> set[str]:
        """Returns those of the ids that are not forgotten, even if their rows are corrupt."""

        def build(ids: object) -> object:
            return self.table.select(self.c.id).where(among(self.c.id, ids), self.c.name != BLANK)

        return {key for (key,) in self.db.run(build, ids)}


class Deliveries(Ledger[Delivery]):
    name = "delivery"
    record = Delivery

    def of(self, work_id: str) -> list[Delivery]:
        return self._filter(work_id=work_id)


class Works:
    def __init__(self, db: Database, history: History) -> None:
        self.made = Made(db, history)
        self.deliveries = Deliveries(db, history)
