import pytest

from kind.client import KinError


def test_only_chat_asks_for_a_reply_and_it_is_shown_once(rig, model):
    kin = rig(model.settings)
    kin.hear("said to a host")
    for _ in range(2):
        kin.call("chat.send", id="once", text="hello")
        kin.settle()
    [message] = kin.call("outbox.list")["messages"]
    [bubble] = kin.call("chat.inbox")["bubbles"]
    assert (bubble["message_id"], bubble["text"]) == (message["id"], "嗯，我在")
    assert message["bubbles"][0]["state"] == "accepted"
    kin.call("chat.shown", ids=[bubble["id"], "unknown"])
    assert kin.call("chat.inbox")["bubbles"] == []


def test_a_pause_ends_by_time_or_on_request(rig):
    kin = rig()
    with pytest.raises(KinError, match="already passed"):
        kin.call("contact.pause", until="2026-03-01T00:00Z")
    kin.call("contact.pause", until="2026-03-02T13:00+08:00")
    assert kin.call("status")["pause"]["paused"]
    kin.skip(hours=1)
    assert not kin.call("status")["pause"]["paused"]
    assert kin.call("contact.pause")["paused"]
    kin.call("contact.resume")
    assert not kin.call("status")["pause"]["paused"]
