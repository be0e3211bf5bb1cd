"""Finds all that holds or rests on some sources, and takes it out of the tables.

It knows the ledgers only by what they declare (see `Ledger`), so a new one needs nothing here.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from kind.mind.history import Cause
from kind.mind.outbox import ACCEPTED, CANCELLED, UNSENT
from kind.mind.records import BLANK
from kind.mind.sources import Role, Source, source_id
from store import schema
from store.database import Database
from store.ledger import Ledger
from store.quotations import Key, Quotations

if TYPE_CHECKING:
    from store import Store

_AMONG = "IN (SELECT value FROM json_each(?))"
# Complaints kept outside the ledgers, which may repeat what they complain of, and their blanks.
_REMARKS = (("job", "error", BLANK), ("edit", "refused", "[]"))


@dataclass
class Survey:
    """What forgetting would take."""

    sources: dict[str, Source]
    ids: set[str]  # to be tombstoned: those too that are damaged, or are bubbles still in flight
    deleted: set[Key] = field(default_factory=set)
    blanked: set[Key] = field(default_factory=set)


class Erasure:
    """The forgetting of some sources. Its first survey is slow, and may be made in a reader."""

    def __init__(self, store: "Store", source_ids: Collection[str]) -> None:
        self._store, self._db = store, store.db
        self._ids = store.sources.with_earlier_versions(source_ids)
        self.asked = store.sources.named(self._ids)
        self._quotations = [Quotations(store, self.asked)]
        self.repeated_in = self._quotations[0].repeated_in

    def quotes(self, text: str) -> bool:
        return any(each.wording.is_quoted_in(text) for each in self._quotations)

    def echoes(self, text: str) -> bool:
        return any(each.wording.is_echoed_in(text) for each in self._quotations)

    def survey(self) -> Survey:
        """An answer gives its question away, so a finding that is touched is forgotten whole."""
        survey = self._survey()
        while found := self._findings(survey.deleted | survey.blanked) - self._ids:
            answers = self._store.sources.named(found)
            self._quotations.append(Quotations(self._store, answers, self._quotations[-1]))
            self._ids |= found
            survey = self._survey()
        return survey

    def echoing_changes(self) -> set[int]:
        """Slow the first time, as a survey is."""
        return set[int]().union(*(each.changes() for each in self._quotations))

    def _survey(self) -> Survey:
        ids = self._ids.union(self._echoing_answers(), *(q.sources() for q in self._quotations))
        tainted = set[Key]().union(*(each.entries() for each in self._quotations))
        while True:
            touched = self._store.history.entries_citing(ids) | tainted
            touched |= self._store.history.resting_on(touched)
            # What Kin said of it is a source too, on which more may rest.
            said, messages = self._said(touched), self._messages_of(ids)
            if said <= ids and messages <= touched:
                break
            ids, tainted = ids | said, tainted | messages
        deleted = {key for key in touched if self._rests_only_on(ids, *key)}
        return Survey(self._store.sources.by_ids(ids), ids, deleted, touched - deleted)

    def erase(self, survey: Survey, now: datetime) -> None:
        """In the caller's transaction."""
        store = self._store
        store.sources.keep_last_heard()
        store.tombstones.add(survey.ids)
        for source in survey.sources.values():
            store.search.remove(source)
        self._blank_echoes()
        self._silence([key for name, key in survey.blanked if name == store.outbox.name])
        for name, key in sorted(survey.blanked):
            self._blank(store.ledgers[name], key, survey.ids, now)
        self._delete(survey, now)

    def _echoing_answers(self) -> Iterator[str]:
        for source in self.asked:
            if source.role is Role.OWNER:
                answers = self._store.sources.answers_to(source)
                yield from (answer.id for answer in answers if self.echoes(answer.text))

    def _said(self, entries: set[Key]) -> set[str]:
        messages = [key for name, key in entries if name == self._store.outbox.name]
        select = f"SELECT id FROM bubble WHERE message_id {_AMONG}"
        said = {source_id(bubble_id) for (bubble_id,) in self._rows(select, messages)}
        shares = [key for name, key in entries if name == self._store.shares.name]
        select = f"SELECT source_id FROM share WHERE source_id NOTNULL AND id {_AMONG}"
        return said | {key for (key,) in self._rows(select, shares)}  # through a host

    def _findings(self, entries: set[Key]) -> set[str]:
        findings = [key for name, key in entries if name == self._store.explorations.findings.name]
        select = f"SELECT source_id FROM finding WHERE id {_AMONG}"
        return {key for (key,) in self._rows(select, findings)}

    def _messages_of(self, ids: set[str]) -> set[Key]:
        select = (
            "SELECT bubble.message_id FROM source JOIN bubble ON bubble.id = source.message_id "
            f"WHERE source.id {_AMONG}"
        )
        return {(self._store.outbox.name, key) for (key,) in self._rows(select, ids)}

    def _rests_only_on(self, ids: set[str], name: str, key: str) -> bool:
        """An internal event is an occasion, and supports nothing by itself."""
        select = (
            "SELECT source.id FROM change JOIN evidence USING (revision) "
            "JOIN source ON source.id = source_id WHERE ledger = ? AND entry_id = ? AND role != ?"
        )
        cited = {each for (each,) in self._rows(select, name, key, Role.INTERNAL)}
        return bool(cited) and cited <= ids and not self._store.ledgers[name].lasting

    def _blank_echoes(self) -> None:
        select = f"SELECT revision, ledger, changed FROM change WHERE revision {_AMONG}"
        for revision, name, changed in self._rows(select, self.echoing_changes()):
            self._blank_change(self._store.ledgers[name], revision, changed)
        select = "SELECT id, result FROM command WHERE instr(result, 'refused')"
        for key, result in self._rows(select):
            if self.echoes(result) and "refused" in (answer := _parsed(result)):
                result = json.dumps(answer | {"refused": [BLANK] * len(answer["refused"])})
                self._db.execute("UPDATE command SET result = ? WHERE id = ?", result, key)
        for table, column, blank in _REMARKS:
            select = f"SELECT id, {column} FROM {table} WHERE {column} != ?"
            for key, text in self._rows(select, blank):
                if self.echoes(text):
                    self._db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", blank, key)

    def _silence(self, message_ids: list[str]) -> None:
        """Receipts stay, since the limits on contact count them."""
        mine = f"message_id {_AMONG}"
        self._rows(f"UPDATE bubble SET text = ?, note = NULL WHERE {mine}", BLANK, message_ids)
        cancel = f"UPDATE bubble SET state = ? WHERE state = ? AND {mine}"
        self._rows(cancel, CANCELLED, UNSENT, message_ids)
        hide = (
            f"UPDATE bubble SET shown_at = sent_at WHERE state = ? AND shown_at IS NULL AND {mine}"
        )
        self._rows(hide, ACCEPTED, message_ids)

    def _blank(self, ledger: Ledger[Any], key: str, ids: set[str], now: datetime) -> None:
        select = (
            f"SELECT revision, changed, EXISTS (SELECT 1 FROM evidence WHERE source_id {_AMONG} "
            "AND evidence.revision = change.revision) "
            "FROM change WHERE ledger = ? AND entry_id = ? ORDER BY revision"
        )
        changes = self._rows(select, ids, ledger.name, key)
        if ledger.cumulative:  # it owes nothing to a source until it first cites it
            first = next((index for index, (*_, cites) in enumerate(changes) if cites), 0)
            tainted = changes[first:]
        else:
            tainted = [change for change in changes if change[-1]]
        for revision, changed, _ in tainted:
            self._blank_change(ledger, revision, changed)
        if tainted and tainted[-1] != changes[-1]:
            return  # it has been set afresh since
        for column, value in _blanks(self._db, ledger, key).items():
            update = (
                f'UPDATE "{ledger.name}" SET "{column}" = ? WHERE id = ? AND "{column}" NOTNULL'
            )
            self._db.execute(update, value, key)
        if entry := ledger.find(key):
            left = self._store.sources.named(set(entry.evidence_ids) - ids)
            if ledger.cumulative or any(source.role is not Role.INTERNAL for source in left):
                ledger.put_under_review(entry, Cause("forget", "", now), left)
            else:
                self._remove(ledger.name, key, now)

    def _blank_change(self, ledger: Ledger[Any], revision: int, changed: str) -> None:
        kept = {k: BLANK if k in ledger.prose else v for k, v in _parsed(changed).items()}
        update = "UPDATE change SET changed = ?, reason = ? WHERE revision = ?"
        self._db.execute(update, json.dumps(kept, ensure_ascii=False), BLANK, revision)
        update = (
            f'UPDATE "{ledger.name}" SET reason = ?1 WHERE revision = ?2 '
            "AND id = (SELECT entry_id FROM change WHERE revision = ?2)"
        )
        self._db.execute(update, BLANK, revision)

    def _delete(self, survey: Survey, now: datetime) -> None:
        linked = [name for name in self._store.ledgers if schema.cascades(self._db, name)]
        before = self._keys(linked)
        desires = [key for name, key in survey.deleted if name == self._store.desires.name]
        self._rows(f"UPDATE message SET desire_id = NULL WHERE desire_id {_AMONG}", desires)
        self._delete_history(survey.deleted)
        for name, key in sorted(survey.deleted):
            self._remove(name, key, now)
        self._rows(f"DELETE FROM evidence WHERE source_id {_AMONG}", survey.ids)
        self._rows(f"DELETE FROM source WHERE id {_AMONG}", survey.ids)
        self._delete_history(before - self._keys(linked) - survey.deleted)  # gone by cascade

    def _remove(self, name: str, key: str, now: datetime) -> None:
        self._db.execute(f'DELETE FROM "{name}" WHERE id = ?', key)
        if name in self._store.mind_ledgers:  # the revision that hosts have read must not fall
            self._store.history.append(name, key, {}, Cause("forget", "", now))

    def _delete_history(self, entries: set[Key]) -> None:
        by_ledger = defaultdict(list)
        for name, key in entries:
            by_ledger[name].append(key)
        changes = f"FROM change WHERE ledger = ? AND entry_id {_AMONG}"
        for name, keys in by_ledger.items():
            self._rows(
                f"DELETE FROM evidence WHERE revision IN (SELECT revision {changes})", name, keys
            )
            self._rows(f"DELETE {changes}", name, keys)

    def _keys(self, names: list[str]) -> set[Key]:
        return {
            (name, key) for name in names for key in self._db.column(f'SELECT id FROM "{name}"')
        }

    def _rows(self, sql: str, *params: object) -> list[Any]:
        given = (json.dumps(list(p)) if isinstance(p, list | set) else p for p in params)
        return self._db.execute(sql, *given).fetchall()


def _blanks(db: Database, ledger: Ledger[Any], key: str) -> dict[str, str | None]:
    """For each column of prose, a value without words that its record can still be read with."""
    described, blanks = schema.columns(db, ledger.name), dict[str, str | None]()
    for name in ledger.prose:
        if name in ledger.nested:
            blanks[name] = None if described[name].nullable else "[]"
        else:
            blanks[name] = key if described[name].unique else BLANK
    return blanks


def _parsed(text: str) -> dict[str, Any]:
    """Damaged JSON is dropped whole, since it may hold anything."""
    try:
        return dict(json.loads(text))
    except (TypeError, ValueError):
        return {}
