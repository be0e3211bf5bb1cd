import pytest

from actors import ticker
from actors.registry import MODEL_ACTORS, TICK_HOOKS
from actors.runtime.runner import run_next
from kind.mind.contact.gate import Pause
from tests.scenarios.steps import settings_for, urge


def test_a_desire_stops_waiting_and_expires_on_time(rig):
    kin = rig()
    desire_id = kin.want("面包", hours=2, retry_after_seconds=3600)
    seen = []
    for minutes in (59, 1, 59, 1):
        kin.skip(minutes=minutes)
        seen.append(kin.desire(desire_id)["state"])
    assert seen == ["waiting", "wanted", "wanted", "abandoned"]


def test_a_tick_with_nothing_due_changes_nothing_and_calls_no_model(rig, model):
    kin = rig(model.settings)
    revision = kin.call("state")["revision"]
    kin.live(hours=3)
    assert kin.call("state")["revision"] == revision
    assert model.requests == []


def test_a_due_concern_gives_one_desire_and_outlives_the_asking(rig):
    kin = rig()
    kin.hear("今天下午三点面试")
    kin.live(hours=8)
    state = kin.call("state")
    assert [each["state"] for each in state["desires"]] == ["completed"]
    assert [each["state"] for each in state["concerns"]] == ["active"]


def test_a_follow_up_that_has_lost_its_concern_sets_off_no_loop(rig):
    kin = rig()
    kin.hear("今天下午三点面试")
    kin.call("contact.pause")
    kin.skip(hours=8)
    kin.move_desire(kin.call("state")["desires"][0]["id"], "update", concern_ids=[])
    kin.call("contact.resume")
    kin.settle()
    assert len(kin.messages()) == 1


def test_one_message_is_in_flight_at_a_time(rig, model, webhook):
    kin = rig(settings_for("model", model) + webhook.as_channel)
    webhook.close()
    for topic in ("面包", "吉他"):
        kin.want(topic)
    kin.live(hours=2.5)
    assert [each["state"] for each in kin.messages()] == ["pending"]


def test_a_tick_from_before_the_clock_was_set_back_holds_up_no_other(rig):
    kin = rig()
    kin.tick(days=2)
    kin.clock.advance(-2 * 86_400)
    kin.call("reminder.set", id="tea", text="喝茶", at="2026-03-02T13:00:00+08:00")
    kin.skip(hours=1)
    assert len(kin.messages("reminder")) == 1


def test_a_damaged_desire_on_offer_to_a_host_holds_up_no_reminder_and_no_later_offer(rig):
    kin = rig('[contact]\nchannel = "host"\n')
    urge(kin)
    kin.settle()
    assert len(kin.store.hosts.offers.all()) == 1
    with kin.store.write():
        kin.store.db.execute("UPDATE desire SET strength = 'x'")
    kin.call("reminder.set", id="tea", text="喝茶", at="2026-03-02T12:05:00+08:00")
    kin.skip(minutes=5)
    assert len(kin.messages("reminder")) == 1

    later = urge(kin, "吉他")
    kin.skip(minutes=20)
    assert [offer.id for offer in kin.store.hosts.offers.all()] == [later]


@pytest.mark.parametrize("failing", range(len(TICK_HOOKS) + 1))
def test_a_hook_that_fails_costs_only_its_own_work(rig, caplog, failing):
    def broken(world):
        world.store.singletons.pause.set(Pause(paused=True))
        raise ZeroDivisionError

    kin = rig()
    spec = ticker.declare([*TICK_HOOKS[:failing], broken, *TICK_HOOKS[failing:]], MODEL_ACTORS)
    kin.call("reminder.set", id="tea", text="喝茶", at="2026-03-02T12:02:00+08:00")
    for _ in range(2):
        kin.tick(minutes=1)
        assert run_next(spec, kin.world)
    kin.settle()

    status = kin.call("status")
    assert len(kin.messages("reminder")) == 1
    assert not status["pause"]["paused"]
    assert ["broken failed" in each for each in status["store_faults"]] == [True]
    assert caplog.text.count("broken failed") == 1
