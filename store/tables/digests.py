"""Short forms of memories that did not fit a context."""

from datetime import datetime

from kind.mind.digests import Digest
from store.db.ledger import Ledger
from store.db.prepared import among


class Digests(Ledger[Digest]):
    name = "digest"
    record = Digest
    prose = ("text",)

    def of_sources(self, source_ids: list[str]) -> dict[str, Digest]:
        found = self._select(lambda ids: self._where(among(self.c.source_id, ids)), source_ids)
        return {digest.source_id: digest for digest in found}

    def count_since(self, since: datetime) -> int:
        return int(self.db.rows("SELECT count(*) FROM digest WHERE asked_at >= ?", since)[0][0])
