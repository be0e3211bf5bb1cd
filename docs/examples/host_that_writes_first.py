"""A host that sends what Kin wants to say. Set `contact.channel = "host"`, and leave it running."""

import time
from uuid import uuid4

from kind.client import ChatMessage, Claim, Client, NotRunning


def your_model(system: str, messages: list[ChatMessage]) -> str:
    """Call any chat model here. The prompt asks it for a few short lines."""
    return "I was thinking about you\nHow is it going?"


def your_platform(bubble_id: str, text: str) -> str:
    """Send one bubble, with its id as the idempotency key. Return the platform's id for it."""
    print(text, flush=True)
    return str(uuid4())


def draft(kin: Client, claim: Claim, too_close_to: str | None = None) -> list[str]:
    prompt = kin.draft_prompt(claim, too_close_to)
    lines = your_model(prompt.system, prompt.messages).splitlines()
    return [line for line in lines if line.strip()]


def deliver(kin: Client, claim: Claim) -> None:
    checked = kin.recheck(claim, claim.bubbles or draft(kin, claim))  # a reminder comes written
    if checked.verdict == "redraft":
        checked = kin.recheck(claim, draft(kin, claim, checked.too_close_to))
    while checked.verdict == "go":
        bubble = checked.bubbles[0]
        try:
            platform_id = your_platform(bubble.id, bubble.text)
        except OSError:  # it may have arrived all the same
            kin.settle_bubble(bubble, "unconfirmed")
        else:
            kin.settle_bubble(bubble, "accepted", platform_id)
        checked = kin.recheck(claim)  # the owner may have written meanwhile


while True:
    try:
        with Client() as kin:
            while True:
                if claim := kin.claim(wait_s=60):
                    deliver(kin, claim)
    except NotRunning:  # Kin is restarting. What was left unsettled is never offered again.
        time.sleep(2)
