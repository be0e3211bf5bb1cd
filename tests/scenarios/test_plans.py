"""Plans go from a remark to their last step, and each step is reviewed once."""

from datetime import timedelta

import pytest

from actors.evaluator import planner, step_review
from kind.client import KinError
from kind.jobs import MAX_ATTEMPTS
from tests.scenarios.steps import at, sent_times, texts
from tests.scenarios.test_forgetting import holders
from tests.support.fakes.model import call

REVIEW = "review a step"
WAIT = {"action": "wait", "reason": "not yet"}
EXECUTE = {"action": "execute", "reason": "now"}
SEARCH = '[reach]\nsearxng = "http://127.0.0.1:9"\n'  # never asked: no run here begins


def step(kind="create", **fields):
    return {"kind": kind, "content": f"{kind} 酸面包", "completion": "做好了"} | fields


def plan(kin, *steps, said="下周想烤酸面包"):
    evidence = [kin.hear(said)]
    made = kin.call(
        "plan.create", title="酸面包", reason="想帮忙", evidence_ids=evidence, steps=steps
    )
    kin.settle()
    return made["id"]


def read(kin, plan_id):
    return kin.call("plan.read", id=plan_id)


def states(kin, plan_id):
    found = read(kin, plan_id)
    return found["state"], [each["state"] for each in found["steps"]]


def test_a_condition_that_stays_true_gives_one_review_across_a_restart(daemon, model):
    model.defaults[REVIEW] = WAIT
    kin = daemon(model.settings)
    made = plan(kin, step())
    kin.live(timedelta(minutes=1), minutes=5)
    kin.restart()
    kin.live(timedelta(minutes=1), minutes=5)
    kin.skip(days=2)
    assert len(model.briefings[REVIEW]) == 1
    assert states(kin, made) == ("active", ["pending"])


def test_a_wait_ends_at_the_time_that_the_judge_named(rig, model):
    model.script(REVIEW, WAIT | {"until": at("02 18:00").isoformat()}, EXECUTE)
    kin = rig(model.settings)
    made = plan(kin, step("contact"))
    kin.live(hours=5.5)
    assert states(kin, made) == ("active", ["pending"])
    kin.live(hours=1)
    assert states(kin, made) == ("active", ["running"])
    assert len(model.briefings[REVIEW]) == 2


@pytest.mark.parametrize("answer", ["no JSON", WAIT | {"until": at("01 00:00").isoformat()}])
def test_a_judge_that_never_decides_is_asked_a_bounded_number_of_times(rig, model, answer):
    model.defaults[REVIEW] = answer
    kin = rig(model.settings)
    made = plan(kin, step())
    kin.live(hours=8)
    actions = [
        each["action"]
        for each in kin.call("why", subject=read(kin, made)["steps"][0]["id"])["steps"]
    ]
    assert actions == ["create", *["wait"] * 5, "abandon"]


def test_rules_carry_out_steps_in_order_and_a_desire_leads_back_to_its_plan(rig):
    kin = rig()
    made = plan(kin, step(), step("contact", after=[1]))
    kin.live(hours=1)
    assert states(kin, made) == ("active", ["running", "pending"])
    desire_id = read(kin, made)["steps"][0]["desire_id"]
    assert kin.store.plans.of_desire(desire_id).id == read(kin, desire_id)["id"] == made
    kin.move_desire(desire_id, "complete")
    kin.live(hours=1)
    assert states(kin, made) == ("completed", ["done", "done"])
    assert len(kin.messages()) == 1


def test_a_message_that_falls_due_at_night_waits_for_the_morning(rig):
    kin = rig()
    plan(kin, step("contact", opens_at=at("03 00:30").isoformat()))
    kin.live(hours=23)
    [sent] = sent_times(kin)
    assert at("03 09:00") <= sent


def test_a_missed_window_is_not_caught_up_and_takes_what_depends_on_it(rig):
    kin = rig()
    window = {"opens_at": at("03 10:00").isoformat(), "closes_at": at("03 11:00").isoformat()}
    made = plan(kin, step("contact", **window), step(after=[1]), step("explore", after=[2]))
    kin.skip(days=2)
    assert states(kin, made) == ("abandoned", ["abandoned"] * 3)
    assert kin.call("state")["desires"] == []


