"""The owner and their host, who live through the run.

Each pursuit is a generator. It yields a span to wait, or a request, and is sent the answer once Kin
has acknowledged it. So a crash leaves the request standing, to be made again under the same id.
"""

from datetime import timedelta
from itertools import count

from kind.channels.bot import Batch, Incoming
from kind.client import KinError
from kind.mind.sources import source_id
from tests.sim import words
from tests.sim.repeats import Daily
from tests.sim.setting import QUIET_HOURS

_CHAT = {"chat": 12, "event": 3, "outcome": 1, "remind": 1, "leave": 1, "habit": 0.1, "disown": 0.2}
_KEEN_SITTINGS = 12  # the first come close together, so that a short life is a full one


def call(method, /, **params):
    return lambda process: process.call(method, **params)


def attempt(method, /, **params):
    """A call that Kin may well refuse, since what it names may be gone."""

    def request(process):
        try:
            return process.call(method, **params)
        except KinError:
            return None

    return request


REPEATS = (None, None, "daily")


class Owner:
    def __init__(self, random, setting, clock, records):
        self._random, self._setting, self._clock, self._records = random, setting, clock, records
        self._ids = (f"sim-{number}" for number in count(1))
        self._next_key = next(self._ids)
        self._lately = []  # the ids of their last messages
        self.away = self.done = False

    def pursuits(self):
        every_days = {
            self._assign: 10,
            self._set_reminder: 8,
            self._pause: 25,
            self._move_quiet_hours: 40,
            self._correct: 12,
            self._forget: 45,
            self._look_after: 4,
        }
        if not self._setting.model:
            every_days[self._propose_growth] = 10
        return [self._talk(), *(self._every(days, act) for act, days in every_days.items())]

    def last_word(self):
        """Kin rests while they are long away, so a queue can drain only once they are back."""
        self.away = False
        yield from self._say("chat")
        self.done = True
        while True:
            yield timedelta(days=365)

    def _every(self, days, act):
        yield self._about(days=min(days, 30) / 15)  # so that a short life has some of everything
        while True:
            if not self.away:
                yield from act()
            yield self._about(days=days)

    def _talk(self):
        random = self._random
        if self._setting.channel == "telegram":
            yield lambda process: self._text(process, "0", process.inbound.invite().code)
        for sitting in count():
            for _ in range(random.choice((1, 1, 1, 1, 1, 2, 4))):
                yield from self._say(random.choices(list(_CHAT), list(_CHAT.values()))[0])
                yield self._about(seconds=random.choice((4, 20, 200)))
            keen = sitting < _KEEN_SITTINGS
            if not keen and random.random() < 0.07:
                self.away = True
                self._records.counts["silences"] += 1
                yield self._about(days=random.choice((3, 8, 30, 60)))
                self.away = False
            yield self._about(hours=6 if keen else random.choice((6, 24, 48)))
            while self._hour() < 8 and random.random() < 0.8:
                yield self._about(hours=5)

    def _say(self, kind):
        key, self._next_key = self._next_key, next(self._ids)
        self._records.next_source_id = source_id(self._next_key)
        text = words.line(kind, self._setting.language, self._random)
        way = self._random.random()
        if way < 0.25:  # to a host, whose clock may be ahead
            at = self._clock.now() + (self._about(hours=1) if way < 0.02 else timedelta())
            yield call("message.add", id=key, role="owner", text=text, at=at.isoformat())
        elif self._setting.channel == "telegram":
            yield lambda process, key=key: self._text(process, key, text)
            key = f"telegram:{key}"
        else:
            yield call("chat.send", id=key, text=text)
        self._records.said(source_id(key), text)
        if way >= 0.25 and self._setting.model:
            self._records.questions.add(source_id(key))
        self._lately = [*self._lately[-30:], source_id(key)]

    def _text(self, process, key, text):
        message = Incoming(id=key, sender="owner", at=self._clock.now(), text=text)
        process.inbound.save_batch(Batch([message], cursor=key), account="1")

    def _assign(self):
        key, locks = next(self._ids), self._records.locks
        title, began = f"Ticket {key}", self._clock.now()
        yield call("task.open", id=key, title=title)
        self._records.acknowledged("task", key, "title", title)
        locks[title] = began
        yield from self._say("event")  # which gives Kin something to hold back
        for _ in range(self._random.randrange(3)):
            yield self._about(hours=2)
            step = {"kind": self._random.choice(("tool_result", "delivery")), "status": "succeeded"}
            began, report = self._clock.now(), next(self._ids)
            yield call("task.report", id=report, task_id=key, text=f"Log {report}", **step)
            locks[title] = began
        yield from self._say("chat")
        yield self._about(hours=6)
        if self._random.random() < 0.85:  # or the host never comes back to it
            locks.pop(title, None)
            yield attempt(
                "task.close", id=key, outcome=self._random.choice(("completed", "failed"))
            )

    def _set_reminder(self):
        key, wait = next(self._ids), self._about(hours=20) + timedelta(days=1)
        text, at = f"Errand [{key}]", self._clock.now() + wait
        at = at.astimezone(self._records.zone).replace(second=0, microsecond=0)
        repeat = self._random.choice(REPEATS)
        yield call("reminder.set", id=key, text=text, at=at.isoformat(), repeat=repeat)
        self._records.acknowledged("reminder", key, "text", text)
        self._records.reminders[text] = None if repeat else at
        if repeat:
            self._records.dailies[key] = Daily(at.time(), at.date(), self._clock.now())
            yield wait + self._about(days=4)
            del self._records.dailies[key]
            yield call("reminder.cancel", id=key)

    def _pause(self):
        yield call("contact.pause")
        self._records.paused = True
        yield self._about(days=1)
        self._records.paused = False
        yield call("contact.resume")

    def _move_quiet_hours(self):
        hours = self._random.choice(QUIET_HOURS)
        yield call("habits.set", name="quiet_hours", value=hours)
        self._records.quiet_hours = hours

    def _correct(self):
        if self._lately:
            text = words.line("correct", self._setting.language, self._random)
            key, subject = next(self._ids), self._random.choice(self._lately)
            self._records.questions.discard(subject)
            if done := (yield attempt("source.correct", id=key, subject=subject, text=text)):
                self._records.said(done["source_id"], text)
                self._records.counts["corrections"] += 1

    def _forget(self):
        if self._lately:
            key = self._lately.pop(self._random.randrange(len(self._lately)))
            self._records.let_go(key)
            yield attempt("source.forget", source_id=key)
            self._records.forgotten.add(key)
            self._records.counts["forgets"] += 1

    def _look_after(self):
        """What `kin status` tells them to do."""
        yield call("model.resume")
        yield call("jobs.retry")

    def _propose_growth(self):
        """With no model it is a host that proposes, and it asks for too much as often as not."""
        random = self._random

        def cited(number):
            return {"reason": "it showed", "evidence_ids": self._lately[-number:]}

        trait = yield attempt("trait.propose", text=words.novel(random), **cited(8))
        if not trait:
            return
        about = {"trait_id": trait["id"]}
        test = yield attempt("prediction.register", text=words.novel(random), **about)
        yield self._about(days=2)
        if test:
            yield attempt("prediction.report", prediction_id=test["id"], confirmed=True, **cited(1))
        for _ in range(2):
            step = {"dimension": "playfulness", "step": random.choice((-2, 1.5, 2, 9))}
            yield attempt("growth.propose", **about, **step, **cited(random.choice((2, 12))))

    def _about(self, **span):
        return timedelta(
            seconds=round(timedelta(**span).total_seconds() * self._random.random() * 2)
        )

    def _hour(self):
        return self._clock.now().astimezone(self._records.zone).hour
