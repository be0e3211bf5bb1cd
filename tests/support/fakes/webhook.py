"""The far end of the webhook channel. It does not de-duplicate, so a resend shows."""

from collections import deque
from dataclasses import dataclass

from tests.support.fakes.server import Held, Response, Server

ACCEPT = object()


@dataclass
class Arrives:
    """The bubble reaches the owner, and the answer (a `Response` or `Held`) is this."""

    answer: object


class FakeWebhook(Server):
    """A scripted `Response` or `Held` delivers nothing. With no script, all is accepted."""

    def __init__(self):
        super().__init__()
        self.delivered = []
        self.posts, self.gets = deque(), deque()

    @property
    def settings(self):
        return f'[channels.webhook]\nurl = "{self.url}/kin"\n'

    @property
    def as_channel(self):
        """Settings that send Kin's own messages here. More `[contact]` keys may follow."""
        return f'{self.settings}[contact]\nchannel = "webhook"\n'

    @property
    def methods(self):
        return [request.method for request in self.requests]

    @property
    def texts(self):
        return [bubble["text"] for bubble in self.delivered]

    def handle(self, request):
        script = self.posts if request.method == "POST" else self.gets
        step = script.popleft() if script else ACCEPT
        if request.method == "POST" and (step is ACCEPT or isinstance(step, Arrives)):
            self.delivered.append(request.body)
        step = step.answer if isinstance(step, Arrives) else step
        step = step.hold() if isinstance(step, Held) else step
        if isinstance(step, Response):
            return step
        wanted = request.body["id"] if request.body else request.path.rpartition("/")[2]
        if any(bubble["id"] == wanted for bubble in self.delivered):
            return Response(body={"message_id": f"platform-{wanted}"})
        return Response(404)
