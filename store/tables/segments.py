"""The conversation's segments, their compactions, and the handovers of manifests."""

from kind.mind.continuity import Compaction, Handover, Segment
from kind.records import Record
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.db.rows import ROWID, PlainTable
from store.tables.singletons import Singleton


class CheckedWindow(Record):
    """The inputs with which the window last fitted. Until they change, no recount is needed."""

    last_seq: int = 0
    through_seq: int = 0
    limits: tuple[int, ...] = ()


class Compactions(Ledger[Compaction]):
    name = "compaction"
    record = Compaction
    prose = ("summary",)
    lasting = True

    def of(self, segment_id: str, limit: int) -> list[Compaction]:
        """Returns a segment's latest compactions, oldest first."""
        return self._filter_latest(limit, segment_id=segment_id)


class Handovers(PlainTable[Handover]):
    name = "handover"
    record = Handover

    def taken_in(self, segment_id: str, compaction_id: str | None) -> list[Handover]:
        def build(segment_id: object, compaction_id: object) -> object:
            query = self._where(self.c.segment_id == segment_id, self.c.taken_in_at.is_null(False))
            return query.where(self.c.compaction_id >> compaction_id).order_by(ROWID)

        return self._select(build, segment_id, compaction_id)


class Segments(Ledger[Segment]):
    name = "segment"
    record = Segment
    lasting = True

    def __init__(self, db: Database, history: History) -> None:
        super().__init__(db, history)
        self.compactions = Compactions(db, history)
        self.handovers = Handovers(db)
        self.weighed = Singleton(db, "weighed", CheckedWindow)

    def current(self) -> Segment | None:
        """Returns the latest segment, or None before the first compaction or handover."""
        return self.last()
