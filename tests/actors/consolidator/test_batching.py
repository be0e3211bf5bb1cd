from datetime import timedelta

from tests.support.fakes.claims import stories
from tests.support.fakes.model import completion


def import_(kin, count, first=0, minutes=1):
    start = kin.now() - timedelta(days=400)
    messages = [
        {"id": f"old-{n}", "role": "owner", "text": f"旧消息 {n}", "historical": True}
        | {"at": (start + timedelta(minutes=n * minutes)).isoformat()}
        for n in range(first, first + count)
    ]
    kin.call("message.add_many", messages=messages)
    kin.settle()


def read(model):
    return [each["text"] for briefing in model.briefings["consolidate"] for each in briefing["new"]]


def test_a_talk_that_never_pauses_is_read_within_the_hour(rig, model):
    kin = rig(model.settings)
    for turn in range(11):
        kin.hear(f"第 {turn} 句")
        kin.skip(minutes=5)
    assert len(model.briefings["consolidate"]) == 1
    assert read(model)[0] == "第 0 句"


def test_history_goes_to_no_model_unasked_and_each_import_is_asked_about(rig, model):
    kin = rig(model.settings)
    import_(kin, 50)
    kin.hear("你好")
    kin.live(hours=2)
    assert "旧消息" not in str(model.briefings["consolidate"])
    estimate = kin.call("consolidation.estimate")
    assert (estimate["messages"], estimate["model"], estimate["usd"]) == (50, "fake", None)

    kin.call("consolidation.begin")
    import_(kin, 7, first=50)
    kin.live(hours=2)
    assert len(read(model)) == 51
    assert kin.call("consolidation.estimate")["messages"] == 7


def test_deepseek_is_priced(rig):
    kin = rig(environ={"DEEPSEEK_API_KEY": "unused"})
    kin.call("message.add", id="a", role="owner", text="猫" * 3000, historical=True)
    estimate = kin.call("consolidation.estimate")
    assert (estimate["tokens"], estimate["usd"]) == (14_070, 0.006)


def test_live_messages_go_before_the_backlog(rig, model):
    kin = rig(model.settings)
    import_(kin, 200)
    kin.hear("今天的事")
    kin.call("consolidation.begin")
    kin.settle()
    assert read(model)[0] == "今天的事"


def test_history_keeps_to_its_share_of_the_budget_and_goes_on_next_day(rig, model):
    kin = rig(model.settings + "[appraisal]\ndaily_tokens = 100000\n")
    model.defaults["consolidate"] = completion('{"facts": []}', tokens=25_000)
    import_(kin, 160)
    kin.call("consolidation.begin")
    kin.live(hours=1)
    assert len(read(model)) == 80
    kin.skip(days=1)
    assert len(read(model)) == 160


def test_the_model_rests_after_long_silence_and_wakes_with_the_owner(rig, model):
    kin = rig(model.settings)
    kin.hear("要出远门了")
    kin.skip(days=15)
    kin.live(hours=1)
    assert read(model) == []
    kin.hear("回来了")
    kin.skip(minutes=11)
    assert read(model) == ["要出远门了", "回来了"]


def test_a_message_from_the_future_waits_alone(rig, model):
    kin = rig(model.settings)
    kin.hear("明天的话", at=(kin.now() + timedelta(days=1)).isoformat())
    kin.hear("今天的话")
    kin.skip(minutes=11)
    assert read(model) == ["今天的话"]
    kin.skip(days=1)
    assert read(model) == ["今天的话", "明天的话"]


def test_rules_sort_an_import_unasked_a_part_each_minute(rig):
    kin = rig()
    for first in range(0, 3000, 1000):
        import_(kin, 1000, first)
    kin.skip(minutes=1)
    assert kin.call("consolidation.estimate")["messages"] == 1000
    kin.skip(minutes=1)
    assert sum(len(each["source_ids"]) for each in stories(kin, limit=1000)) == 3000
    assert kin.call("facts.list")["facts"] == []


def test_a_batch_of_many_sittings_loses_none(rig):
    kin = rig()
    import_(kin, 30, minutes=90)
    kin.skip(minutes=1)
    assert len(stories(kin, limit=100)) == 30
