"""The ledger of concerns."""

from datetime import datetime

from kind.mind.concerns import ARCHIVED, OPEN, Concern
from store.db.ledger import Ledger
from store.db.prepared import among
from store.db.rows import unindexed

# Time resolves no concern, so open ones pile up over the years. The mind holds the freshest.
IN_MIND = 50


class Concerns(Ledger[Concern]):
    name = "concern"
    record = Concern
    nested = ("owner_request",)
    prose = ("content", "topic", "key", "owner_request")

    def by_key(self, key: str) -> Concern | None:
        return self._first(lambda key: self._where(self.c.key == key), key)

    def id_for(self, key: str) -> str:
        """Returns the id for a key. A corrupt row still holds its key, so its id is reused."""
        used = self.db.scalar(lambda k: self.table.select(self.c.id).where(self.c.key == k), key)
        return used or self.new_id()

    def in_mind(self, also: list[str]) -> list[Concern]:
        """Returns the open concerns that were felt last, are not yet due, or are in `also`."""

        def build(also: object) -> object:
            ids = self.table.select(self.c.id).where(self.c.state.in_(OPEN)).limit(IN_MIND)
            fresh = self.c.id.in_(ids.order_by(self.c.felt_at.desc()))
            ahead = self.c.id.in_(ids.where(self._ahead).order_by(self.c.due_at))
            chosen = self._where(fresh | ahead | among(self.c.id, also))
            return chosen.where(unindexed(self.c.state).in_(OPEN)).order_by(self.c.created_at)

        return self._select(build, also)

    def due(self, now: datetime) -> list[Concern]:
        def build(now: object) -> object:
            query = self._where(self.c.state.in_(OPEN), self._ahead, self.c.due_at <= now)
            return query.where(self.c.needs_review == 0).order_by(self.c.due_at)

        return [concern for concern in self._select(build, now) if concern.is_due(now)]

    def fell_due_early(self, now: datetime) -> list[Concern]:
        def build(now: object) -> object:
            return self._where(self.c.fell_due == 1, self.c.due_at > now, self.c.yearly.is_null())

        return self._select(build, now)

    def yearly(self) -> list[Concern]:
        return self._select(
            lambda: self._where(
                self.c.yearly.is_null(False),
                unindexed(self.c.state) != ARCHIVED,
                self.c.needs_review == 0,
            )
        )

    @property
    def _ahead(self) -> object:
        return (self.c.fell_due == 0) & self.c.due_at.is_null(False)