@pytest.mark.parametrize(
    ("verdict", "state"),
    [
        (EXECUTE, "abandoned"),
        (WAIT, "abandoned"),
        (
            WAIT | {"until": "2026-03-06T10:00+08:00", "closes_at": "2026-03-07T10:00+08:00"},
            "pending",
        ),
    ],
)
def test_after_a_missed_window_a_model_can_only_set_a_new_one(rig, model, verdict, state):
    model.defaults[REVIEW] = verdict
    kin = rig(model.settings)
    made = plan(
        kin, step(opens_at=at("03 10:00").isoformat(), closes_at=at("03 11:00").isoformat())
    )
    kin.skip(days=2)
    kin.live(hours=2)
    assert [each["review"]["occasion"] for each in model.briefings[REVIEW]] == ["missed"]
    assert states(kin, made)[1] == [state]


@pytest.mark.parametrize(("answer", "state"), [("completed", "done"), ("declined", "abandoned")])
def test_the_owners_step_is_asked_for_and_ends_with_their_answer(rig, answer, state):
    kin = rig()
    made = plan(kin, step("owner", content="拍一张酸种的照片"))
    kin.live(hours=1)
    assert "拍一张酸种的照片" in texts(kin)[0]
    request = {
        "command_id": "answer",
        "action": "update",
        "concern_id": read(kin, made)["steps"][0]["concern_id"],
        "answer": answer,
        "evidence_ids": [kin.hear("关于那张图", historical=True)],
        "reason": "they answered",
    }
    kin.call("concern.manage", request=request)
    kin.skip(minutes=1)
    assert states(kin, made)[1] == [state]


def test_a_request_left_unanswered_is_withdrawn_when_its_window_closes(rig):
    kin = rig()
    made = plan(kin, step("owner", closes_at=at("02 18:00").isoformat()), step(after=[1]))
    kin.live(hours=7)
    assert states(kin, made) == ("abandoned", ["abandoned"] * 2)
    assert [each["state"] for each in kin.call("state")["concerns"]] == ["archived"]


def test_abandoning_a_plan_ends_its_desire(rig):
    kin = rig()
    made = plan(kin, step())
    [first] = kin.call("plan.abandon", id=made)["steps"]
    assert kin.desire(first["desire_id"])["state"] == "abandoned"
    assert kin.call("plan.list")["plans"] == []


def test_no_step_is_reviewed_while_kin_rests(rig, model):
    model.defaults[REVIEW] = WAIT
    kin = rig(model.settings)
    plan(kin, step(opens_at=at("20 12:00").isoformat()))
    kin.skip(days=19)
    assert model.briefings[REVIEW] == []
    kin.hear("我回来了")
    kin.skip(minutes=1)
    assert len(model.briefings[REVIEW]) == 1


def test_a_corrected_plan_is_not_acted_on(rig):
    kin = rig()
    made = plan(kin, step(opens_at=at("02 14:00").isoformat()))
    kin.call("source.correct", id="fix", subject=read(kin, made)["evidence_ids"][0], text="不烤了")
    kin.live(hours=3)
    assert read(kin, made)["needs_review"]
    assert states(kin, made)[1] == ["pending"]


def test_a_plan_is_forgotten_with_its_source(rig):
    kin = rig()
    made = plan(
        kin, step(content="鼋头渚的地图"), step("owner", content="拍鼋头渚"), said="想去鼋头渚"
    )
    kin.live(hours=1)
    kin.call("source.forget", source_id=read(kin, made)["evidence_ids"][0])
    kin.live(hours=1)
    assert kin.call("plan.list", history=True)["plans"] == []
    assert holders(kin.home.path) == []


def test_a_plan_needs_real_evidence_and_a_repeat_makes_no_second(rig):
    kin = rig("[plans]\nmax_active = 1\n")
    asked = {
        "title": "酸面包",
        "reason": "r",
        "steps": [step()],
        "evidence_ids": [kin.hear("面包")],
    }
    with pytest.raises(KinError, match="not a known source"):
        kin.call("plan.create", **asked | {"evidence_ids": ["src_none"]})
    assert kin.call("plan.create", **asked) == kin.call("plan.create", **asked)
    with pytest.raises(KinError, match="other steps"):
        kin.call("plan.create", **asked | {"steps": [step("explore")]})
    with pytest.raises(KinError, match="max_active"):
        kin.call("plan.create", **asked | {"title": "吉他"})


