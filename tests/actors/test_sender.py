import pytest

from tests.scenarios.steps import draft_only, states, urge
from tests.support.fakes.server import Response
from tests.support.fakes.webhook import ACCEPT


@pytest.fixture
def sending(rig, webhook):
    """Starts a Kin that has two bubbles in its outbox."""

    def start(channel='"webhook"'):
        kin = rig(f"{webhook.settings}[contact]\nchannel = {channel}")
        desire_id = urge(kin)
        draft_only(kin)
        return kin, desire_id

    return start


def test_acceptance_completes_the_desire_lowers_initiative_and_is_remembered(sending, webhook):
    kin, desire_id = sending()
    assert states(kin.messages()[0]) == ["unsent", "unsent"]
    kin.settle()
    assert kin.desire(desire_id)["state"] == "completed"
    assert kin.score("initiative") < 75
    assert set(webhook.texts) <= {each["text"] for each in kin.call("recall", query="面包")["hits"]}


@pytest.mark.parametrize(
    ("answer", "methods"),
    [(429, ["POST", "POST", "POST"]), (503, ["POST", "GET", "POST", "POST"])],
)
def test_a_bubble_that_did_not_arrive_goes_again_when_asked(sending, webhook, answer, methods):
    webhook.posts.append(Response(answer, headers={"Retry-After": 600}))
    kin, _ = sending()
    kin.settle()
    kin.skip(seconds=599)
    assert webhook.methods == ["POST"]
    kin.skip(seconds=1)
    assert webhook.methods == methods
    assert webhook.delivered[0] == webhook.requests[0].body


def test_a_rejected_bubble_ends_its_message_and_is_not_remembered(sending, webhook):
    webhook.posts.append(Response(403))
    kin, desire_id = sending()
    kin.live(hours=1)
    assert [states(each) for each in kin.messages()] == [["rejected", "cancelled"]]
    assert kin.desire(desire_id)["state"] == "abandoned"
    assert kin.call("status")["sources"] == 1


@pytest.mark.parametrize(
    ("posts", "gets", "channel", "state"),
    [
        ([], [], "webhook", "accepted"),
        ([Response(403)], [], "local", "accepted"),
        ([Response(429)], [], "webhook", "accepted"),
        ([Response(429)] * 20, [], "local", "accepted"),
        ([Response(500)] * 20, [], "local", "accepted"),
        ([Response(500)], [Response(405)], "webhook", "unconfirmed"),
        ([ACCEPT, Response(403)], [], "webhook", "partial"),
    ],
)
def test_only_what_never_arrived_falls_back(sending, webhook, posts, gets, channel, state):
    webhook.posts += posts
    webhook.gets += gets
    kin, _ = sending('["webhook", "local"]')
    kin.live(hours=2.5)
    assert [(each["channel"], each["state"]) for each in kin.messages()] == [(channel, state)]


def test_a_channel_that_is_down_gives_way_to_the_next(sending, webhook):
    kin, _ = sending('["webhook", "local"]')
    webhook.close()
    kin.settle()
    assert len(kin.call("chat.inbox")["bubbles"]) == 2


def test_each_bubble_is_checked_just_before_it_goes(sending):
    kin, _ = sending()
    kin.step("sender")
    kin.call("contact.pause")
    kin.settle()
    assert states(kin.messages()[0]) == ["accepted", "cancelled"]


def test_a_draft_of_a_desire_that_has_since_changed_is_written_again(sending, webhook):
    kin, desire_id = sending()
    kin.move_desire(desire_id, "update", topic="吉他", content="吉他")
    kin.settle()
    assert [each["state"] for each in kin.messages()] == ["cancelled", "accepted"]
    assert "吉他" in webhook.texts[-1]


def test_an_old_draft_does_not_go(sending, webhook):
    kin, desire_id = sending()
    kin.skip(hours=4)
    assert webhook.requests == []
    assert kin.desire(desire_id)["state"] == "wanted"
