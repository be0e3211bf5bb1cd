"""`kill -9` at seeded moments, under load and during start-up."""

import re
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.chaos.aftermath import assert_sound, assert_unharmed, drain, found, rows
from tests.chaos.load import Load
from tests.support.harness import TIMEOUT_S

_MOST_ACTS = 16
_BACKUPS_KEPT = 2


def kill(kin):
    kin.process.kill()
    assert kin.process.wait(TIMEOUT_S) == -signal.SIGKILL, kin.home.log.read_text()


def live_and_die(kin, load, acts, then_s):
    """A life is counted in acts, so that a slow machine tests as much as a quick one."""
    acknowledged, killed = threading.Semaphore(0), threading.Event()
    with ThreadPoolExecutor(len(load.clients)) as pool:
        clients = [pool.submit(load.keep_up, act, acknowledged, killed) for act in load.clients]
        try:
            served = all(acknowledged.acquire(timeout=TIMEOUT_S) for _ in range(acts))
            killed.wait(then_s)
            kill(kin)
        finally:
            killed.set()
    for client in clients:
        client.result()
    assert served


def kill_repeatedly(kin, load, kills, random):
    """Gives the number of kills that came before the daemon was ready."""
    start_s, early = 0, 0
    for number in range(kills):
        kin.launch(load.now.isoformat())
        if number % 4 == 2:
            ready = kin.is_ready(random.uniform(0, start_s))
            kill(kin)
            early += not (ready or kin.is_ready(0))
            continue
        began = time.monotonic()
        assert kin.is_ready(), load.home.log.read_text()
        start_s = time.monotonic() - began
        live_and_die(kin, load, random.randrange(_MOST_ACTS), random.uniform(0, 0.1))
        check_and_thin_backups(load)
    return early


def check_and_thin_backups(load):
    """Even one that was never acknowledged is whole. Few stay, since a forget rewrites them all."""
    assert all(path.exists() for path in load.backups)
    load.backups = load.backups[-_BACKUPS_KEPT:]
    for path in set(load.home.backups.glob("*")) - set(load.backups):
        assert_sound(path)
        path.unlink()


def words_in(data):
    return {each.decode() for each in re.findall(rb"w\d{6}x", data)}


def test_kills_lose_nothing_repeat_nothing_and_revive_nothing(daemon, model, webhook, size, seed):
    model.defaults["reply"] = {"bubbles": ["嗯", "我在"]}
    model.defaults["review"] = {"verdict": "keep", "version": 1, "reason": "not yet"}
    model.defaults["compact"] = {"summary": "they talked"}
    kin = daemon(model.settings + webhook.as_channel)
    load = Load(kin.home, seed, kin.now())
    for act in (load.chat, load.back_up, load.forget, load.remind):  # however short the lives are
        act(kin.client)
    kin.stop()
    early = kill_repeatedly(kin, load, size.kills, Random(seed))

    kin.start(load.now.isoformat())
    # A job that is under way at five kills is taken to have caused them.
    blamed = drain(kin)
    assert {job["error"] for job in blamed} <= {"it never finished"}
    kin.call("jobs.retry")
    assert drain(kin) == []
    assert_unharmed(kin)
    assert kin.call("database.check") == {"damaged": []}

    database = kin.home.database
    kept = dict(rows(database, "SELECT message_id, text FROM source WHERE role = 'owner'"))
    assert [word for word in load.said if kept.get(word) != word] == []
    assert [word for word in kept if word not in found(kin, kept[word])] == []
    states = {key: kin.call("task.read", id=key)["state"] for key in load.tasks}
    assert {states[key] for key in load.closed} <= {"completed"}

    assert [key for key, n in Counter(b["id"] for b in webhook.delivered).items() if n > 1] == []
    reminded = Counter(word for text in webhook.texts for word in words_in(text.encode()))
    assert {reminded[word] for word in load.reminders} == {1}

    kin.stop()
    for path in (database, *kin.home.backups.glob("*")):
        assert_sound(path)
    for path in filter(lambda each: each.is_file(), kin.home.path.rglob("*")):
        assert words_in(path.read_bytes()) & load.forgotten == set(), path
    print(
        f"{size.kills} kills, {early} in start-up; acknowledged {dict(load.counts)};",
        f"{len(kept)} messages kept, {len(load.forgotten)} forgotten;",
        f"{len(webhook.delivered)} bubbles, {webhook.methods.count('GET')} asked after;",
        f"{len(blamed)} jobs needed a retry",
    )
