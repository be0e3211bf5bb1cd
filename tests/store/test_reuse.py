"""What is kept between ticks is never out of date, and does not pile up."""

import re
from contextlib import suppress

import pytest

from kind.mind.contact.gate import Pause
from store.reuse import NEVER_KEPT, Reuse


@pytest.fixture
def kin(rig):
    return rig()


def paused(store):
    with store.write(), store.db.reuse.round():
        return store.singletons.pause.get().paused


def test_a_round_reuses_the_last_one_s_reads_and_no_older_ones():
    reuse, reads = Reuse(), []
    for key in "aaba":
        with reuse.round():
            reuse.of((key,), lambda key=key: reads.append(key))
    assert reads == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("sql", "spoilt"),
    [
        ('UPDATE "concern" SET state = ?', ["concern"]),
        ("INSERT INTO desire (id) VALUES (?)", ["desire"]),
        ('DELETE FROM "job" WHERE id = ?', []),
        ('DELETE FROM "source" WHERE id = ?', ["concern", "desire"]),
        ('REPLACE INTO "source" VALUES (?)', ["concern", "desire"]),
    ],
)
def test_a_write_spoils_its_own_table_or_all_if_it_may_cascade(sql, spoilt):
    reuse, reads = Reuse(), []
    for _ in range(2):
        reads.clear()
        with reuse.round():
            for table in ("concern", "desire"):
                reuse.of((f'SELECT * FROM "{table}"',), lambda table=table: reads.append(table))
        reuse.before(sql)
    assert reads == spoilt


def test_nothing_is_kept_of_a_table_that_changes_behind_another_s_write(kin):
    db = kin.store.db
    triggers = " ".join(db.column("SELECT sql FROM sqlite_master WHERE type = 'trigger'"))
    written = re.findall(r"BEGIN\s+(?:UPDATE|DELETE FROM|INSERT INTO) (\w+)", triggers)
    assert len(written) == triggers.count(";")
    cascading = db.column(
        "SELECT name FROM sqlite_master, pragma_foreign_key_list(name) "
        "WHERE \"table\" = 'job' OR on_update != 'NO ACTION'"
    )
    assert {"job", *written, *cascading} == set(NEVER_KEPT)
    for count in (1, 2):
        kin.hear("hello")
        with db.write(), db.reuse.round():
            assert kin.store.sources.count() == count


def test_a_write_between_rounds_is_seen(kin):
    assert not paused(kin.store)
    kin.call("contact.pause")
    assert paused(kin.store)


def test_a_write_that_is_rolled_back_leaves_nothing(kin):
    store = kin.store
    with suppress(LookupError), store.write(), store.db.reuse.round():
        assert not store.singletons.pause.get().paused
        store.singletons.pause.set(Pause(paused=True))
        assert store.singletons.pause.get().paused
        raise LookupError
    assert not paused(store)


def test_living_on_prepares_no_more_queries(rig, model):
    kin, prepared = rig(model.settings), []
    for _ in range(4):
        kin.chat("你好")
        kin.live(hours=1)
        kin.call("chat.history")
        prepared.append(len(kin.store.db.prepared))
    assert prepared[-1] == prepared[-2]
