from tests.scenarios.steps import send, settings_for, texts, urge
from tests.support.fakes.server import Response


def test_a_reply_is_split_at_pauses_and_goes_where_it_was_asked(rig, model, webhook):
    first, second = "今天的风特别大路上都是落叶。", "你出门的时候记得多穿一件外套。"
    model.script("reply", {"bubbles": [first + second]})
    kin = rig(model.settings + webhook.as_channel, at="2026-03-02T03:00:00+08:00")
    kin.chat("冷吗")
    assert [each["text"] for each in kin.call("chat.inbox")["bubbles"]] == [first, second]
    assert webhook.requests == []


def test_an_outage_is_told_once_and_its_messages_are_answered_together(rig, model):
    model.script("reply", Response(503), Response(503))
    kin = rig(model.settings)
    kin.chat("在吗")
    kin.chat("人呢")
    assert (len(texts(kin, "notice")), texts(kin, "reply")) == (1, [])
    kin.skip(minutes=1)
    assert texts(kin, "reply") == ["嗯，我在"]
    assert [each["text"] for each in model.briefings["reply"][-1]["answer"]] == ["在吗", "人呢"]


def test_a_desire_abandoned_during_its_draft_is_not_sent(rig, model):
    kin = rig(settings_for("model", model))
    desire_id = urge(kin)

    def abandon(_):
        kin.move_desire(desire_id, "abandon")
        return {"action": "send", "bubbles": ["面包呢"]}

    model.script("draft", abandon)
    kin.settle()
    assert len(model.briefings["draft"]) == 1
    assert kin.messages() == []


def test_a_filtered_draft_is_withdrawn_and_not_tried_again(rig, model):
    kin = rig(settings_for("model", model))
    model.defaults["draft"] = Response(400, {"error": "Content Exists Risk"})
    desire_id = urge(kin)
    kin.live(hours=3)
    assert kin.desire(desire_id)["state"] == "abandoned"
    assert len(model.briefings["draft"]) == 1


def test_a_draft_that_repeats_a_chat_reply_is_redrafted(rig, model):
    kin = rig(settings_for("model", model))
    model.script("reply", {"bubbles": ["面包发酵", "要二十六度"]})
    kin.chat("发面有什么讲究")
    kin.skip(minutes=5)
    model.script("draft", send("面包发酵要二十六度哦"), send("烤箱记得预热"))
    urge(kin)
    kin.settle()
    assert model.briefings["draft"][-1]["too_close_to"]
    assert texts(kin) == ["烤箱记得预热"]
