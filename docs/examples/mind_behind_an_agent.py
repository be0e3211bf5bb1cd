"""One turn of a host that does its own talking. Run it while the daemon runs."""

from uuid import uuid4

from kind.client import Client


def your_model(background: str, text: str) -> str:
    print(background)
    return "Good luck on Friday!"


with Client() as kin:
    text = "My exam is on Friday and I'm nervous"
    # Use your platform's message id, so that a redelivery is one memory.
    kin.call("message.add", id=str(uuid4()), role="owner", text=text)
    context = kin.call("context", query=text)
    answer = your_model(context["profile"] + "\n" + context["text"], text)
    kin.call("message.add", id=str(uuid4()), role="kin", text=answer)
