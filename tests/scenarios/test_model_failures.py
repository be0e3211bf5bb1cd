"""What the owner sees while the model fails, and how they get their answer."""

from datetime import datetime, timedelta

import pytest

from kind.jobs import MAX_ATTEMPTS
from tests.scenarios.steps import texts
from tests.support.fakes.phones import eventually
from tests.support.fakes.server import DROP, TRICKLE, Held, Response

EN = 'language = "en"\ntimezone = "Asia/Shanghai"\n'


def refusal(status):
    return Response(status, {"error": {"message": "no"}})


def echo(briefing):
    return {"bubbles": ["re " + " ".join(each["text"] for each in briefing["answer"])]}


def fault(kin, role="reply"):
    return kin.call("status")["models"][role]["fault"]


def owed(kin):
    return kin.call("chat.history")["owed"]


def reasons(kin):
    return {each["code"]: each for each in kin.call("why")["reasons"]}


@pytest.fixture
def kin(rig, model):
    model.defaults["reply"] = echo
    return rig(EN + model.settings)


@pytest.mark.parametrize(
    ("status", "code", "advice"),
    [
        (401, "no_key", "needs a key, and Kin has none. Run `kin model` to give it a key."),
        (402, "no_balance", "has no balance. Top it up."),
        (404, "not_found", "has no model fake at that address. Correct the name and address"),
    ],
)
def test_a_paused_model_names_its_remedy_and_a_new_message_tries_it(
    kin, model, status, code, advice
):
    model.outage = refusal(status)
    kin.chat("one")
    [notice] = texts(kin, "notice")
    assert advice in notice
    assert (fault(kin)["code"], fault(kin)["next_try_at"]) == (code, None)
    assert (owed(kin)["state"], owed(kin)["cause"]) == ("parked", fault(kin)["cause"])
    kin.chat("two")
    assert texts(kin, "notice") == [notice] * 2
    model.outage = None
    kin.chat("three")
    assert texts(kin, "reply") == ["re one two three"]
    assert (fault(kin), owed(kin)) == (None, None)


def test_a_failing_server_shows_its_cause_and_next_try_everywhere(kin, model):
    model.outage = refusal(500)
    kin.chat("one")
    [job] = (each for each in kin.call("jobs.list")["jobs"] if each["kind"] == "reply")
    advice = {
        "cause": "the server at 127.0.0.1 failed",
        "remedy": "That usually passes. If it lasts, pick another model with `kin model`.",
        "next_try_at": job["due_at"],
    }
    assert datetime.fromisoformat(job["due_at"]) > kin.now()
    assert fault(kin) == advice | {"code": "server", "failing": True}
    assert owed(kin) == advice | {
        "job_id": job["id"],
        "state": "queued",
        "since": job["created_at"],
    }
    assert "listening" not in reasons(kin)
    stuck = reasons(kin)["reply_fails"]
    assert stuck["text"] == "Kin cannot reply: {cause}. {remedy}".format(**advice)
    assert stuck["until"] == job["due_at"]


def test_a_fault_is_known_again_after_a_restart_although_only_probes_are_sent(kin, model):
    model.outage = refusal(500)
    kin.chat("one")
    kin.skip(minutes=1)
    kin.daemon.open_home()
    assert owed(kin)["cause"] == "the last try failed"
    kin.skip(minutes=5)
    assert fault(kin)["code"] == "server"


@pytest.mark.parametrize("method", ["jobs.retry", "model.resume"])
@pytest.mark.parametrize("status", [402, 500, 503])
def test_a_retry_brings_a_waiting_reply_forward(kin, model, method, status):
    model.outage = refusal(status)
    kin.chat("one")
    model.outage = None
    assert kin.call(method) == {"retried": 1}
    kin.settle()
    assert texts(kin, "reply") == ["re one"]


def test_a_change_of_model_ends_the_backoff(daemon, model):
    kin = daemon(model.settings)
    model.outage = refusal(500)
    kin.chat("one")
    model.outage = None
    kin.write_settings(model.settings.replace('"fake"', '"other"'))
    assert eventually(lambda: texts(kin, "reply")) == ["嗯，我在"]


def test_a_model_that_lacks_tools_is_limited_and_not_failing(kin, model):
    model.takes_tools = False
    kin.chat("one")
    assert (fault(kin)["code"], fault(kin)["failing"], owed(kin)) == ("no_tools", False, None)


def test_a_failing_appraisal_is_why_kin_is_stuck(kin, model):
    model.outage = refusal(402)
    kin.hear("one")
    assert "listening" in reasons(kin)
    kin.skip(minutes=5)
    assert "listening" not in reasons(kin)
    assert reasons(kin)["appraisal_fails"]["text"].endswith("has no balance. Top it up.")


