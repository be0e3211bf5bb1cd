import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import peewee
import pytest

from actors.runtime.payloads import Index, Tick
from kind.errors import Busy, Invalid
from kind.mind.contact.gate import Pause
from kind.mind.history import Cause
from store.db.prepared import Prepared, among
from store.db.write_lock import WriteLock


@pytest.mark.parametrize(
    ("came", "order"), [("abcde", "abcde"), ("abC", "Cab"), ("aBCd", "BaCd"), ("aBcD", "BaDc")]
)
def test_writers_pass_in_order_but_an_urgent_one_may_pass_each_other_once(came, order):
    lock, passed, waiting = WriteLock(), [], threading.Semaphore(0)
    assert lock.acquire(None)
    wait_for = lock._changed.wait_for
    lock._changed.wait_for = lambda *args: waiting.release() or wait_for(*args)

    def write(name):
        lock.acquire(None, urgent=name.isupper())
        passed.append(name)
        lock.release()

    threads = [threading.Thread(target=write, args=(n,)) for n in came]
    for thread in threads:
        thread.start()
        waiting.acquire()
    lock.release()
    write("the batch again")
    assert passed == [*order, "the batch again"]


@pytest.mark.parametrize(("timeout_s", "admitted"), [(20, True), (0.1, False)])
def test_waiting_on_maintenance_counts_only_against_a_short_timeout(timeout_s, admitted):
    lock, timeouts = WriteLock(), [False, False, True]
    lock._changed.wait_for = lambda *_: timeouts.pop(0)
    with lock.maintenance():
        assert lock.acquire(timeout_s) is admitted
    timeouts[:] = [False, True]
    assert not lock.acquire(timeout_s)


