"""Walks the real schema, so that a table or column that forgetting or export would miss fails."""

import gc
import json
import re
from pathlib import Path

import pytest

from store import rewind
from store.db import schema
from store.tables.singletons import Singleton

# Text that is an id, a time, or one of a fixed set of names. A new column goes here only if it
# can never hold anyone's words; if it can, it belongs in a ledger's `prose`.
WORDLESS = {
    "appraisal": "occasion decision",
    "bubble": "state",
    "change": "ledger action judge agent_version origin",
    "command": "fingerprint",
    "concern": "kind basis state yearly",
    "desire": "kind state concern_ids wait_condition waiting_since exploration_target",
    "dimension": "drive",
    "edge": "kind relation",
    "edit": "action judge",
    "fact": "state since until line replaced_by kind subject",
    "growth_change": "dimension parameter state lacks",
    "growth_review": "day timezone",
    "trait": "state",
    "habit": "name in_file",
    "link": "account owner cursor reply_token refused_until limited_until",
    "job": "actor kind key state",
    "mark": "value",
    "memory_use": "occasion kind",
    "message": "kind channel state",
    "model_call": "role model",
    "moment": "kind",
    "node": "kind",
    "phase": "phase until",
    "reminder": "state repeat rrule calendar zone",
    "segment": "fault",
    "step": "kind status",
    "task": "state",
    "delivery": "channel state",
    "exploration": "kind state executor halt",
    "observation": "sha256",
    "plan": "state",
    "plan_step": "kind after state",
    "ruling": "action condition",
    "share": "mode channel",
    "signal": "since until",
    "stance": "dimensions rests_on",
    "summary": "basis",
    "understanding": "basis",
}
# Words outside the ledgers, which the code for forgetting names one by one.
ERASED = {
    "source": "role text speaker channel thread replaced_by attachments quote",
    "bubble": "text note",
    "change": "changed reason",
    "command": "result",
    "edit": "refused",
    "job": "payload error",
}
# The tables that are no ledgers, and whose references to one are followed by that code.
FOLLOWED = {"evidence", "bubble", "message"}


@pytest.fixture
def store(rig):
    return rig().store


def tables(store):
    return [*schema.kept_tables(store.db.sql.connection()), *schema.TRANSIENT]


def uncovered(store):
    for table in tables(store):
        covered = f"id at {WORDLESS.get(table, '')} {ERASED.get(table, '')}".split()
        if ledger := store.ledgers.get(table):
            covered += ["reason", "judge", *ledger.prose]
        for name, column in schema.columns(store.db, table).items():
            plain = column.type in ("INTEGER", "REAL") or name.endswith(("_id", "_at"))
            if not plain and name not in covered:
                yield f"{table}.{name}"


def test_every_column_that_can_hold_words_is_erased(store):
    assert list(uncovered(store)) == []


def test_every_stored_time_has_a_meaning_for_when_the_clock_is_set_back(store):
    columns = [(table, name) for table in tables(store) for name in schema.columns(store.db, table)]
    marks = [each for each in gc.get_objects() if type(each) is Singleton]
    fields = [(mark._name, name) for mark in marks for name in mark._record.model_fields]
    times = [each for each in columns + fields if re.search(r"(^|_)(at|since|until)$", each[1])]
    assert {("attention", "next_look_at"), ("job", "due_at")} <= set(times)
    assert [each for each in times if not rewind.meaning_of(*each)] == []


def test_a_new_table_or_column_is_noticed(store):
    store.db.execute("CREATE TABLE diary (id TEXT, page TEXT)")
    store.db.execute("ALTER TABLE concern ADD COLUMN aside TEXT")
    assert list(uncovered(store)) == ["concern.aside", "diary.page"]


def test_every_table_with_revisions_is_a_ledger_whose_prose_exists(store):
    shaped = {table for table in tables(store) if "needs_review" in schema.columns(store.db, table)}
    assert shaped == set(store.ledgers)
    for name, ledger in store.ledgers.items():
        assert {*ledger.prose, *ledger.follows} <= set(schema.columns(store.db, name))


def test_no_reference_stands_in_the_way_of_forgetting(store):
    select = "SELECT on_delete FROM pragma_foreign_key_list(?)"
    for table in {*tables(store), *schema.DERIVED} - FOLLOWED:
        assert {rule for (rule,) in store.db.execute(select, table)} <= {"CASCADE", "SET NULL"}
    for table in schema.DERIVED:
        assert "source" in store.db.column('SELECT "table" FROM pragma_foreign_key_list(?)', table)


def test_every_entry_is_explained_and_exported(rig):
    kin = rig()
    kin.hear("明天下午三点面试，好紧张")
    kin.live(hours=32)
    lines = Path(kin.call("archive.export")["path"]).read_text().splitlines()
    rows = [row for row in map(json.loads, lines) if "table" in row]
    for name, ledger in kin.store.ledgers.items():
        ids = {entry.id for entry in ledger.all()}
        assert {row["row"]["id"] for row in rows if row["table"] == name} == ids
        assert all(kin.call("why", subject=each)["steps"] for each in ids)
    assert {"source", "change", "evidence", "bubble", "concern"} <= {row["table"] for row in rows}