def test_a_reply_makes_one_plan_however_often_it_tries(rig, model):
    later = [step(opens_at=at("09 12:00").isoformat())]
    tries = (
        call("make_plan", title=each, steps=later, reason="想帮忙") for each in ("面包", "烘焙")
    )
    model.script("reply", *tries)
    kin = rig(model.settings)
    said = kin.chat("下周想烤酸面包")
    [made] = kin.call("plan.list")["plans"]
    assert (made["title"], made["evidence_ids"]) == ("面包", [said])


def talk(kin, messages=6):
    for number in range(messages):
        kin.hear(f"面包的第 {number} 件事")


def test_the_planning_look_is_daily_at_most_and_keeps_only_what_is_grounded(rig, model):
    def ideas(briefing):
        good = {
            "title": "酸面包",
            "reason": "r",
            "steps": [step(opens_at=at("20 12:00").isoformat())],
        }
        good["evidence_ids"] = [briefing["new"][0]["id"]]
        invented = good | {"title": "吉他", "evidence_ids": ["src_none"]}
        return {"plans": [invented, good | {"title": "圈", "steps": [step(after=[1])]}, good]}

    model.defaults["plan"] = ideas
    kin = rig(model.settings + SEARCH)
    talk(kin)
    kin.live(hours=1)
    assert [each["title"] for each in kin.call("plan.list")["plans"]] == ["酸面包"]
    talk(kin)
    kin.live(timedelta(hours=2), hours=22)
    assert len(model.briefings["plan"]) == 1
    kin.live(timedelta(hours=12), days=3)
    assert [len(each["new"]) for each in model.briefings["plan"]] == [6, 6]


def test_a_look_that_cannot_be_stored_is_not_paid_for_without_end(rig, model, monkeypatch):
    monkeypatch.setattr(planner, "_commit", lambda *_: 1 / 0)
    model.defaults["plan"] = {"plans": []}
    kin = rig(model.settings + SEARCH)
    talk(kin)
    kin.live(timedelta(minutes=10), hours=3)
    assert len(model.briefings["plan"]) == MAX_ATTEMPTS


def test_a_review_that_cannot_be_stored_is_not_paid_for_without_end(rig, model, monkeypatch):
    monkeypatch.setattr(step_review, "_act_on", lambda *_: 1 / 0)
    model.defaults[REVIEW] = WAIT
    kin = rig(model.settings)
    plan(kin, step())
    kin.live(timedelta(minutes=10), hours=2)
    assert len(model.briefings[REVIEW]) == MAX_ATTEMPTS


@pytest.mark.parametrize(
    ("settings", "messages"), [("", 6), (SEARCH, 5), (SEARCH + "[plans]\nlook = false\n", 6)]
)
def test_there_is_no_look_without_an_executor_new_talk_and_leave(rig, model, settings, messages):
    kin = rig(model.settings + settings)
    talk(kin, messages)
    kin.live(hours=2)
    assert model.briefings["plan"] == []


def test_greetings_are_worth_no_planning_look(rig, model):
    kin = rig(model.settings + SEARCH)
    for text in ("早", "嗯", "好的", "谢谢", "ok", "晚安"):
        kin.hear(text)
    kin.live(hours=2)
    assert model.briefings["plan"] == []


@pytest.mark.parametrize(("web", "target"), [("true", "knowledge"), ("false", "computer")])
def test_a_step_explores_the_computer_when_it_may_not_search(rig, model, tmp_path, web, target):
    model.defaults[REVIEW] = EXECUTE
    (folder := tmp_path / "notes").mkdir()
    kin = rig(f'{model.settings}{SEARCH}web_search = {web}\nroots = ["{folder}"]\n')
    kin.feel(curiosity=0)  # so that no run begins
    [begun] = read(kin, plan(kin, step("explore")))["steps"]
    assert kin.desire(begun["desire_id"])["exploration_target"] == target
    reasons = kin.call("why", subject=begun["desire_id"])["reasons"]
    assert [each["code"] for each in reasons] == ["awaits_turn"]
