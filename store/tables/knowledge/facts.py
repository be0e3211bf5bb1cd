"""The ledger of facts."""

from collections.abc import Iterable, Iterator

from peewee import fn

from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from store.db.ledger import E, Ledger
from store.db.prepared import among
from store.db.rows import ROWID, unindexed


class Reviewed(Ledger[E]):
    """A ledger whose entries the consolidator rebuilds when they need review."""

    def by_ids(self, ids: Iterable[str]) -> list[E]:
        return self._select(lambda ids: self._where(among(self.c.id, ids)), list(ids))

    def under_review(self) -> list[E]:
        return self._select(lambda: self._where(self.c.needs_review))


class Facts(Reviewed[Fact]):
    name = "fact"
    record = Fact
    prose = ("text",)

    def citing(self, source_ids: list[str]) -> list[Fact]:
        def build(source_ids: object) -> object:
            changes, links = self._history, self._history.e
            cited = changes.evidence.select(links.revision).where(
                among(links.source_id, source_ids)
            )
            ids = changes.table.select(changes.c.entry_id).where(
                changes.c.revision.in_(cited), unindexed(changes.c.ledger) == self.name
            )
            return self._where(self.c.id.in_(ids)).order_by(self.c.said_at)

        return self._select(build, source_ids)

    def of_line(self, line: str) -> list[Fact]:
        """Returns a line's facts that were true at some time, in the order learned."""

        def build(line: object) -> object:
            return self._where(self.c.line == line, self.c.state.in_(TRUE_ONCE)).order_by(ROWID)

        return self._select(build, line)

    def with_text(self, text: str) -> list[Fact]:
        """Returns the facts with this text, ignoring case and final punctuation."""

        def build(text: object) -> object:
            return self._where(_bare(self.c.text) == _bare(text), self.c.state.in_(TRUE_ONCE))

        return self._select(build, text)

    def orphaned(self) -> list[Fact]:
        """Returns the facts whose successor was forgotten."""
        replaced = ("superseded", "corrected")
        return self._select(
            lambda: self._where(self.c.replaced_by.is_null(), self.c.state.in_(replaced))
        )

    def texts(self, states: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
        """Yields only id, text and `lasting`, newest first: enough to choose among thousands."""

        def build(states: object) -> object:
            query = self.table.select(self.c.id, self.c.text, self.c.lasting)
            query = query.where(among(self.c.state, states))
            return query.order_by(self.c.said_at.desc(), ROWID.desc())

        return self.db.run(build, list(states))


def _bare(text: object) -> object:
    return fn.LOWER(fn.RTRIM(text, ".。!！"))
