"""What must be true of a home after any fault."""

import sqlite3
from contextlib import closing


def rows(database, select):
    with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as connection:
        return connection.execute(select).fetchall()


def found(kin, query):
    return [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


def assert_sound(database):
    assert rows(database, "PRAGMA integrity_check") == [("ok",)]
    assert rows(database, "PRAGMA foreign_key_check") == []


def assert_unharmed(kin):
    status = kin.call("status")
    hurt = {n: a for n, a in status["actors"].items() if a["restarts"] or not a["alive"]}
    assert (hurt, status["store_faults"], status["damaged"]) == ({}, [], [])
    assert "Traceback" not in (log := kin.home.log.read_text()), log[log.find("Traceback") - 200 :]


def drain(kin):
    """Lets time pass until no job is left but those that are quarantined, which it gives."""
    for _ in range(12):
        kin.call("clock.advance", seconds=1500)  # past the longest backoff
        kin.call("settle", timeout_s=600)
        jobs = kin.call("jobs.list", limit=1000)["jobs"]
        if all(job["state"] == "quarantined" for job in jobs):
            return jobs
    raise AssertionError(f"the queues do not drain: {jobs}")
