"""Moves the stored times that a clock set back has left in the future.

It goes by the names of columns and of JSON fields, so a new table needs nothing here unless it
brings a new name. `tests/store/test_coverage.py` fails on one that is not listed.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from enum import Enum, auto
from typing import Any

from kind.mind.setbacks import Setback
from store.db import schema
from store.db.database import Database
from store.db.times import stamp, unstamp


class Meaning(Enum):
    PAST = auto()  # when something happened: it keeps its age, and its place in the order
    WAIT = auto()  # when a wait ends: it keeps the time that it had left
    APPOINTMENT = auto()  # a date: it stays, unless it was worked out from a wrong one
    FIXED = auto()  # not of this clock, or mended by its own rules


_NAMES = {
    Meaning.PAST: """
        at active_at agreed_at asked_at born_at closed_at created_at day ended_at established_at
        felt_at finished_at first_at first_seen_at heard_at last_at looked_at made_at offered_at
        opened_at present_at proposed_at read_at recorded_at registered_at reverted_at revoked_at
        said_at sent_at shown_at since started_at taken_in_at talked_at updated_at waiting_since""",
    Meaning.WAIT: """
        job.due_at lapses_at limited_until next_look_at refused_until retry_at review_at
        stance.expires_at until""",
    Meaning.APPOINTMENT: "closes_at concern.due_at desire.expires_at opens_at",
    Meaning.FIXED: "paired_at pause.until reminder.due_at wall_at",
}
_MEANINGS = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
# A table, its JSON column, the name under which that one's fields are listed, and the rows to read.
_JSON = (
    ("change", "changed", "ledger", "recorded_at > ?1"),
    ("dimension", "drive", "id", "?1 NOTNULL"),
    ("mark", "value", "id", "id != 'clock' AND ?1 NOTNULL"),
)
_SET_SINCE = """
    SELECT entry_id FROM change WHERE ledger = ?2 AND recorded_at > ?1
    AND CASE WHEN json_valid(changed) THEN json_type(changed, '$.' || ?3) END NOTNULL"""
# The last message that stays where it is, and the first to be stamped by the new clock.
_BOUNDS = """
    SELECT (SELECT max(recorded_at) FROM source WHERE recorded_at <= ?1),
        (SELECT min(recorded_at) FROM source
            WHERE seq > (SELECT max(seq) FROM source WHERE recorded_at > ?1))"""


def meaning_of(table: str, name: str) -> Meaning | None:
    return _MEANINGS.get(f"{table}.{name}") or _MEANINGS.get(name)


class Rewind:
    """Works in the caller's transaction, and reads whole tables. A setback is rare."""

    def __init__(self, db: Database, setback: Setback) -> None:
        self._db, self._setback, self._now = db, setback, setback.now
        [(before, after)] = db.rows(_BOUNDS, setback.now)
        self._latest = unstamp(after) or setback.now
        self._earliest = min(unstamp(before) or setback.now - setback.by, self._latest)

    def jobs(self) -> None:
        self._column("job", "created_at")
        self._column("job", "due_at")

    def everything(self) -> None:
        # These three go by `recorded_at`, and so come before it is moved.
        if self._setback.is_long:
            self._appointments()
        for place in _JSON:
            self._json(*place)
        self._messages()
        for table, column in self._columns(Meaning.PAST, Meaning.WAIT):
            if (table, column) != ("source", "at"):
                self._column(table, column)

    def _appointments(self) -> None:
        for table, column in self._columns(Meaning.APPOINTMENT):
            select = f'SELECT rowid, "{column}" FROM "{table}" WHERE id IN ({_SET_SINCE})'
            for rowid, stored in self._db.rows(select, self._now, table, column):
                if (at := unstamp(stored)) and at > self._now:
                    self._set(table, column, rowid, at - self._setback.days)

    def _messages(self) -> None:
        """A message that a host dated ahead is no fault of this clock's, and stays ahead."""
        select = "SELECT seq, at, recorded_at FROM source WHERE at > ?"
        for seq, stored, recorded in self._db.rows(select, self._now):
            at, recorded_at = unstamp(stored), unstamp(recorded)
            if at and recorded_at:
                if at <= max(recorded_at, self._setback.was):
                    self._set("source", "at", seq, self._moved(at, Meaning.PAST))
                elif recorded_at > self._now:
                    self._set("source", "at", seq, self._moved(at, Meaning.WAIT))

    def _column(self, table: str, column: str) -> None:
        select = f'SELECT rowid, "{column}" FROM "{table}" WHERE "{column}" > ?'
        for rowid, stored in self._db.rows(select, self._now):
            if at := unstamp(stored):
                self._set(table, column, rowid, self._moved(at, meaning_of(table, column)))

    def _json(self, table: str, column: str, owner: str, among: str) -> None:
        select = (
            f"SELECT rowid, {owner}, {column} FROM {table} WHERE {among} AND json_valid({column})"
        )
        for rowid, name, stored in self._db.rows(select, self._now):
            value = json.loads(stored)
            if (moved := self._within(value, name, "")) != value:
                text = json.dumps(moved, ensure_ascii=False, separators=(",", ":"))
                self._set(table, column, rowid, text)

    def _within(self, value: Any, owner: str, name: str) -> Any:
        if isinstance(value, dict):
            return {key: self._within(each, owner, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self._within(each, owner, name) for each in value]
        at = unstamp(value)
        moved = self._moved(at, meaning_of(owner, name)) if at else None
        return stamp(moved) if moved and moved != at else value

    def _moved(self, at: datetime, meaning: Meaning | None) -> datetime:
        if at <= self._now or meaning not in (Meaning.PAST, Meaning.WAIT):
            return at
        moved = max(at - self._setback.by, self._earliest)
        return min(moved, self._latest) if meaning is Meaning.PAST else moved

    def _columns(self, *meanings: Meaning) -> Iterator[tuple[str, str]]:
        for table in (*schema.kept_tables(self._db.sql.connection()), *sorted(schema.TRANSIENT)):
            for column in schema.columns(self._db, table):
                if meaning_of(table, column) in meanings:
                    yield table, column

    def _set(self, table: str, column: str, rowid: int, value: object) -> None:
        self._db.execute(f'UPDATE "{table}" SET "{column}" = ? WHERE rowid = ?', value, rowid)
