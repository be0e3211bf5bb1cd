"""The work lock, from a task's first report to its release."""

import json
from datetime import timedelta

import pytest

from actors import lock_reviewer
from kind.jobs import MAX_ATTEMPTS
from kind.mind.text.words import count_tokens
from tests.scenarios.steps import settings_for, texts, urge
from tests.support.fakes.model import call, completion
from tests.support.fakes.server import DROP, TRICKLE, Response

MINUTE = timedelta(minutes=1)
KEEP = {"verdict": "keep", "version": 1, "reason": "not yet"}


@pytest.fixture
def kin(rig, model):
    model.defaults["review"] = KEEP
    kin = rig(settings_for("model", model))
    kin.call("task.open", id="t", title="把报告发给我")
    return kin


def report(kin, kind, status, text="report.pdf", **fields):
    step = {"id": kin.new_id(), "task_id": "t", "kind": kind, "status": status, "text": text}
    kin.call("task.report", **step | fields)
    return kin.call("task.read", id="t")["steps"][-1]["source_id"]


def complete(*receipt_ids, version=1):
    return {"verdict": "complete", "version": version, "receipt_ids": receipt_ids, "reason": "done"}


def complete_on_all_receipts(briefing):
    return complete(*(each["id"] for each in briefing["steps"] if each["receipt"]))


def locked(kin):
    return kin.call("task.list")["lock_held"]


def states(kin):
    return [task["state"] for task in kin.call("task.list")["tasks"]]


def test_a_replacement_for_a_failed_upload_releases_the_lock(kin, model):
    model.defaults["review"] = complete_on_all_receipts
    urge(kin)
    report(kin, "tool_result", "succeeded")
    report(kin, "delivery", "failed", "413: too large")
    kin.skip(minutes=20)
    assert "有一次发送失败了" in kin.call("task.read", id="t")["reason"]
    assert (locked(kin), texts(kin)) == (True, [])
    report(kin, "delivery", "succeeded", "sent as a link")
    kin.live(MINUTE, minutes=2)
    assert (locked(kin), states(kin), texts(kin)) == (False, ["completed"], ["面包"])
    steps = kin.call("task.read", id="t")["steps"]
    assert [each["status"] for each in steps] == ["succeeded", "failed", "succeeded"]


def test_a_release_needs_this_version_and_its_receipts(kin, model):
    old = report(kin, "delivery", "succeeded")
    kin.call("task.revise", id="v2", task_id="t", title="改成英文版")
    tried = report(kin, "attempt", "succeeded")
    kin.call("task.note", id="n", task_id="t", text="已经发了")
    noted = kin.call("task.read", id="t")["steps"][-1]["source_id"]
    sent = report(kin, "delivery", "succeeded")
    unproven = [(), (old,), (tried,), (noted,), (sent, "src_made_up")]
    verdicts = [complete(sent), *(complete(*each, version=2) for each in unproven)]
    model.script("review", *verdicts, complete(sent, version=2))
    for number, _ in enumerate(verdicts, 1):
        kin.skip(hours=9)  # the longest wait after a refused verdict
        assert (len(model.briefings["review"]), locked(kin)) == (number, True)
    kin.skip(hours=9)
    assert states(kin) == ["completed"]


def test_a_report_during_the_review_keeps_the_lock(kin, model):
    sent = report(kin, "delivery", "succeeded")

    def meanwhile(briefing):
        report(kin, "attempt", "running")
        kin.store.db.disconnect()
        return complete(sent)

    model.script("review", meanwhile)
    kin.skip(minutes=1)
    assert "任务又有了变化" in kin.call("task.read", id="t")["reason"]
    assert locked(kin)


def test_a_kept_lock_is_reviewed_again_after_a_report_but_not_while_a_step_runs(kin, model):
    kin.live(MINUTE, minutes=45)
    assert len(model.briefings["review"]) == 1
    report(kin, "attempt", "running", name="build")
    kin.live(hours=1)
    assert len(model.briefings["review"]) == 1
    report(kin, "attempt", "failed", name="build")
    kin.skip(minutes=1)
    assert (len(model.briefings["review"]), locked(kin)) == (2, True)


@pytest.mark.parametrize(("verdict", "reviews"), [(KEEP, 1), (complete("src_made_up"), 6)])
def test_a_day_in_which_nothing_happens_costs_six_reviews_at_most(kin, model, verdict, reviews):
    model.defaults["review"] = verdict
    kin.live(20 * MINUTE, days=1)
    assert (len(model.briefings["review"]), locked(kin)) == (reviews, True)


def test_other_talk_is_reviewed_ever_less_often_but_calling_it_off_is_seen_soon(kin, model):
    for number in range(18):
        kin.hear(f"猫咪第 {number} 次跳上桌子")
        kin.skip(minutes=20)
    assert len(model.briefings["review"]) == 4
    model.script("review", KEEP | {"verdict": "not_a_task"})
    kin.hear("算了，不用了")
    kin.skip(minutes=1)
    assert states(kin) == ["dismissed"]


def test_a_verdict_that_missed_a_report_does_not_stand(kin, model):
    def meanwhile(briefing):
        report(kin, "delivery", "succeeded")
        kin.store.db.disconnect()
        return KEEP

    model.script("review", meanwhile, complete_on_all_receipts)
    kin.live(20 * MINUTE, minutes=40)
    assert states(kin) == ["completed"]


def test_the_lock_holds_back_idle_chat_but_not_a_check_in_after_a_bad_night(rig):
    kin = rig("[work]\nidle_hours = 24\n", at="2026-03-03T01:40:00+08:00")
    kin.call("task.open", id="t", title="写报告")
    idle = urge(kin)
    kin.hear("撑不下去了，不想活了")
    kin.live(hours=9)
    [check_in] = kin.messages()
    assert (locked(kin), check_in["state"]) == (True, "accepted")
    assert kin.desire(check_in["desire_id"])["follow_up"]
    assert kin.desire(idle)["state"] == "wanted"


