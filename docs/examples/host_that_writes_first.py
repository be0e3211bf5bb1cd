"""A host that sends what Kin wants to say. Set `contact.channel = "host"`, and leave it running."""

import time
from uuid import uuid4

from kind.client import Client, NotRunning


def your_model(intent: dict, too_close_to: str | None = None) -> list[str]:
    """Draft in your own conversation, from the `desire`, its `evidence` and the `context`."""
    opening = "One more thought about" if too_close_to else "I was thinking about"
    return [f"{opening} {intent['desire']['topic']}", "How is it going?"]


def your_platform(bubble_id: str, text: str) -> str:
    """Send one bubble, with its id as the idempotency key. Return the platform's id for it."""
    print(text, flush=True)
    return str(uuid4())


def deliver(kin: Client, intent: dict) -> None:
    def recheck(bubbles: list[str]) -> dict:
        return kin.call("contact.recheck", claim_id=intent["claim_id"], bubbles=bubbles)

    answer = recheck(intent["bubbles"] or your_model(intent))  # a reminder comes written
    if answer["verdict"] == "redraft":
        answer = recheck(your_model(intent, answer["too_close_to"]))
    while answer["verdict"] == "go":
        bubble = answer["bubbles"][0]
        try:
            receipt = {
                "state": "accepted",
                "platform_id": your_platform(bubble["id"], bubble["text"]),
            }
        except OSError:  # it may have arrived all the same
            receipt = {"state": "unconfirmed"}
        kin.call("contact.settle", bubble_id=bubble["id"], **receipt)
        answer = recheck([])  # the owner may have written meanwhile


while True:
    try:
        with Client() as kin:
            while True:
                if intent := kin.call("contact.claim", wait_s=60)["claim"]:
                    deliver(kin, intent)
    except NotRunning:  # Kin is restarting. What was left unsettled is never offered again.
        time.sleep(2)
