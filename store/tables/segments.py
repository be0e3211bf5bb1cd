"""The segments of the one conversation, their compactions, and who took in a manifest."""

from kind.mind.continuity import Compaction, Handover, Segment
from kind.records import Record
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.db.rows import ROWID, PlainTable
from store.tables.singletons import Singleton


class Weighed(Record):
    """What the window last had room with. Until that changes, it need not be weighed again."""

    last_seq: int = 0
    through_seq: int = 0
    limits: tuple[int, ...] = ()


class Compactions(Ledger[Compaction]):
    name = "compaction"
    record = Compaction
    prose = ("summary",)
    lasting = True

    def of(self, segment_id: str, limit: int) -> list[Compaction]:
        """The latest, oldest first."""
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
        self.weighed = Singleton(db, "weighed", Weighed)

    def current(self) -> Segment | None:
        """None until the conversation is first compacted or handed over."""
        return self.last()
