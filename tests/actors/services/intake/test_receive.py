import pytest

from actors.services.intake import receive
from actors.services.mind import habits
from actors.services.tasks import reminder_commands


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (receive, "read_signals"),
        (habits, "apply_chat_commands"),
        (reminder_commands, "on_owner_message"),
    ],
)
def test_a_fault_in_reading_its_cues_costs_a_message_only_those(
    rig, model, monkeypatch, caplog, module, name
):
    def fail(*_):
        raise ZeroDivisionError

    kin = rig(model.settings)
    monkeypatch.setattr(module, name, fail)
    sent = kin.call("chat.send", id="1", text="年糕吐了")
    kin.skip(minutes=2)

    assert not sent["duplicate"]
    assert "ZeroDivisionError" in caplog.text
    assert "年糕吐了" in [hit["text"] for hit in kin.call("recall", query="年糕")["hits"]]
    assert kin.store.appraisals.count() == kin.store.outbox.count() == 1