def test_a_review_that_cannot_be_stored_is_not_paid_for_without_end(kin, model, monkeypatch):
    monkeypatch.setattr(lock_reviewer, "_act_on", lambda *_: 1 / 0)
    kin.live(10 * MINUTE, hours=2)
    assert len(model.briefings["review"]) == MAX_ATTEMPTS


def test_reviews_rest_in_a_long_silence_and_an_abandoned_lock_ends(kin, model):
    kin.skip(days=15)
    assert (locked(kin), states(kin)) == (False, ["open"])
    report(kin, "attempt", "failed")
    kin.live(hours=1)
    assert (locked(kin), model.briefings["review"]) == (True, [])


def test_reviews_stop_when_the_budget_is_spent(rig, model):
    kin = rig("[appraisal]\ndaily_tokens = 50000\n" + model.settings)
    model.defaults["review"] = completion(json.dumps(KEEP), tokens=30_000)
    kin.call("task.open", id="t", title="写报告")
    kin.live(hours=3)
    assert (len(model.briefings["review"]), locked(kin)) == (1, True)


def test_a_reviewer_that_runs_out_of_output_keeps_the_lock_and_tries_again(kin, model):
    sent = report(kin, "delivery", "succeeded")
    cut = completion(json.dumps(complete(sent)), "length")
    model.script("review", cut, cut, Response(503), complete(sent))
    kin.live(MINUTE, minutes=5)
    assert (len(model.briefings["review"]), locked(kin)) == (2, True)
    assert "cut off" in kin.call("task.read", id="t")["reason"]
    kin.live(MINUTE, minutes=20)
    assert states(kin) == ["completed"]


def test_huge_evidence_makes_a_bounded_briefing_that_still_shows_the_delivery(kin, model):
    report(kin, "delivery", "succeeded", "头" + "长" * 80_000 + "尾")
    for _ in range(40):
        report(kin, "tool_result", "failed", "日志" * 2_000)
    kin.skip(minutes=1)
    [briefing] = model.briefings["review"]
    first = briefing["steps"][0]
    assert (first["kind"], first["text"][0], first["text"][-1]) == ("delivery", "头", "尾")
    assert briefing["steps_left_out"] == 28
    assert count_tokens(json.dumps(briefing, ensure_ascii=False)) < 8_000
    kin.skip(minutes=20)
    assert (len(model.briefings["review"]), locked(kin)) == (1, True)


def test_small_talk_is_dismissed_but_a_host_has_the_last_word(kin, model):
    model.script("review", KEEP | {"verdict": "not_a_task"})
    kin.skip(minutes=20)
    assert (locked(kin), states(kin)) == (False, ["dismissed"])
    assert kin.call("task.close", id="t", outcome="completed")["state"] == "completed"


def test_with_rules_the_lock_ends_two_hours_after_the_last_activity(rig):
    kin = rig()
    kin.call("task.open", id="t", title="写报告")
    kin.skip(hours=1)
    report(kin, "attempt", "running")
    kin.skip(minutes=119)
    assert locked(kin)
    kin.skip(minutes=1)
    assert (locked(kin), states(kin)) == (False, ["open"])


def test_with_rules_a_desire_waits_for_the_host_to_close_the_task(rig):
    kin = rig()
    kin.call("task.open", id="t", title="写报告")
    urge(kin)
    kin.live(hours=1)
    assert kin.messages() == []
    kin.call("task.close", id="t", outcome="completed")
    kin.settle()
    assert len(kin.messages()) == 1


def test_kins_word_in_chat_is_no_receipt_for_a_hosts_task(kin, model):
    model.script("reply", {"bubbles": ["已经发给你了"]})
    model.script("review", lambda briefing: complete(briefing["chat"][-1]["id"]))
    kin.chat("报告呢")
    kin.skip(minutes=20)
    assert model.briefings["review"][0]["chat"][-1]["text"] == "已经发给你了"
    assert locked(kin)


@pytest.mark.parametrize("failure", [TRICKLE, DROP], ids=["timeout", "dropped"])
def test_a_classification_that_never_finishes_makes_no_task(rig, model, failure):
    kin = rig(model.settings + "deadline_seconds = 2\n")
    model.script("reply", call("take_task", title="陪我聊天", kind="writing"), failure)
    kin.chat("今天好无聊啊")
    assert states(kin) == ["proposed"]
    kin.clock.advance(60)
    kin.settle()  # the second try lands before any tick has seen the first one fail
    assert texts(kin, "reply") == ["嗯，我在"]
    kin.skip(minutes=1)
    assert (locked(kin), states(kin), kin.store.tasks.open()) == (False, ["dismissed"], [])


def test_a_second_try_that_also_sees_work_makes_one_task(rig, model):
    kin = rig(model.settings)
    first, second = (call("take_task", title=each, kind="writing") for each in ("写诗", "写首诗"))
    model.script("reply", first, DROP, second)
    model.defaults["create"] = Response(400, {"error": {"message": "not now"}})
    kin.chat("帮我写首诗")
    kin.live(MINUTE, minutes=3)
    assert states(kin) == ["open"]


def test_a_reply_that_is_never_delivered_makes_no_task(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("take_task", title="写诗", kind="writing"))
    kin.call("chat.send", id="m", text="帮我写首诗")
    kin.step("responder")
    kin.tick(minutes=30)
    kin.step("ticker")
    assert (len(kin.messages("reply")), locked(kin), states(kin)) == (1, False, ["dismissed"])
