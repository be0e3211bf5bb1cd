"""What the fakes of the chat platforms share: a user's phone, and a script of mishaps."""

import threading
from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count

from tests.support.fakes.server import TIMEOUT_S, Held, Response, Server
from tests.support.fakes.webhook import Arrives

POLL_S = 1  # how long a long poll is held


@dataclass
class Said:
    id: int
    sender: str
    at: datetime
    text: str = ""
    file: bytes | None = None
    group: bool = False
    garbled: bool = False
    fields: dict | None = None  # the platform's own, in place of the text


class FakePlatform(Server):
    """`posts` scripts the answers to sends, as it does for the webhook.

    A subclass gives its `name`, `credentials` and `longest` text, and an `update` for each `Said`.
    """

    OWNER, STRANGER = "1001", "2002"
    too_many = blocked = None  # its answers for "wait 600 s" and for a lasting refusal, if any

    def __init__(self):
        self.now = lambda: datetime.now(UTC)
        self.texts = []  # what reached the owner; a file is its name and bytes
        self.posts, self.files, self.downloads = deque(), {}, []
        self.signs, self.sign_posts = [], deque()  # typing shown (True) or ended, and mishaps
        self.waiting = []  # what the bot has yet to acknowledge
        self.changed = threading.Condition()
        self.revoked = False
        self._ids = count(1)
        super().__init__()

    @property
    def settings(self):
        return f'[channels.{self.name}]\nbase_url = "{self.url}"\n'

    def say(self, text="", sender=OWNER, at=None, **more):
        said = Said(next(self._ids), sender, at or self.now(), text, **more)
        if said.file:
            self.files[f"file{said.id}"] = said.file
        self.push(said)
        return said

    def push(self, said):
        """Called again for the same message, it makes a duplicate."""
        with self.changed:
            self.waiting.append((next(self._ids), self.update(said)))
            self.changed.notify_all()

    def wait_until(self, ready, timeout_s=TIMEOUT_S * 3):
        with self.changed:
            assert self.changed.wait_for(ready, timeout_s)

    def wait_until_acknowledged(self):
        self.wait_until(lambda: not self.waiting)

    def poll(self, acknowledged, wait_s=POLL_S):
        with self.changed:
            self.waiting = [each for each in self.waiting if each[0] > acknowledged]
            self.changed.notify_all()
            self.changed.wait_for(lambda: self.waiting, wait_s)
            return list(self.waiting)

    def scripted(self, deliver):
        step = self.posts.popleft() if self.posts else Arrives(None)
        if isinstance(step, Arrives):
            answer, step = deliver(), step.answer
            step = step or answer
        return step.hold() or Response(500) if isinstance(step, Held) else step

    def arrive(self, text):
        with self.changed:
            self.texts.append(text)
            self.changed.notify_all()
        return next(self._ids)

    def sign(self, shown, answer):
        step = self.sign_posts.popleft() if self.sign_posts else None
        if step := step.hold() if isinstance(step, Held) else step:
            return step
        with self.changed:
            self.signs.append(shown)
            self.changed.notify_all()
        return answer

    def file(self, key):
        self.downloads.append(key)
        return Response(body=self.files[key]) if key in self.files else Response(404)
