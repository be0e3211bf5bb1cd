"""How quick and how light the daemon is in a large home. It runs on the real clock."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import median

from kind.client import Client
from kind.mind.sources import source_id
from tests.bench import data
from tests.bench.measuring import latency, report, spread, timed
from tests.support.harness import BIN, Process, clean_environ

LARGE, HUGE = 100_000, 1_000_000
QUERIES, FACTS = 300, 5_000
SETTINGS = 'timezone = "UTC"\n'
_APART_S = 0.05  # between live messages
_IDLE_S = 120


def import_rows(options):
    for language, turns in data.chat_turns(options.data).items():
        with _running() as kin:
            rate = LARGE / _import(kin, _write_history(kin, turns, LARGE))
            yield report(f"Import, {language}", f"{rate:,.0f} a second", "≥ 2,000", rate >= 2000)


def add_rows(options):
    turns = data.chat_turns(options.data)["zh"]
    with large_home(options, "zh", LARGE) as kin:
        texts = Random(0).sample(turns, QUERIES)
        for name, apart_s in (("idle", 0), ("idle, after a pause of 50 ms", _APART_S)):
            times = []
            for text in texts:
                times.append(_add(kin, text, apart_s))
                kin.settle()
            yield latency(f"`message.add`, {name}", times, 10)
        yield report("`message.add`, back to back", spread([_add(kin, text, 0) for text in texts]))
    with _running() as kin, ThreadPoolExecutor() as pool:
        importing = pool.submit(_import, kin, _write_history(kin, turns, LARGE))
        while not (kin.call("status")["sources"] or importing.done()):
            time.sleep(_APART_S)
        random, times = Random(0), []
        while not importing.done():
            times.append(_add(kin, random.choice(turns)))
        importing.result()
        yield latency("`message.add`, during an import and its indexing", times, 50)


def context_rows(options):
    for language, turns in data.chat_turns(options.data).items():
        for count, target_ms in ((LARGE, 50), (HUGE, 150)):
            with large_home(options, language, count) as kin:
                queries = Random(0).sample(turns, QUERIES)
                times = [timed(kin, "context", query=query)[0] for query in queries]
                yield latency(f"`context` at {count:,}, {language}", times, target_ms)


def facts_rows(options):
    for language, turns in data.chat_turns(options.data).items():
        with large_home(options, language, LARGE) as kin:
            _add_facts(kin, turns)
            times = [
                timed(kin, "context", query=query)[0] for query in Random(0).sample(turns, QUERIES)
            ]
            yield latency(f"`context` at {LARGE:,} and {FACTS:,} facts, {language}", times, 50)


def _add_facts(kin, turns):
    """Each is the start of a message, with a dozen words from other turns as its cues."""
    random = Random(0)
    messages = [each for each in data.history(turns, LARGE) if each["role"] == "owner"]
    words = [word[:10] for turn in turns for word in re.findall(r"[a-z]{4,}|\w\w", turn)]
    for number, message in enumerate(random.sample(messages, FACTS)):
        kin.call(
            "fact.add",
            command_id=str(number),
            text=f"{message['text'][:60]} ({number})",
            evidence_ids=[source_id(message["id"])],
            importance=random.randint(1, 3),
            cues=random.sample(words, 12),
        )
    _settle(kin, "indexer")


def start_rows(options):
    with large_home(options, "zh", HUGE) as kin:
        environ = clean_environ(KIN_HOME=str(kin.home.path))

        def start():
            kin.stop(signal.SIGKILL)
            return _seconds(kin.start, None)

        def status():
            return _seconds(subprocess.check_output, [BIN / "kin", "status"], env=environ)

        for work, measure, target_s in (
            ("Start to ready", start, 2),
            ("`kin status`", status, 0.3),
        ):
            took = median(measure() for _ in range(7))
            yield report(
                f"{work} at {HUGE:,}", f"{took:.2f} s", f"≤ {target_s} s", took <= target_s
            )


def idle_rows(options):
    with large_home(options, "zh", LARGE) as kin:
        for text in data.chat_turns(options.data)["zh"][:20]:  # or little would be loaded yet
            kin.chat(text)
            kin.call("context", query=text)
        process = Path("/proc", str(kin.process.pid))
        before = _cpu_s(process)
        time.sleep(_IDLE_S)
        share = (_cpu_s(process) - before) / _IDLE_S
        pages = int((process / "statm").read_text().split()[1])
        megabytes = pages * os.sysconf("SC_PAGE_SIZE") / 1e6
    figure, holds = (
        f"{megabytes:.0f} MB, {share:.2%} of a core",
        megabytes <= 120 and share <= 0.01,
    )
    yield report(f"Idle at {LARGE:,}", figure, "≤ 120 MB, ≤ 1%", holds)


@contextmanager
def large_home(options, language, count):
    """A daemon on a copy of a home of that size, which is built only once."""
    kept = options.keep / f"{language}-{count}.db"
    if not kept.exists():
        with _running() as kin:
            _import(kin, _write_history(kin, data.chat_turns(options.data)[language], count))
            if count == LARGE:  # or it would not be idle for an hour
                kin.call("consolidation.begin")
                _settle(kin, "consolidator")
            with closing(sqlite3.connect(kin.home.database)) as live:
                live.backup(copy := sqlite3.connect(kept))
                copy.close()
    with _running(kept) as kin:
        yield kin


@contextmanager
def _running(database=None):
    with tempfile.TemporaryDirectory(prefix="kin-") as folder:
        path = Path(folder, "home")
        path.mkdir()
        if database:
            shutil.copy(database, path / "kin.db")
            os.sync()  # or the first commits would wait for the copy
        with closing(Process(path, SETTINGS, at=None, forked=False)) as kin:
            kin.settle()
            yield kin


def _write_history(kin, turns, count):
    path = kin.home.path.parent / "history.jsonl"
    with path.open("w", encoding="utf-8") as lines:
        for message in data.history(turns, count):
            print(json.dumps(message, ensure_ascii=False), file=lines)
    return path, count


def _import(kin, history):
    """The seconds from starting `kin import` until the indexer has nothing left."""
    (path, count), environ = history, clean_environ(KIN_HOME=str(kin.home.path))
    started = time.perf_counter()
    subprocess.run([BIN / "kin", "import", path], env=environ, check=True, stdout=sys.stderr)
    stored = _settle(kin, "indexer")["sources"]
    if stored < count:
        sys.exit(f"{stored} of {count} messages were imported")
    return time.perf_counter() - started


def _settle(kin, actor):
    """On a connection of its own, with a timeout of an hour. Gives the status afterwards."""
    with Client(kin.home.path, timeout_s=3600) as client:
        client.call("settle", actors=[actor], timeout_s=3600)
        return client.call("status")


def _add(kin, text, apart_s=_APART_S):
    time.sleep(apart_s)
    return timed(kin, "message.add", id=kin.new_id(), role="owner", text=text)[0]


def _seconds(work, *args, **kwargs):
    started = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - started


def _cpu_s(process):
    user, system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
