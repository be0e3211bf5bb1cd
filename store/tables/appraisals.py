"""The ledgers of appraisals, and of what the judges took events to mean."""

from collections.abc import Sequence

from kind.mind.proposal import Appraisal, Understanding
from kind.mind.sources import Source
from store.db.ledger import Ledger
from store.db.prepared import contains_all


class Appraisals(Ledger[Appraisal]):
    name = "appraisal"
    record = Appraisal
    nested = ("refused",)
    prose = ("refused",)
    SKIP = "skip"

    def skipped(self, source_ids: list[str]) -> set[str]:
        """Returns those of the source ids that a provider's content filter refused."""
        return self._history.cited_for(self.SKIP, source_ids)

    def unfiltered(self, sources: Sequence[Source]) -> list[Source]:
        """Drops sources that the provider filtered, which would get later calls filtered too."""
        skipped = self.skipped([source.id for source in sources])
        return [source for source in sources if source.id not in skipped]


class Understandings(Ledger[Understanding]):
    name = "understanding"
    record = Understanding
    prose = ("meaning", "topic")

    def containing(self, words: list[str], limit: int) -> list[Understanding]:
        """Returns the latest that contain all of the words, newest first."""
        return self._select(lambda w, n: self._tail(n, contains_all("meaning", w)), words, limit)
