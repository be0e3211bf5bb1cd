"""Whenever the real daemon dies or is interrupted, each bubble goes once or is known not to."""

import signal

import pytest

from tests.scenarios.steps import THREE, send, settings_for, states, urge
from tests.support.fakes.server import DROP, Held, Response
from tests.support.fakes.webhook import ACCEPT, Arrives


@pytest.fixture
def kin(daemon, model, webhook):
    """Its next message has three bubbles."""
    model.script("draft", send(*THREE))
    return daemon(settings_for("model", model) + webhook.as_channel)


@pytest.mark.parametrize(("accepted", "arrived"), [(1, False), (1, True), (0, False), (2, True)])
def test_after_a_kill_only_the_rest_is_sent(kin, model, webhook, accepted, arrived):
    held = Held()
    webhook.posts += [ACCEPT] * accepted + [Arrives(held) if arrived else held]
    desire_id = urge(kin)
    held.wait_until_reached()

    kin.restart()
    kin.settle()

    [message] = kin.messages()
    assert webhook.texts == THREE
    assert [each["id"] for each in webhook.delivered] == [each["id"] for each in message["bubbles"]]
    assert webhook.methods[accepted + 1] == "GET"
    assert message["state"] == "accepted"
    assert kin.desire(desire_id)["state"] == "completed"
    assert len(model.briefings["draft"]) == 1


@pytest.mark.parametrize("answer", [Response(405), Response(500)], ids=["cannot_say", "broken"])
def test_a_bubble_whose_outcome_is_unknown_is_never_sent_again(kin, webhook, answer):
    held = Held()
    webhook.posts.append(Arrives(held))
    webhook.gets += [answer] * 20
    urge(kin)
    held.wait_until_reached()

    kin.restart()
    kin.live(hours=4)

    [message] = kin.messages()
    assert states(message) == ["unconfirmed", "accepted", "accepted"]
    assert message["state"] == "unconfirmed"
    assert webhook.texts == THREE


@pytest.mark.parametrize(
    ("cancel", "answer", "first"),
    [
        (lambda kin, desire_id: kin.move_desire(desire_id, "abandon"), DROP, "unconfirmed"),
        (lambda kin, desire_id: kin.move_desire(desire_id, "abandon"), None, "accepted"),
        (lambda kin, _: kin.call("contact.pause"), DROP, "unconfirmed"),
        (lambda kin, _: kin.call("chat.send", id="late", text="在吗"), DROP, "unconfirmed"),
    ],
    ids=["abandoned", "abandoned_but_accepted", "paused", "owner_wrote"],
)
def test_a_bubble_in_flight_is_never_called_cancelled(kin, webhook, cancel, answer, first):
    held = Held(answer)
    webhook.posts.append(Arrives(held))
    webhook.gets.append(Response(405))
    desire_id = urge(kin)
    held.wait_until_reached()

    cancel(kin, desire_id)
    assert states(kin.messages()[0])[0] == "sending"
    held.release()
    kin.settle()
    kin.live(hours=1)

    [message] = kin.messages()
    assert states(message) == [first, "cancelled", "cancelled"]
    assert message["state"] == {"accepted": "partial"}.get(first, first)
    assert webhook.texts == THREE[:1]


def test_high_initiative_across_restarts_is_one_appraisal_and_one_message(daemon, model):
    kin = daemon(settings_for("model", model))
    evidence = kin.hear("说说面包", historical=True)
    kin.feel(evidence, {"initiative": {"target": 100, "half_life_minutes": 180}}, initiative=95)
    kin.skip()
    kin.want("面包", evidence)
    kin.skip()

    for how in (signal.SIGKILL, signal.SIGTERM):
        kin.restart(how)
        kin.skip(minutes=5)

    assert kin.score("initiative") > 90
    occasions = [each["occasion"] for each in model.briefings["appraise"]]
    assert occasions == ["drive_crossed", "free_to_write", "message_sent"]
    assert len(kin.messages()) == 1


def test_with_rules_a_restart_repeats_neither_appraisal_nor_message(daemon):
    kin = daemon()
    urge(kin)
    kin.settle()
    kin.feel(initiative=95)
    kin.skip()
    [appraisal] = kin.call("why")["rests_on"]

    kin.restart()
    kin.skip(minutes=5)

    assert kin.score("initiative") > 75
    assert kin.call("why")["rests_on"][0]["id"] == appraisal["id"]
    assert len(kin.messages()) == 1
