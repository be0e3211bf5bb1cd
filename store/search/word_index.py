"""The word index. It is derived from the sources."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from kind.mind.ranking.forms import form_of, terms_of
from kind.mind.sources import Source
from store.db.database import Database
from store.search.passages import Passages

_REBUILT_BELOW = 2_000
_MERGE_STEPS, _MERGE_PAGES = 8, 8  # at most, after each write
_INSERT = "INSERT INTO search (rowid, terms) VALUES (?, ?)"
_DELETE = "INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)"
# In SQLite 3.40 each 'optimize' adds empty levels to the index, which at 2,000 is taken for
# damaged. Row 10 lists the levels, at two bytes for an empty one.
_HAS_TOO_MANY_LEVELS = "SELECT 1 FROM search_data WHERE id = 10 AND length(block) > 3000"


class Entry(NamedTuple):
    seq: int
    form: str
    keys: str
    terms: str


def entry_of(source: Source) -> Entry:
    """Tokenizes a source. This is most of the work of indexing, so do it before the write."""
    return _entry(source.seq, form_of(source.searchable), "")


def _entry(seq: int, form: str, keys: str) -> Entry:
    return Entry(seq, form, keys, _terms(form, keys))


class Search:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.passages = Passages(db)

    def add(self, entries: Sequence[Entry]) -> None:
        """Indexes sources, skipping any deleted meanwhile. Existing keys are kept."""
        seqs = [each.seq for each in entries]
        keys = {seq: self._pop(seq)[1] for seq in self._present_in("search_text", seqs)}
        # In order and in one run, or FTS5 would write a segment for each.
        self._put(
            sorted(_entry(e.seq, e.form, keys[e.seq]) if e.seq in keys else e for e in entries)
        )

    def existing(self, source_ids: Sequence[str]) -> list[str]:
        select = "SELECT id FROM source WHERE id IN (SELECT value FROM json_each(?))"
        return [found for (found,) in self._db.execute(select, json.dumps(source_ids))]

    def set_keys(self, source: Source, keys: str) -> None:
        """Replaces the extra terms, in search form, by which a source is also found."""
        self._pop(source.seq)
        self._put([_entry(source.seq, form_of(source.searchable), keys)])

    def remove(self, source: Source) -> None:
        """Removes a source and its keys from the index. Call it before deleting its row."""
        self._pop(source.seq)

    def compact(self) -> None:
        """Rewrites the index, so that no page keeps a term that was removed."""
        execute = self._db.execute
        with self._db.write(), self._db.write_lock.maintenance():
            seqs = self._db.column("SELECT seq FROM search_text LIMIT ?", _REBUILT_BELOW)
            if len(seqs) < _REBUILT_BELOW or self._db.rows(_HAS_TOO_MANY_LEVELS):
                execute("INSERT INTO search (search) VALUES ('delete-all')")
                for seq, form, keys in execute("SELECT * FROM search_text"):
                    execute(_INSERT, seq, _terms(form, keys))
                return
            # FTS5 keeps its notes of deleted terms when it merges segments of a like size. The
            # second merge, of the whole index with a tiny segment, drops them.
            for _ in range(2):
                execute(_INSERT, 0, "0")
                execute(_DELETE, 0, "0")
                execute("INSERT INTO search (search) VALUES ('optimize')")

    def _put(self, entries: Sequence[Entry]) -> None:
        present = self._present_in("source", [each.seq for each in entries])
        kept = [each for each in entries if each.seq in present]
        self._db.insert_all("search_text", [(each.seq, each.form, each.keys) for each in kept])
        self._db.insert_all("search (rowid, terms)", [(each.seq, each.terms) for each in kept])
        self._merge()

    def _merge(self) -> None:
        """Merges the index's segments, a few pages at a time."""
        for _ in range(_MERGE_STEPS):
            before = self._db.changes
            self._db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", _MERGE_PAGES)
            if self._db.changes - before < 2:  # how FTS5 says that it found nothing to do
                return

    def _present_in(self, table: str, seqs: list[int]) -> set[int]:
        select = f"SELECT seq FROM {table} WHERE seq IN (SELECT value FROM json_each(?))"
        return set(self._db.column(select, json.dumps(seqs)))

    def _pop(self, seq: int) -> tuple[str, str]:
        """Removes a source's entry, and returns its form and keys."""
        select = "SELECT words, keys FROM search_text WHERE seq = ?"
        for form, keys in self._db.execute(select, seq).fetchall():
            self._db.execute(_DELETE, seq, _terms(form, keys))
            self._db.execute("DELETE FROM search_text WHERE seq = ?", seq)
            return form, keys
        return "", ""


def _terms(form: str, keys: str) -> str:
    return " ".join(terms_of(f"{form} {keys}"))
