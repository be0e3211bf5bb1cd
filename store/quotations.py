"""Finds where the words of some sources turn up in the tables, whether or not they are cited.

The first look reads every text, and belongs in a reader. Each later one reads only what has been
written since, so the transaction that erases keeps no other writer waiting.
"""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kind.mind.history import DAEMON, RULES
from kind.mind.sources import Role, Source
from kind.mind.wording import Wording
from store.database import stamp

if TYPE_CHECKING:
    from store import Store

Key = tuple[str, str]  # a ledger's name, and an entry's id

_TEMPLATED = """
    SELECT bubble.id FROM bubble JOIN change ON ledger = 'message' AND entry_id = message_id
    WHERE bubble.id IN (SELECT value FROM json_each(?)) AND action = 'draft' AND judge IN (?, ?)"""


class Quotations:
    def __init__(
        self, store: "Store", asked: Sequence[Source], cause: "Quotations | None" = None
    ) -> None:
        """`cause` is the search that led to these sources, and this one looks back as far."""
        self._store, self._db = store, store.db
        self._since = min((stamp(source.recorded_at) for source in asked), default="")
        self._said_at = min((stamp(source.at) for source in asked), default="")
        self.repeated_in: list[str] = []  # the sources that stay, and have a passage of it
        self.wording = self._particular_wording(asked)
        if cause:
            self._since = min(self._since, cause._since)
            self._said_at = min(self._said_at, cause._said_at)
        self._sources, self._sources_read = set[str](), 0
        self._entries, self._entries_read = set[Key](), 0
        self._changes, self._changes_read = set[int](), 0

    def _particular_wording(self, asked: Sequence[Source]) -> Wording:
        """A bubble made from a template has none: all its words came from somewhere else."""
        ids, bubble_ids = {each.id for each in asked}, [each.message_id for each in asked]
        templated = self._db.column(_TEMPLATED, json.dumps(bubble_ids), RULES, DAEMON)
        own = [source for source in asked if source.message_id not in templated]
        wording = Wording(source.text for source in own or asked)

        others, earlier = "+role = 'owner'", "+role = 'kin' AND +at < ?1"
        if kins := all(source.role is Role.KIN for source in asked):
            # Neither Kin's turns of phrase nor what it had read are quotations of it.
            others += f" OR {earlier} OR +role = 'document' AND seq < ?2"
        bounds = (self._said_at, min((each.seq for each in asked), default=0)) if kins else ()
        for key, text in self._db.execute(f"SELECT id, text FROM source WHERE {others}", *bounds):
            if key not in ids and wording.discount(str(text)):
                self.repeated_in.append(key)
        if not kins:
            rows = self._db.execute(f"SELECT id, text FROM source WHERE {earlier}", self._said_at)
            self.repeated_in += [key for key, text in rows if wording.is_quoted_in(str(text))]
        return wording if own else Wording(())

    def sources(self) -> set[str]:
        """Kin's messages since, and paragraphs of memory files."""
        select = (
            "SELECT id, text FROM source "
            "WHERE seq > ? AND (+role = 'document' OR +role = 'kin' AND +at >= ?)"
        )
        self._sources.update(self._quoting(select, self._sources_read, self._said_at))
        self._sources_read = self._last("seq", "source")
        return self._sources

    def entries(self) -> set[Key]:
        """No entry is written without a change, and no bubble without its message."""
        read = self._entries_read
        written = f"SELECT entry_id FROM change WHERE revision > {read}"
        unread = f"id IN ({written})" if read else "TRUE"
        for name, ledger in self._store.ledgers.items():
            for column in ledger.prose:
                select = f'SELECT id, "{column}" FROM "{name}" WHERE "{column}" > \'\' AND {unread}'
                self._entries.update((name, key) for key in self._quoting(select))
        select = (
            "SELECT message_id, group_concat(text, ' ') FROM bubble WHERE message_id IN "
            f"(SELECT id FROM message WHERE created_at >= ? AND {unread}) GROUP BY message_id"
        )
        outbox = self._store.outbox.name
        self._entries.update((outbox, key) for key in self._quoting(select, self._since))
        self._entries_read = self._last("revision", "change")
        return self._entries

    def changes(self) -> set[int]:
        """A judge's remarks, and old revisions, may hold the words without citing them."""
        select = (
            "SELECT revision, reason, changed FROM change WHERE revision > ? AND recorded_at >= ?"
        )
        for revision, reason, changed in self._db.execute(select, self._changes_read, self._since):
            if self.wording.is_echoed_in(reason) or self.wording.is_quoted_in(changed):
                self._changes.add(revision)
        self._changes_read = self._last("revision", "change")
        return self._changes

    def _quoting(self, select: str, *params: object) -> list[str]:
        rows = self._db.execute(select, *params)
        return [key for key, text in rows if self.wording.is_quoted_in(str(text))]

    def _last(self, column: str, table: str) -> int:
        return int(self._db.execute(f"SELECT max({column}) FROM {table}").fetchone()[0] or 0)
