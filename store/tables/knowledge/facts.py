"""The ledger of facts."""

from collections.abc import Iterable, Iterator

from peewee import SQL, fn

from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from kind.mind.knowledge.profile import ProfileLine
from store.db.ledger import E, Ledger
from store.db.prepared import among
from store.db.rows import ROWID, unindexed
from store.db.times import unstamp

_PROFILE = """
    SELECT id, text, kind, subject, said_at FROM fact
    WHERE state = 'current' AND lasting = 1 AND NOT needs_review
    ORDER BY kind DESC, importance DESC, said_at DESC, rowid DESC LIMIT ?"""


class Reviewed(Ledger[E]):
    """A ledger whose entries the consolidator rebuilds when they need review."""

    def by_ids(self, ids: Iterable[str]) -> list[E]:
        return self._select(lambda ids: self._where(among(self.c.id, ids)), list(ids))

    def under_review(self) -> list[E]:
        return self._select(lambda: self._where(self.c.needs_review))


class Facts(Reviewed[Fact]):
    name = "fact"
    record = Fact
    prose = ("text", "cues")
    nested = ("cues",)

    def instructions(self) -> list[Fact]:
        """Returns those in force, oldest first."""
        return self._filter(state="current", lasting=True, kind="instruction", needs_review=False)

    def profile_lines(self, limit: int) -> Iterator[ProfileLine]:
        """Yields the instructions, then the lasting facts by importance, the latest first."""
        for *fields, said_at in self.db.rows(_PROFILE, limit):
            if at := unstamp(said_at):  # a corrupt row is reported when it is read whole
                yield ProfileLine._make((*fields, at))

    def without_cues(self, after_revision: int, limit: int) -> list[Fact]:
        def build(after_revision: object, limit: object) -> object:
            wanted = (
                SQL("cues = '[]'"),
                unindexed(self.c.state) == "current",
                self.c.kind == "fact",
            )
            query = self._where(*wanted, self.c.needs_review == 0, self.c.revision > after_revision)
            return query.order_by(self.c.revision).limit(limit)

        return self._select(build, after_revision, limit)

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

    def corrected_into(self, fact_id: str) -> list[Fact]:
        return self._filter(state="corrected", replaced_by=fact_id)

    def current_in(self, line: str) -> list[Fact]:
        def build(line: object) -> object:
            return self._where(self.c.line == line, unindexed(self.c.state) == "current")

        return self._select(build, line)

    def of_line(self, line: str) -> list[Fact]:
        """Returns a line's facts that were true at some time, in the order learned."""

        def build(line: object) -> object:
            return self._where(
                self.c.line == line, unindexed(self.c.state).in_(TRUE_ONCE)
            ).order_by(ROWID)

        return self._select(build, line)

    def with_text(self, text: str) -> list[Fact]:
        """Returns the facts with this text, ignoring case and final punctuation."""

        def build(text: object) -> object:
            return self._where(
                _bare(self.c.text) == _bare(text), unindexed(self.c.state).in_(TRUE_ONCE)
            )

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
    """As in the index `fact_by_words`."""
    return fn.LOWER(fn.RTRIM(text, SQL("'.。!！'")))
