"""Finds where the words of some sources turn up in the tables, whether or not they are cited.

The first scan is slow, and belongs in a read transaction. Later scans read only what has been
written since, so the transaction that erases does not block other writers for long.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from kind.errors import Damaged
from kind.mind.history import DAEMON, RULES
from kind.mind.ranking.forms import form_of
from kind.mind.sources import Role, Source
from kind.mind.text.quote_match import QuoteMatcher
from store.db.times import stamp

if TYPE_CHECKING:
    from store import Store

Key = tuple[str, str]  # a ledger's name, and an entry's id
Row = tuple[str, str]  # an id, and its text

_TEMPLATED = """
    SELECT bubble.id FROM bubble JOIN change ON ledger = 'message' AND entry_id = message_id
    WHERE bubble.id IN (SELECT value FROM json_each(?)) AND action = 'draft' AND judge IN (?, ?)"""

_CONTAINING = """
    SELECT id, text FROM search
    CROSS JOIN search_text ON search_text.seq = search.rowid
    CROSS JOIN source ON source.seq = search.rowid
    WHERE search MATCH ?3 AND instr(replace(words, ' ', ''), ?4) AND ({among})"""
_BY_OWNER = "+role IN ('owner', 'owner_in_story')"
_BY_KIN = "+role IN ('kin', 'kin_in_story')"
# The clock may have been set back, so whatever came later in sequence is later too.
_SAID_LATER = "(+at >= ?1 OR source.seq > ?2 AND NOT historical)"
_CHANGED_LATER = "(recorded_at >= ?1 OR revision >= ?2)"
_DRAFTED_LATER = (
    "SELECT entry_id FROM change WHERE ledger = 'message' AND action = 'draft' AND revision >= ?2"
)
_FIRST_CITING = """
    SELECT revision FROM evidence CROSS JOIN source ON source.id = source_id
    WHERE seq >= ? ORDER BY revision LIMIT 1"""
_MAX_LOOKUPS = 200  # past this, it is quicker to read everything once


def ids_in(entries: set[Key], ledger: str) -> list[str]:
    return [key for name, key in entries if name == ledger]


def _texts(source: Source) -> list[str]:
    return [source.text, *(each.text for each in source.attachments)]


class Quotations:
    def __init__(
        self, store: "Store", asked: Sequence[Source], cause: "Quotations | None" = None
    ) -> None:
        """Starts a search. It looks back as far as `cause`, the one that led to these sources."""
        self._store, self._db = store, store.db
        self._since = min((stamp(source.recorded_at) for source in asked), default="")
        self._said_at = min((stamp(source.at) for source in asked), default="")
        self._seq = min((source.seq for source in asked), default=0)
        self.repeated_in: list[str] = []  # the sources that stay, and have a passage of it
        self.wording = self._build_matcher(asked)
        if cause:
            self._since = min(self._since, cause._since)
            self._said_at = min(self._said_at, cause._said_at)
            self._seq = min(self._seq, cause._seq)
        citing = self._db.rows(_FIRST_CITING, self._seq)
        self._revision = citing[0][0] if citing else self._last("revision", "change") + 1
        self._sources, self._sources_read = set[str](), 0
        self._entries, self._entries_read = set[Key](), 0
        self._changes, self._changes_read = set[int](), 0

    def _build_matcher(self, asked: Sequence[Source]) -> QuoteMatcher:
        """Builds a matcher for the sources' own words. A templated bubble has none."""
        ids, bubble_ids = {each.id for each in asked}, [each.message_id for each in asked]
        templated = self._db.column(_TEMPLATED, json.dumps(bubble_ids), RULES, DAEMON)
        own = [source for source in asked if source.message_id not in templated]
        wording = QuoteMatcher(text for source in own or asked for text in _texts(source))

        others, earlier = _BY_OWNER, f"{_BY_KIN} AND NOT {_SAID_LATER}"
        if kins := all(source.role is Role.KIN for source in asked):
            # Neither Kin's turns of phrase nor what it had read are quotations of it.
            others += f" OR {earlier} OR +role = 'document' AND source.seq < ?2"
        bounds = self._said_at, self._seq
        rows = self._candidates(wording, others, bounds)
        named = [key for key, text in rows if key not in ids and wording.discount(str(text))]
        if not kins:
            rows = self._candidates(wording, earlier, bounds)
            named += [key for key, text in rows if wording.is_quoted_in(str(text))]
        self.repeated_in = list(dict.fromkeys(named))
        return wording if own else QuoteMatcher(())

    def _candidates(
        self, wording: QuoteMatcher, among: str, bounds: tuple[str, int]
    ) -> Iterator[Row]:
        """Yields retained sources that may share wording. Only this scan trusts the index."""
        rest = "TRUE"
        if len(wording.clues) <= _MAX_LOOKUPS:
            with suppress(Damaged), self._db.translate_errors():
                for clue in sorted(wording.clues):
                    yield from self._containing(clue, among, bounds)
                for term in sorted(wording.particular_terms):
                    for row in self._containing(term, among, bounds):
                        if term not in wording.particular_terms:
                            break
                        yield row
                rest = "seq NOT IN (SELECT seq FROM search_text)"
        # Each bound must be named, whether or not `among` has a use for it.
        select = f"SELECT id, text FROM source WHERE ({among}) AND ?2 NOTNULL AND {rest}"
        yield from self._db.execute(select, *bounds)

    def _containing(self, words: str, among: str, bounds: tuple[str, int]) -> Iterator[Row]:
        terms = form_of(words).split()
        match = " AND ".join(f'"{term}"' for term in terms)
        return self._db.execute(_CONTAINING.format(among=among), *bounds, match, "".join(terms))

    def sources(self) -> set[str]:
        """Returns the ids of Kin's later messages and memory file paragraphs that quote them."""
        select = (
            "SELECT id, text FROM source "
            f"WHERE seq > ?3 AND (+role = 'document' OR {_BY_KIN} AND {_SAID_LATER})"
        )
        self._sources.update(self._quoting(select, self._said_at, self._seq, self._sources_read))
        self._sources_read = self._last("seq", "source")
        return self._sources

    def entries(self) -> set[Key]:
        """Returns the entries that quote them. Any new entry or bubble comes with a change."""
        read = self._entries_read
        written = f"SELECT entry_id FROM change WHERE revision > {read}"
        unread = f"id IN ({written})" if read else "TRUE"
        for name, ledger in self._store.ledgers.items():
            for column in ledger.prose:
                select = f'SELECT id, "{column}" FROM "{name}" WHERE "{column}" > \'\' AND {unread}'
                self._entries.update((name, key) for key in self._quoting(select))
        select = (
            "SELECT message_id, group_concat(text, ' ') FROM bubble WHERE message_id IN "
            f"(SELECT id FROM message WHERE (created_at >= ?1 OR id IN ({_DRAFTED_LATER})) "
            f"AND {unread}) GROUP BY message_id"
        )
        outbox = self._store.outbox.name
        quoting = self._quoting(select, self._since, self._revision)
        self._entries.update((outbox, key) for key in quoting)
        self._entries_read = self._last("revision", "change")
        return self._entries

    def changes(self) -> set[int]:
        """Returns the revisions whose reason or old values repeat the words, cited or not."""
        select = (
            f"SELECT revision, reason, changed FROM change WHERE revision > ?3 AND {_CHANGED_LATER}"
        )
        bounds = self._since, self._revision, self._changes_read
        for revision, reason, changed in self._db.execute(select, *bounds):
            if self.wording.is_echoed_in(reason) or self.wording.is_quoted_in(changed):
                self._changes.add(revision)
        self._changes_read = self._last("revision", "change")
        return self._changes

    def _quoting(self, select: str, *params: object) -> list[str]:
        rows = self._db.execute(select, *params)
        return [key for key, text in rows if self.wording.is_quoted_in(str(text))]

    def _last(self, column: str, table: str) -> int:
        return int(self._db.execute(f"SELECT max({column}) FROM {table}").fetchone()[0] or 0)
