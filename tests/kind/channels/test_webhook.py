import pytest

from config.settings import Settings
from kind.channels.webhook import Webhook
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble
from tests.support.fakes.server import DROP, TRICKLE, Response
from tests.support.fakes.webhook import FakeWebhook

BUBBLE = Bubble(id="msg_1-1", message_id="msg_1", position=1, text='在吗 "x"\n')
NAMED = {"message_id": "p1"}


def channel(url, **settings):
    return Webhook(Settings(channels={"webhook": {"url": url, **settings}}).channels.webhook)


def test_a_bubble_is_posted_under_its_own_id(webhook):
    receipt = channel(webhook.url).send(BUBBLE)
    [request] = webhook.requests
    assert request.body == {"id": BUBBLE.id, "text": BUBBLE.text}
    assert request.headers["idempotency-key"] == BUBBLE.id
    assert (receipt.outcome, receipt.platform_id) == (SendOutcome.ACCEPTED, "platform-msg_1-1")


@pytest.mark.parametrize(
    ("answer", "sent", "reconciled"),
    [
        (Response(200, NAMED), SendOutcome.ACCEPTED, SendOutcome.ACCEPTED),
        (Response(202, {"message_id": 0}), SendOutcome.ACCEPTED, SendOutcome.ACCEPTED),
        (Response(200, {"message_id": ""}), SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
        (Response(200, {"message_id": False}), SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
        (Response(200, []), SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
        (Response(200, b"ok"), SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
        (Response(302, NAMED), SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
        (Response(401), SendOutcome.REJECTED, SendOutcome.UNCERTAIN),
        (Response(404), SendOutcome.REJECTED, SendOutcome.ABSENT),
        (Response(405), SendOutcome.REJECTED, SendOutcome.UNKNOWABLE),
        (Response(429), SendOutcome.ABSENT, SendOutcome.UNCERTAIN),
        (Response(500, NAMED), SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
        (DROP, SendOutcome.UNCERTAIN, SendOutcome.UNCERTAIN),
    ],
)
def test_what_each_answer_means(webhook, answer, sent, reconciled):
    webhook.posts.append(answer)
    webhook.gets.append(answer)
    assert channel(webhook.url).send(BUBBLE).outcome is sent
    assert channel(webhook.url).reconcile(BUBBLE).outcome is reconciled
    assert webhook.methods == ["POST", "GET"]


@pytest.mark.parametrize(
    ("path", "asked"),
    [("", "/msg_1-1"), ("/kin/?key=1", "/kin/msg_1-1?key=1"), ("/a%2Fb", "/a%2Fb/msg_1-1")],
)
def test_reconciling_asks_below_the_address_as_it_was_written(webhook, path, asked):
    channel(webhook.url + path).reconcile(BUBBLE)
    assert webhook.requests[0].path == asked


@pytest.mark.parametrize(("header", "seconds"), [("120", 120), ("999999", 3600), ("soon", 0)])
def test_retry_after_is_heeded_within_reason(webhook, header, seconds):
    webhook.posts.append(Response(429, headers={"Retry-After": header}))
    assert channel(webhook.url).send(BUBBLE).retry_after_s == seconds


def test_an_answer_that_never_ends_is_uncertain_at_the_deadline(webhook):
    webhook.posts.append(TRICKLE)
    receipt = channel(webhook.url, deadline_seconds=0.2).send(BUBBLE)
    assert (receipt.outcome, receipt.note) == (
        SendOutcome.UNCERTAIN,
        "webhook: no answer within 0.2 s",
    )


def test_a_webhook_that_is_down_saw_nothing_and_its_secret_stays_out_of_the_note():
    gone = FakeWebhook()
    gone.close()
    receipt = channel(f"{gone.url}/secret").send(BUBBLE)
    assert receipt.outcome is SendOutcome.UNREACHABLE
    assert "secret" not in receipt.note
