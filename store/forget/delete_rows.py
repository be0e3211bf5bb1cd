"""Deletes forgotten sources from the tables, with all that a `ForgetPlan` found to be affected."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from kind.mind.affect.scores import Curve
from kind.mind.history import Cause
from kind.mind.outbox import ACCEPTED, CANCELLED, UNSENT
from kind.mind.sources import Role
from kind.records import BLANK
from store.db import schema
from store.db.database import Database
from store.db.ledger import Ledger
from store.db.prepared import AMONG
from store.forget.quotations import Key, ids_in

if TYPE_CHECKING:
    from store import Store

# Error texts outside the ledgers, which may quote a source: table, column and blank value.
_ERROR_COLUMNS = (("job", "error", BLANK), ("edit", "refused", "[]"))
# An internal event alone will do, unless the change has been blanked for what else it cited.
_LAST_SURVIVING = f"""
    SELECT revision FROM change CROSS JOIN evidence USING (revision)
    CROSS JOIN source ON source.id = source_id
    WHERE ledger = ? AND entry_id = ? AND NOT source_id {AMONG} AND (role != ? OR reason != ?)
    ORDER BY revision DESC LIMIT 1"""


class RowDeleter:
    """Deletes and blanks rows, inside the caller's transaction."""

    def __init__(self, store: "Store", source_ids: set[str], now: datetime) -> None:
        self._store, self._db = store, store.db
        self._ids, self._now = source_ids, now

    def blank_echoes(self, revisions: set[int], echoes: Callable[[str], bool]) -> None:
        """Blanks the changes and error texts that repeat forgotten words without citing them."""
        select = f"SELECT revision, ledger, changed FROM change WHERE revision {AMONG}"
        for revision, name, changed in self._db.rows(select, revisions):
            self._blank_change(self._store.ledgers[name], revision, changed)
        select = "SELECT id, result FROM command WHERE instr(result, 'refused')"
        for key, result in self._db.rows(select):
            if echoes(result) and "refused" in (answer := _parsed(result)):
                result = json.dumps(answer | {"refused": [BLANK] * len(answer["refused"])})
                self._db.execute("UPDATE command SET result = ? WHERE id = ?", result, key)
        for table, column, blank in _ERROR_COLUMNS:
            select = f"SELECT id, {column} FROM {table} WHERE {column} != ?"
            for key, text in self._db.rows(select, blank):
                if echoes(text):
                    self._db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", blank, key)

    def blank(self, entries: set[Key]) -> None:
        """Blanks the text of entries that outlast the forgotten sources."""
        self._blank_bubbles(ids_in(entries, self._store.outbox.name))
        for name, key in sorted(entries):
            self._blank(self._store.ledgers[name], key)

    def delete(self, entries: set[Key]) -> None:
        """Deletes the entries that have no other evidence, and the sources themselves."""
        linked = [name for name in self._store.ledgers if schema.cascades(self._db, name)]
        before = self._keys(linked)
        desires = ids_in(entries, self._store.desires.name)
        self._db.rows(f"UPDATE message SET desire_id = NULL WHERE desire_id {AMONG}", desires)
        self._delete_history(entries)
        for name, key in sorted(entries):
            self._remove(name, key)
        self._db.rows(f"DELETE FROM evidence WHERE source_id {AMONG}", self._ids)
        self._db.rows(f"DELETE FROM source WHERE id {AMONG}", self._ids)
        self._delete_history(before - self._keys(linked) - entries)  # gone by cascade

    def _blank_bubbles(self, message_ids: list[str]) -> None:
        """Blanks and cancels bubbles. Receipts stay, since the contact limits count them."""
        mine = f"message_id {AMONG}"
        self._db.rows(f"UPDATE bubble SET text = ?, note = NULL WHERE {mine}", BLANK, message_ids)
        cancel = f"UPDATE bubble SET state = ? WHERE state = ? AND {mine}"
        self._db.rows(cancel, CANCELLED, UNSENT, message_ids)
        hide = (
            f"UPDATE bubble SET shown_at = sent_at WHERE state = ? AND shown_at IS NULL AND {mine}"
        )
        self._db.rows(hide, ACCEPTED, message_ids)

    def _blank(self, ledger: Ledger[Any], key: str) -> None:
        select = (
            f"SELECT revision, changed, EXISTS (SELECT 1 FROM evidence WHERE source_id {AMONG} "
            "AND evidence.revision = change.revision) "
            "FROM change WHERE ledger = ? AND entry_id = ? ORDER BY revision"
        )
        changes = self._db.rows(select, self._ids, ledger.name, key)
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
            left = self._store.sources.named(set(entry.evidence_ids) - self._ids)
            if ledger.cumulative or any(source.role is not Role.INTERNAL for source in left):
                ledger.put_under_review(entry, Cause("forget", "", self._now), left)
            elif not (isinstance(entry, Curve) and self._revert_curve(entry)):
                self._remove(ledger.name, key)

    def _revert_curve(self, curve: Curve) -> bool:
        """Reverts a score to its last surviving event. Returns False if it cannot."""
        store, entry_key = self._store, (self._store.curves.name, curve.id)
        found = self._db.rows(_LAST_SURVIVING, *entry_key, self._ids, Role.INTERNAL, BLANK)
        if not (found and (change := store.history.by_revision(found[0][0]))):
            return False
        try:
            earlier = store.curves.after(change)
        except ValueError:  # damaged history must not stop the forgetting
            return False
        self._delete_changes(
            "ledger = ? AND entry_id = ? AND revision > ?", *entry_key, change.revision
        )
        left = store.sources.named(set(change.evidence_ids) - self._ids)
        suspect = change.reason == BLANK or any(source.replaced_by for source in left)
        # Growth since then still holds, and the next tick turns a grown curve toward it.
        earlier = earlier.replace(
            needs_review=earlier.needs_review or suspect, grown=earlier.grown or curve.grown
        )
        store.curves.save(earlier, Cause("forget", change.reason, self._now, left, change.judge))
        return True

    def _blank_change(self, ledger: Ledger[Any], revision: int, changed: str) -> None:
        kept = {k: BLANK if k in ledger.prose else v for k, v in _parsed(changed).items()}
        update = "UPDATE change SET changed = ?, reason = ? WHERE revision = ?"
        self._db.execute(update, json.dumps(kept, ensure_ascii=False), BLANK, revision)
        update = (
            f'UPDATE "{ledger.name}" SET reason = ?1 WHERE revision = ?2 '
            "AND id = (SELECT entry_id FROM change WHERE revision = ?2)"
        )
        self._db.execute(update, BLANK, revision)

    def _remove(self, name: str, key: str) -> None:
        self._db.execute(f'DELETE FROM "{name}" WHERE id = ?', key)
        if name in self._store.mind_ledgers:  # the revision that hosts have read must not fall
            self._store.history.append(name, key, {}, Cause("forget", "", self._now))

    def _delete_history(self, entries: set[Key]) -> None:
        for name in {name for name, _ in entries}:
            self._delete_changes(f"ledger = ? AND entry_id {AMONG}", name, ids_in(entries, name))

    def _delete_changes(self, which: str, *params: object) -> None:
        revisions = f"SELECT revision FROM change WHERE {which}"
        self._db.rows(f"DELETE FROM evidence WHERE revision IN ({revisions})", *params)
        self._db.rows(f"DELETE FROM change WHERE {which}", *params)

    def _keys(self, names: list[str]) -> set[Key]:
        return {
            (name, key) for name in names for key in self._db.column(f'SELECT id FROM "{name}"')
        }


def _blanks(db: Database, ledger: Ledger[Any], key: str) -> dict[str, str | None]:
    """Returns, for each prose column, a blank value with which its record still validates."""
    described, blanks = schema.columns(db, ledger.name), dict[str, str | None]()
    for name in ledger.prose:
        if name in ledger.nested:
            blanks[name] = None if described[name].nullable else "[]"
        else:
            blanks[name] = key if described[name].unique else BLANK
    return blanks


def _parsed(text: str) -> dict[str, Any]:
    """Parses a JSON object. Corrupt JSON is dropped whole, since it may hold anything."""
    try:
        return dict(json.loads(text))
    except (TypeError, ValueError):
        return {}
