"""Each check catches a fault that is planted in Kin. A life ends at its first failure."""

from dataclasses import replace

import pytest

from actors import sender
from actors.runtime.queue_actor import QueueActor
from actors.runtime.token_meter import RoleMeter
from actors.services import wrong_clock
from kind.mind import reminders
from kind.mind.contact import gate, receipts
from kind.mind.growth import limits
from store.db.history import History
from store.tables.tasks import Tasks
from tests.sim import faults, owner
from tests.sim.run import Failure, live
from tests.sim.setting import Setting

SEED = 1
CALM = replace(Setting.of(SEED), fault_rate=0, channel="webhook", reconciles=True)


def caught(days=60, **setting):
    with pytest.raises(Failure) as failure:
        live(SEED, days, setting=replace(CALM, **setting))
    assert f"--seed {SEED} --days {days}" in str(failure.value)
    return failure.value.check


@pytest.fixture
def only(monkeypatch):
    """Lets one fault strike, and often."""

    def choose(fault, chance):
        for name in faults.CHANCES:
            monkeypatch.setitem(faults.CHANCES, name, chance if name == fault else 0)

    return choose


def test_words_that_are_wiped_at_start_up_are_missed(monkeypatch, only):
    on_start = QueueActor.on_start

    def tidy(actor):
        on_start(actor)
        with actor._world.store.write():
            actor._world.store.db.execute("UPDATE source SET text = '-' WHERE role = 'owner'")

    monkeypatch.setattr(QueueActor, "on_start", tidy)
    only("crash after a commit", 0.02)
    assert caught(days=1, model=False, fault_rate=1) == "lost"


def test_a_bubble_that_is_sent_again_in_doubt_is_seen_twice(monkeypatch, only):
    monkeypatch.setattr(receipts, "may_repeat", lambda *_: True)
    only("receipt lost", 1)
    assert caught(fault_rate=1) == "twice"


def test_a_gate_that_knows_no_quiet_hours_is_caught(monkeypatch):
    monkeypatch.setattr(gate, "quiet_until", lambda *_: None)
    assert caught(quiet_hours="00:01-00:00") == "quiet hours"


def test_a_gate_that_knows_no_lock_is_caught(monkeypatch):
    monkeypatch.setattr(Tasks, "lock_held", lambda _: False)
    assert caught() == "lock"


def test_an_entry_that_is_saved_without_its_evidence_is_caught(monkeypatch):
    append = History.append

    def careless(self, ledger, key, changed, cause):
        cause = replace(cause, evidence=()) if ledger == "dimension" else cause
        return append(self, ledger, key, changed, cause)

    monkeypatch.setattr(History, "append", careless)
    assert caught() == "evidence"


def test_growth_that_is_not_earned_is_caught(monkeypatch):
    monkeypatch.setattr(limits, "change_lacks", lambda _: ())
    monkeypatch.setattr(limits, "trait_lacks", lambda *_: ())
    monkeypatch.setattr(limits, "may_review", lambda *_: True)
    assert caught() == "growth"


def test_a_meter_that_admits_every_call_is_caught(monkeypatch):
    monkeypatch.setattr(RoleMeter, "admit", lambda _: None)
    assert caught(daily_tokens=3000) == "budget"


def test_a_job_that_a_crash_leaves_running_never_drains(monkeypatch, only):
    monkeypatch.setattr(QueueActor, "on_start", lambda _: None)
    only("crash at the model", 0.5)
    assert caught(days=1, fault_rate=1) == "drain"


def test_a_repeat_that_is_left_in_the_future_is_missed(monkeypatch, only):
    monkeypatch.setattr(wrong_clock, "_rewind_reminders", lambda *_: None)
    monkeypatch.setattr(owner, "REPEATS", ("daily",))
    only("clock runs far ahead", 0.05)
    assert caught(model=False, fault_rate=1) == "wall time"


def test_a_repeat_that_keeps_to_the_old_zone_is_caught(monkeypatch, only):
    monkeypatch.setattr(reminders, "in_zone", lambda reminder, *_: reminder)
    monkeypatch.setattr(owner, "REPEATS", ("daily",))
    only("timezone changes", 0.05)
    assert caught(model=False, fault_rate=1) == "wall time"


def test_an_error_that_kin_only_logs_fails_the_life(monkeypatch):
    monkeypatch.setattr(sender, "recheck", lambda *_: 1 / 0)
    assert caught() == "surprise"
