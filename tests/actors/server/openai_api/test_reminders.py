import pytest


def listed(app):
    return [each["timing"] for each in app.kin.call("reminder.list")["reminders"]]


def test_the_rules_answer_first_and_the_model_is_told(app, upstream):
    upstream.script += ["别忘啦", "好"]
    asked = "明天早上八点提醒我吃药"
    reply = app.say(asked)
    assert (reply, listed(app)) == ("好，明天 08:00 提醒你：吃药\n\n别忘啦", ["明天 08:00"])
    assert '"just_told":["好，明天' in upstream.requests[0]["messages"][0]["content"]
    assert app.say(asked, reply, "取消吃药的提醒").startswith("好，不提醒了：吃药")
    assert (listed(app), app.kin.messages("reply")) == ([], [])


def test_a_regenerated_reply_changes_nothing_and_keeps_the_rules_answer(app, upstream):
    upstream.script += ["好", "好的"]
    app.say("半小时后提醒我关火")
    app.kin.tick(minutes=5)
    assert app.say("半小时后提醒我关火") == "好，今天 12:30 提醒你：关火\n\n好的"
    assert '"just_told":["好，今天' in upstream.requests[1]["messages"][0]["content"]
    assert listed(app) == ["今天 12:30"]


@pytest.mark.parametrize(
    ("asked", "answer", "left"),
    [
        ("取消关火的提醒", "好，不提醒了：关火", []),
        ("把关火的提醒改到下午两点", "好，改到今天 14:00：关火", ["今天 14:00"]),
        ("我有哪些提醒", "今天 12:30 关火", ["今天 12:30"]),
    ],
)
def test_regenerating_keeps_any_answer_about_reminders(app, asked, answer, left):
    chat = ["半小时后提醒我关火", app.say("半小时后提醒我关火"), asked]
    app.say(*chat)
    assert (app.say(*chat), listed(app)) == (f"{answer}\n\n回复3", left)


def test_it_needs_no_model(serve):
    assert serve("").say("半小时后提醒我关火") == "好，今天 12:30 提醒你：关火"
