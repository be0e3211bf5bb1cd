"""What was decided about each result, and which findings have been told."""

from hashlib import sha256

from kind.mind.explorations import Finding
from kind.mind.shares import DuplicateGroup, Share, ShareDecision
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.db.prepared import among
from store.db.rows import ROWID, Rows


class ShareDecisions(Ledger[ShareDecision]):
    name = "ruling"
    record = ShareDecision

    def on(self, exploration_id: str) -> ShareDecision | None:
        return self._first(lambda key: self._where(self.c.exploration_id == key), exploration_id)

    def under_way(self) -> list[ShareDecision]:
        return self._select(lambda: self._where(self.c.desire_id.is_null(False)))


class DuplicateGroups(Rows[DuplicateGroup]):
    name = "kinship"
    record = DuplicateGroup

    def add(self, finding_id: str, same_as: str | None) -> None:
        earlier = self.find(same_as or "")
        family_id = earlier.family_id if earlier else finding_id
        self._insert(self._row(DuplicateGroup(id=finding_id, family_id=family_id)))

    def family(self, finding_id: str) -> list[str]:
        """Returns the ids of a finding and of all its duplicates."""

        def build(key: object) -> object:
            family = self.table.select(self.c.family_id).where(self.c.id == key)
            return self._where(self.c.family_id.in_(family))

        return [each.id for each in self._select(build, finding_id)] or [finding_id]


class Shares(Ledger[Share]):
    name = "share"
    record = Share
    lasting = True  # the owner has heard it, even if the message is then forgotten

    def __init__(self, db: Database, history: History) -> None:
        super().__init__(db, history)
        self.decisions = ShareDecisions(db, history)
        self.duplicates = DuplicateGroups(db)

    def id_for(self, finding: Finding, said_in: str) -> str:
        """Derives a share's id, so that one message counts once per version of a finding."""
        digest = sha256(f"{finding.id} {finding.version} {said_in}".encode()).hexdigest()
        return f"sha_{digest[:16]}"

    def of(self, finding_ids: list[str]) -> list[Share]:
        return self._select(
            lambda ids: self._where(among(self.c.finding_id, ids)).order_by(ROWID), finding_ids
        )

    def in_message(self, message_id: str) -> list[Share]:
        return self._select(lambda key: self._where(self.c.message_id == key), message_id)
