"""A ledger is a table of entries: rows that are derived from sources, each with its history."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from kind.mind.history import Cause
from kind.mind.sources import Source
from kind.records import Entry
from store.db.database import Database
from store.db.history import History
from store.db.prepared import Build
from store.db.rows import Rows

E = TypeVar("E", bound=Entry)

_BOOKKEEPING = ("id", "revision", "reason", "judge", "evidence_ids")


class Ledger(Rows[E]):
    id_prefix: ClassVar[str] = ""  # where the first three letters of the name will not do
    # Whether an entry's evidence is all that it ever cited, or that of its last change alone.
    cumulative: ClassVar[bool] = True
    # The columns, besides `reason`, that may hold or paraphrase what a source said.
    # `why` shows the first.
    prose: ClassVar[tuple[str, ...]] = ()
    # Whether an entry records something that happened, and so outlasts forgotten evidence.
    lasting: ClassVar[bool] = False
    # The columns that name entries on which this one depends, each with their ledger.
    follows: ClassVar[Mapping[str, str]] = {}

    def __init__(self, db: Database, history: History) -> None:
        super().__init__(db)
        self._history = history
        history.ledgers[self.name] = self

    def new_id(self) -> str:
        return self.db.new_id(self.id_prefix or self.name[:3])

    def save(self, entry: E, cause: Cause) -> E:
        """Writes an entry and records its cause in the history. Nothing else may write one."""
        row = self._row(entry, "evidence_ids")
        # The row alone: to load its evidence too would make each write slower than the last.
        rows = super()._select(lambda key: self._where(self.c.id == key), entry.id)
        old = dict(rows[0]) if rows else {}
        changed = {
            name: value
            for name, value in entry
            if name not in _BOOKKEEPING and value != old.get(name)
        }
        revision = self._history.append(self.name, entry.id, changed, cause)
        stamp = {"revision": revision, "reason": cause.reason, "judge": cause.judge}
        self._upsert(row | stamp)
        kept = entry.evidence_ids if self.cumulative else ()
        cited = (*kept, *(source.id for source in cause.evidence))
        return entry.replace(**stamp, evidence_ids=tuple(dict.fromkeys(cited)))

    def put_under_review(self, entry: E, cause: Cause, grounds: Sequence[Source]) -> E:
        """Flags an entry for review. A non-cumulative one re-cites `grounds`, its evidence."""
        cited = cause if self.cumulative else replace(cause, evidence=grounds)
        return self.save(entry.replace(needs_review=True), cited)

    def _select(self, build: Build, *args: object) -> list[E]:
        entries = super()._select(build, *args)
        if not entries:
            return []
        if self.cumulative:
            by_id = self._history.evidence_of_entries(self.name, [each.id for each in entries])
            return [each.replace(evidence_ids=by_id.get(each.id, ())) for each in entries]
        by_revision = self._history.evidence_of_revisions([each.revision for each in entries])
        return [each.replace(evidence_ids=by_revision.get(each.revision, ())) for each in entries]
