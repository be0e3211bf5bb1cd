"""Clients that keep a daemon busy, and write down all that it acknowledges."""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random

from kind.client import Busy, Client, NotRunning

_BATCH = 10


class Load:
    """Each text has a word of its own, by which it is found, and looked for in the home's bytes."""

    def __init__(self, home, seed, now):
        self.home, self.now = home, now
        self.said = set()
        self.forgotten = set()
        self.tasks, self.closed, self.reminders, self.backups = set(), set(), set(), []
        self.counts = Counter()
        self._forgettable = []
        self._random, self._numbers = Random(seed), count(1)
        # Each with the pause between its turns, in seconds.
        self.clients = {
            self.chat: 0.1,
            self.import_batch: 0.3,
            self.task: 0.3,
            self.remind: 0.1,
            self.forget: 0.7,
            self.back_up: 1,
        }

    def keep_up(self, act, acknowledged, killed):
        with suppress(NotRunning), Client(self.home.path) as kin:
            while not killed.wait(self._random.uniform(0, 2 * self.clients[act])):
                with suppress(Busy):
                    act(kin)
                    self.counts[act.__name__] += 1
                    acknowledged.release()

    def word(self):
        return f"w{next(self._numbers):06d}x"

    def chat(self, kin):
        word = self.word()
        source_id = kin.call("chat.send", id=word, text=word)["source_id"]
        self.said.add(word)
        self._forgettable.append((source_id, word))

    def import_batch(self, kin):
        words = [self.word() for _ in range(_BATCH)]
        batch = [{"id": w, "role": "owner", "text": w, "historical": True} for w in words]
        kin.call("message.add_many", messages=batch)
        self.said.update(words)

    def task(self, kin):
        key = self.word()
        kin.call("task.open", id=key, title=key)
        self.tasks.add(key)
        kin.call("task.close", id=key, outcome="completed")
        self.closed.add(key)

    def remind(self, kin):
        """Reminders reach the webhook at any hour, and whatever tasks are open."""
        key, now = self.word(), datetime.fromisoformat(kin.call("status")["now"])
        self.now = max(self.now, now + timedelta(minutes=1))  # a restart must not turn time back
        kin.call("reminder.set", id=key, text=key, at=self.now.isoformat())
        self.reminders.add(key)
        kin.call("clock.advance", seconds=60)

    def forget(self, kin):
        if self._forgettable:
            source_id, word = self._forgettable.pop(self._random.randrange(len(self._forgettable)))
            self.said.remove(word)  # until it is acknowledged, it may be there or not
            kin.call("source.forget", source_id=source_id)
            self.forgotten.add(word)

    def back_up(self, kin):
        self.backups.append(Path(kin.call("archive.backup")["path"]))
