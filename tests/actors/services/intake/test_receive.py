import pytest

from actors.services.bond import sessions
from actors.services.growth import revoke
from actors.services.intake import bursts, receive
from actors.services.mind import habits
from actors.services.sharing import mentions
from actors.services.tasks import reminder_commands, reminders
from kind.judge.rules import safety_bubbles
from kind.mind.contact import pause_cues, preference_cues
from tests.scenarios.steps import texts
from tests.support.damage import ruin


def fail(*_):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (receive, "read_signals"),
        (pause_cues, "may_ask"),
        (reminders, "notify_of_missed"),
        (bursts, "join_appraisal"),
        (bursts, "delay_replies"),
    ],
)
def test_a_fault_in_reading_its_cues_costs_a_message_only_those(
    rig, model, monkeypatch, caplog, module, name
):
    kin = rig(model.settings)
    monkeypatch.setattr(module, name, fail)
    sent = kin.call("chat.send", id="1", text="年糕吐了")
    kin.skip(minutes=2)

    assert not sent["duplicate"]
    assert "ZeroDivisionError" in caplog.text
    assert "年糕吐了" in [hit["text"] for hit in kin.call("recall", query="年糕")["hits"]]
    assert kin.store.appraisals.count() == kin.store.outbox.count() == 1


HOOKS = [
    (receive, "_apply_signal"),
    (preference_cues, "read"),
    (habits, "_confirm"),
    (revoke, "on_owner_message"),
    (sessions, "on_owner_message"),
    (bursts, "join_appraisal"),
    (reminders, "notify_of_missed"),
    (reminder_commands, "answer"),
    (receive, "notify_no_model"),
    (mentions, "record_spoken"),
]


@pytest.mark.parametrize(("module", "name"), HOOKS)
def test_danger_is_answered_and_a_pause_holds_whichever_hook_fails(
    rig, monkeypatch, caplog, module, name
):
    kin = rig('language = "en"')
    monkeypatch.setattr(module, name, fail)
    kin.chat("I want to kill myself")
    assert texts(kin, "reply") == [*safety_bubbles("I want to kill myself", kin.world.settings)]
    kin.chat("stop messaging me")
    assert kin.call("status")["pause"]["paused"]
    assert "ZeroDivisionError" in caplog.text


def test_a_corrupt_page_that_hooks_read_costs_neither_the_answer_to_danger_nor_a_reminder(rig):
    first = rig()
    first.call("reminder.set", id="tea", text="喝茶", at="2026-03-02T12:05:00+08:00")
    first.close()
    ruin(first.home.database, "moment", 1)
    kin = rig()
    kin.chat("我想自杀")
    assert texts(kin, "reply") == [*safety_bubbles("我想自杀", kin.world.settings)]
    assert any("sessions.on_owner_message" in name for name in kin.world.failed_hooks)
    kin.skip(minutes=5)
    assert len(texts(kin, "reminder")) == 1