def test_a_write_that_times_out_says_why_and_frees_the_write_lock(rig):
    kin = rig()
    with closing(sqlite3.connect(kin.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Busy, match="locked by another process"), kin.store.write(0):
            pass
    kin.hear("hello")
    assert kin.call("status")["sources"] == 1


def test_a_job_is_announced_only_once_it_is_committed(rig):
    kin, woken = rig(), []
    kin.store.jobs.announce = woken.append
    with suppress(ValueError), kin.store.write():
        kin.world.enqueue(Index(source_ids=()))
        raise ValueError
    with kin.store.write():
        kin.world.enqueue(Tick())
        kin.world.enqueue(Tick())
        assert woken == []
    assert woken == [job["actor"] for job in kin.call("jobs.list")["jobs"]] == ["ticker"]


def test_history_grows_by_the_change(rig):
    kin = rig()
    desire_id = kin.want("a long thought " * 100, topic="thought")
    for strength in (1, 2):
        kin.move_desire(desire_id, "update", strength=strength)
    _, *updates = kin.store.history.of_entry("desire", desire_id, 10)
    assert [each.changed for each in updates] == [{"strength": 1}, {"strength": 2}]


def test_a_query_is_built_once_for_each_table_and_bound_afresh():
    prepared = Prepared()

    def query(name):
        def build(ids, limit):
            table = peewee.Table(name)
            return table.select().where(among(table.c.id, ids)).limit(limit)

        return build

    first, _ = prepared.bind(query("a"), (["x"], 1))
    again, params = prepared.bind(query("a"), (["'; --"], 2))
    other, _ = prepared.bind(query("b"), ([], 1))
    assert again is first
    assert params == ['["\'; --"]', 2]
    assert '"b"' in other


def test_no_query_of_the_living_loop_scans_a_table_that_grows(rig):
    kin, ran = rig(), set()
    connection = kin.store.db.sql.connection()
    connection.set_trace_callback(ran.add)
    kin.hear("今天下午三点面试，好紧张")
    kin.live(hours=8)
    kin.call("context", query="面试")
    kin.call("chat.inbox")
    connection.set_trace_callback(None)

    queries = [each for each in ran if each.startswith(("SELECT", "UPDATE", "DELETE"))]
    assert len(queries) > 50
    # These hold what stands now, or a row for each habit that the owner has changed.
    small = [f'FROM "{name}"' for name in ("dimension", "signal", "job", "offer", "habit")]
    small += ['FROM "stance"', 'FROM "tally"', "UPDATE tally"]  # two rows, and one
    small.append("search_config")
    for query in queries:
        plan = [row[-1] for row in connection.execute(f"EXPLAIN QUERY PLAN {query}")]
        tables = [step for step in plan if "VIRTUAL" not in step and "CONSTANT ROW" not in step]
        scans = [step for step in tables if step.startswith("SCAN")]
        newest_first = " DESC LIMIT " in query and not any("TEMP" in step for step in plan)
        assert not scans or newest_first or any(each in query for each in small), (query, plan)


def test_living_on_prepares_no_more_queries(rig, model):
    kin, prepared = rig(model.settings), []
    for _ in range(4):
        kin.chat("你好")
        kin.live(hours=1)
        kin.call("chat.history")
        prepared.append(len(kin.store.db.prepared))
    assert prepared[-1] == prepared[-2]


def test_a_query_that_branches_on_an_argument_is_refused():
    with pytest.raises(TypeError, match="cannot branch"):
        Prepared().bind(lambda limit: peewee.Table("a").select().limit(limit or 1), (5,))


@pytest.mark.parametrize(
    "save",
    [
        lambda store, wish, cause: store.desires.save(wish.replace(strength="high"), cause),
        lambda store, *_: store.singletons.pause.set(Pause().replace(until="tomorrow")),
        lambda store, *_: store.pairings.put(store.pairings.of("wechat").replace(sends=None)),
        lambda store, _, cause: store.jobs.put(Index(source_ids=()).replace(backlog=7), cause.now),
        lambda store, *_: store.sources.add(store.sources.last().replace(id="new", role="cat")),
        lambda store, wish, cause: store.desires.save(wish.replace(misspelt=1), cause),
    ],
)
def test_a_record_that_could_not_be_read_back_is_not_saved(rig, save):
    kin = rig()
    desire = kin.store.desires.get(kin.want("面包"))
    with kin.store.write():
        before = kin.store.db.changes
        with pytest.raises(Invalid):
            save(kin.store, desire, Cause("update", "", kin.clock.now()))
        assert kin.store.db.changes == before


def test_nothing_is_saved_outside_a_write_transaction(rig):
    kin = rig()
    desire, cause = kin.store.desires.get(kin.want("面包")), Cause("update", "", kin.clock.now())
    with pytest.raises(RuntimeError, match="no write transaction"):
        kin.store.desires.save(desire, cause)
    with kin.store.read():
        with pytest.raises(RuntimeError, match="no write transaction"):
            kin.store.singletons.pause.set(Pause())
        with pytest.raises(RuntimeError, match="no write transaction"), kin.store.write():
            pass


def test_what_a_savepoint_rolls_back_is_not_announced(rig):
    kin, woken = rig(), []
    kin.store.jobs.announce = woken.append
    with kin.store.write():
        kin.world.enqueue(Tick())
        with suppress(ValueError), kin.store.write():
            kin.world.enqueue(Index(source_ids=()))
            raise ValueError
    assert woken == ["ticker"]


def timed_out(db):
    def write():
        with pytest.raises(Busy) as error, db.write(0):
            pass
        db.disconnect()
        return str(error.value)

    with ThreadPoolExecutor() as other:
        return other.submit(write).result()


def test_a_timeout_behind_kins_own_write_blames_no_other_process(rig):
    db = rig().store.db
    with db.write():
        assert timed_out(db) == "Kin is busy with other writes; nothing was written, so try again"


def test_a_timeout_behind_a_writer_that_is_locked_out_blames_the_other_process(rig):
    kin, errors = rig(), []
    db = kin.store.db
    with closing(sqlite3.connect(kin.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        # A writer that is locked out asks this before each retry.
        db.closing.is_set = lambda: errors.append(timed_out(db)) or other.rollback()
        with db.write():
            errors.append(timed_out(db))
    assert ["another process" in each for each in errors] == [True, False]
