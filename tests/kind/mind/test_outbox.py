import pytest

from kind.errors import Invalid
from kind.mind import outbox
from kind.mind.outbox import Bubble, BubbleState


def bubbles(states):
    return [
        Bubble(id=f"bub_{n}", message_id="msg_1", position=n, text="…", state=state)
        for n, state in enumerate(states.split())
    ]


@pytest.mark.parametrize("bubble", bubbles("sending unconfirmed accepted"))
def test_what_may_have_arrived_is_never_cancelled(bubble):
    assert outbox.begun([bubble])
    with pytest.raises(Invalid, match="cannot become cancelled"):
        bubble.to(outbox.CANCELLED)


@pytest.mark.parametrize("state", BubbleState)
def test_a_settled_bubble_stays_settled(state):
    for bubble in bubbles("accepted rejected cancelled"):
        with pytest.raises(Invalid):
            bubble.to(state)


def test_an_unconfirmed_bubble_is_not_sent_again_blindly():
    with pytest.raises(Invalid):
        bubbles("unconfirmed")[0].to(outbox.SENDING)


@pytest.mark.parametrize(
    ("states", "position"),
    [
        ("accepted unsent unsent", 1),
        ("accepted sending unsent", 1),
        ("unconfirmed unsent", 0),
        ("rejected unsent", None),
        ("accepted cancelled", None),
    ],
)
def test_only_the_rest_is_sent_and_in_order(states, position):
    following = outbox.next_bubble(bubbles(states))
    assert (following and following.position) == position


def test_the_rest_go_on_past_a_bubble_whose_outcome_cannot_be_learnt():
    first, second = bubbles("unconfirmed unsent")
    assert outbox.next_bubble([first.replace(doubts=outbox.MAX_DOUBTS), second]) == second


@pytest.mark.parametrize(
    ("states", "outcome"),
    [
        ("accepted accepted", "accepted"),
        ("accepted cancelled", "partial"),
        ("accepted unconfirmed", "unconfirmed"),
        ("rejected cancelled", "rejected"),
        ("cancelled cancelled", "cancelled"),
    ],
)
def test_a_message_ends_as_its_bubbles_did(states, outcome):
    assert outbox.outcome(bubbles(states)) == outcome
