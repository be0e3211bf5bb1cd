from datetime import timedelta

import pytest

from kind.client import KinError
from tests.support.fakes.server import Response


def lines(kin, *fields, **asked):
    found = kin.call("chat.history", **asked)["lines"]
    return [tuple(line[name] for name in fields) if fields else line["text"] for line in found]


def test_paging_back_misses_and_repeats_nothing_even_within_one_instant(rig):
    kin = rig()
    said = [{"id": f"m{n}", "role": "owner", "text": str(n), "historical": True} for n in range(70)]
    kin.call("message.add_many", messages=said)
    page = kin.call("chat.history", limit=8)
    seen = page["lines"]
    assert not page["later"]
    while page["earlier"]:
        page = kin.call("chat.history", at=seen[0]["at"], turn=seen[0]["turn"], limit=8)
        seen = page["lines"][: page["lines"].index(seen[0])] + seen
    assert [line["text"] for line in seen] == [each["text"] for each in said]


def test_a_day_begins_at_the_homes_midnight(rig):
    kin = rig('timezone = "Asia/Shanghai"')
    for at in ("01T23:58", "01T23:59", "02T00:00", "02T00:01"):
        kin.hear(at, at=f"2023-05-{at}+08:00", historical=True)
    assert lines(kin, day="2023-05-02", limit=1) == ["01T23:59", "02T00:00"]
    with pytest.raises(KinError, match="day"):
        kin.call("chat.history", day="0001-01-01")


def test_a_local_bubble_is_unsent_then_accepted_then_read(rig, model):
    kin = rig(model.settings)
    kin.call("chat.send", id="one", text="在吗")
    assert kin.call("chat.history")["writing"]
    kin.step("responder")
    assert not kin.call("chat.history")["writing"]
    receipt = ("state", "unshown", "read")
    assert lines(kin, *receipt)[1:] == [("unsent", False, False)]
    kin.settle()
    assert lines(kin, *receipt)[1:] == [("accepted", True, False)]
    kin.call("chat.shown", ids=[lines(kin, "bubble_id")[1][0]])
    assert lines(kin, *receipt)[1:] == [("accepted", False, True)]


def test_bubbles_that_failed_stand_after_those_that_left(rig, model, webhook):
    kin = rig(model.settings + webhook.as_channel)
    model.script("appraise", *[{"decision": {"action": "speak", "reason": "now"}}] * 3)
    model.script("draft", {"action": "send", "bubbles": ["一", "二", "三"]})
    webhook.posts.extend([Response(body={"message_id": "first"}), Response(400)])
    kin.want("问问面包")
    kin.live(step=timedelta(minutes=1), minutes=5)
    assert lines(kin, "text", "kind", "channel", "state", "read")[1:] == [
        ("一", "proactive", "webhook", "accepted", False),
        ("二", "proactive", "webhook", "rejected", False),
        ("三", "proactive", "webhook", "cancelled", False),
    ]


@pytest.mark.parametrize("bubbles", [["早呀"], ["早呀", "吃了吗"]])
def test_a_reply_kept_as_bubbles_and_as_a_whole_shows_once(rig, model, bubbles):
    kin = rig(model.settings)
    model.script("reply", {"bubbles": bubbles})
    kin.chat("早")
    kin.skip(minutes=1)
    kin.hear("\n".join(bubbles), role="kin")
    assert lines(kin, "text", "state")[1:] == [(text, "accepted") for text in bubbles]
    assert lines(kin, limit=1) == bubbles[-1:]


def test_a_notice_is_shown_and_nobody_is_writing_while_the_model_is_down(rig, model):
    kin = rig(model.settings)
    model.outage = Response(503)
    kin.chat("在吗")
    assert lines(kin, "kind", "source_id")[1:] == [("notice", None)]
    assert not kin.call("chat.history")["writing"]


def test_notes_and_what_was_corrected_or_forgotten_are_left_out(rig, model):
    kin = rig(model.settings)
    kin.call("note.add", command_id="note", text="自己记的")
    kin.call("source.correct", id="fix", subject=kin.hear("周二去"), text="周三去")
    kin.call("chat.send", id="secret", text="我的门锁密码是八八四八")
    model.script("reply", {"bubbles": ["我的门锁密码是八八四八，记住了"]})
    kin.step("responder")
    kin.call("source.forget", source_id=lines(kin, "source_id")[1][0])
    assert lines(kin) == ["周三去"]
