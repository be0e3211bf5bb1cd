"""One turn of a host that does its own talking. Run it while the daemon runs."""

from uuid import uuid4

from kind.client import ChatMessage, Client


def your_model(system: str, messages: list[ChatMessage]) -> str:
    """Call any chat model here. This one shows what it was given."""
    print(system, *messages, sep="\n")
    return "Good luck on Friday!"


def your_platform(text: str) -> None:
    print(f"Kin: {text}")


def answer(kin: Client, message_id: str, text: str) -> None:
    turn = kin.begin_turn(message_id, text)
    if turn.reply is not None:  # your platform delivered this message twice
        return
    if turn.opening:  # safety words, or an answer about a reminder
        your_platform(turn.opening)
    reply = your_model(turn.system, turn.messages)
    your_platform(reply)
    kin.end_turn(turn, reply)


with Client() as kin:
    # Use your platform's id for the message, so that a redelivery is one memory.
    answer(kin, str(uuid4()), "My exam is on Friday and I'm nervous")