def test_a_reply_that_was_given_up_is_owed_until_the_owner_writes_again(kin, model):
    model.script("reply", *[refusal(400)] * MAX_ATTEMPTS)
    kin.chat("one")
    kin.live(hours=3)
    assert (owed(kin)["state"], owed(kin)["next_try_at"]) == ("quarantined", None)
    kin.chat("two")
    assert owed(kin) is None


@pytest.mark.parametrize("pause_s", [0, 600])
def test_after_a_hang_two_messages_are_answered_in_order(rig, model, pause_s):
    model.defaults["reply"] = echo
    kin = rig(f"{EN}{model.settings}deadline_seconds = 1\n")
    model.script("reply", TRICKLE)
    kin.chat("one")
    assert fault(kin)["code"] == "timeout"
    kin.call("chat.send", id="2", text="two")
    kin.skip(seconds=pause_s)
    kin.live(step=timedelta(seconds=10), minutes=1)
    assert " ".join(texts(kin, "reply")).replace("re ", "") == "one two"


def test_a_hung_call_says_how_long_it_has_waited_and_can_be_retried(daemon, model):
    kin = daemon(EN + model.settings)
    model.script("reply", hung := Held(DROP))
    kin.call("chat.send", id="1", text="one")
    hung.wait_until_reached()
    kin.tick(minutes=2)
    assert reasons(kin)["reply_slow"]["text"] == "no answer from the model after 2 min"
    assert kin.call("jobs.retry") == {"retried": 0}  # it may be about to answer
    assert kin.call("jobs.retry", id=owed(kin)["job_id"]) == {"retried": 1}
    kin.settle()
    hung.release()
    assert (texts(kin, "reply"), texts(kin, "notice")) == (["嗯，我在"], [])


@pytest.mark.parametrize("status", [400, 500])
def test_the_rest_of_a_burst_is_answered_when_one_message_breaks_the_model(kin, model, status):
    def fragile(briefing):
        return refusal(status) if "poison" in str(briefing["answer"]) else echo(briefing)

    model.defaults["reply"] = fragile
    for text in ("one", "poison", "three"):
        kin.call("chat.send", id=text, text=text)
    kin.live(step=timedelta(seconds=30), minutes=2)
    assert " ".join(texts(kin, "reply")).replace("re ", "") == "one three"
    kin.live(hours=3)
    assert [job["kind"] for job in kin.call("jobs.list", state="quarantined")["jobs"]] == ["reply"]


def stopped(kin):
    """The channel and state of each notice that background work has stopped."""
    notices = (each for each in kin.messages("notice") if "后台的思考停下了" in str(each))
    return [(each["channel"], each["state"]) for each in notices]


def fail_in_background(kin, model, status=402):
    model.outage = refusal(status)
    kin.hear("早")
    kin.live(step=timedelta(minutes=5), minutes=15)


def test_a_phone_hears_once_that_background_work_needs_the_owner(phones, model):
    kin, _ = phones("telegram", settings=model.settings)
    fail_in_background(kin, model)
    assert "余额不足。请去充值。" in texts(kin, "notice")[0]
    kin.daemon.open_home()
    kin.step("ticker")
    kin.live(hours=26)
    assert stopped(kin) == [("telegram", "accepted")]
    model.outage = None
    kin.chat("充好了")
    kin.live(hours=1)
    fail_in_background(kin, model)
    assert stopped(kin) == [("telegram", "accepted")] * 2


@pytest.mark.parametrize("has_quiet_hours", [True, False])
def test_that_notice_waits_for_the_morning(phones, model, has_quiet_hours):
    kin, _ = phones("telegram", settings=model.settings, at="2026-03-02T02:00:00+08:00")
    if not has_quiet_hours:
        kin.call("habits.set", name="quiet_hours", value="none")
    fail_in_background(kin, model)
    kin.live(hours=3)
    assert stopped(kin) == []
    kin.live(hours=6)
    assert stopped(kin) == [("telegram", "accepted")]


def test_that_notice_is_not_let_out_at_night_by_a_channel_that_was_down(phones, model):
    kin, phone = phones("telegram", settings=model.settings)
    working, phone.handle = phone.handle, lambda _: Response(429, {"ok": False, "error_code": 429})
    fail_in_background(kin, model)
    kin.live(hours=13)
    phone.handle = working
    kin.live(hours=3)
    assert stopped(kin) == [("telegram", "cancelled")]
    kin.live(hours=7)
    assert stopped(kin)[1:] == [("telegram", "accepted")]


def test_that_notice_is_not_for_an_outage_or_an_owner_who_was_told(phones, model):
    kin, _ = phones("telegram", settings=model.settings)
    fail_in_background(kin, model, 503)
    model.outage = refusal(402)
    kin.chat("在吗")
    kin.live(hours=2)
    assert (stopped(kin), len(kin.messages("notice"))) == ([], 1)


def test_that_notice_is_only_for_a_phone(rig, model):
    kin = rig(model.settings)
    fail_in_background(kin, model)
    assert kin.messages("notice") == []
