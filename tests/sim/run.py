"""One life: Kin's real code on one thread, under faults, and then left in peace to drain."""

import heapq
import logging
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from unittest.mock import patch
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from kind import http
from kind.clock import SimulatedClock
from tests.sim.channel import Channel
from tests.sim.checks import Checks
from tests.sim.faults import Crash, Faults
from tests.sim.judge import Judge
from tests.sim.owner import Owner
from tests.sim.process import Paced, Process
from tests.sim.records import Records, Violation
from tests.sim.setting import MODEL, TELEGRAM, WEBHOOK, ZONES, Setting
from tests.support.harness import Companion

_JOBS_AT_A_STRETCH = 2000
_DRAIN_WITHIN = timedelta(days=7)
_LONGEST_DOWNTIME = timedelta(hours=6)
# The daemon ticks each minute. Ticks that are far apart find the same things due, only later.
_TICK_MINUTES = (1, 20, 120, 300, 600, 900)
_AWAY_SLOWER = 5


class Failure(AssertionError):
    def __init__(self, check, message):
        super().__init__(message)
        self.check = check


def live(seed, days, home=None, setting=None):
    """Lives `days` days, and gives its records. The home is left in `home`, if one is named."""
    with ExitStack() as stack:
        home = home or stack.enter_context(tempfile.TemporaryDirectory(prefix="kin-sim-"))
        run = Run(seed, Path(home), setting or Setting.of(seed))
        stack.callback(run.close)
        stack.enter_context(patch.object(http, "request", run.request))
        stack.enter_context(_no_surprises())
        try:
            run.live(timedelta(days=days))
        except (Violation, Exception) as error:
            day = (run.true_time() - run.setting.start).days
            raise Failure(
                getattr(error, "check", "surprise"),
                f"seed {seed}, day {day}: {error}\n"
                f"Replay it: python -m tests.sim --seed {seed} --days {days} --keep DIR",
            ) from error
        return run.records


class Run:
    def __init__(self, seed, path, setting):
        def random(part):
            return Random(f"{seed}:{part}")

        self.setting, self.records = setting, Records(setting)
        self.clock = SimulatedClock(setting.start)
        self._ahead, self._spell_ends = timedelta(), None  # while the clock runs far ahead
        counts = self.records.counts
        self.faults = Faults(random("faults"), setting.fault_rate, self.true_time, counts)
        self._companion = Companion(path, setting.toml)
        self._home = self._companion.home
        self._random, self._kins_random = random("run"), random("kin")
        self.process = self._new_process()
        self.checks = Checks(self._home.database, setting, self.clock, self.records)
        channel = Channel(random("channel"), self)
        self._hosts = {MODEL: Judge(random("judge"), self), WEBHOOK: channel, TELEGRAM: channel}
        self._owner = owner = Owner(random("owner"), setting, self.clock, self.records)
        self._agenda = [(setting.start, *each) for each in enumerate(owner.pursuits())]
        self._asking = None  # the owner's pursuit, and its request that is not yet acknowledged
        self._showing = []  # the bubbles that the terminal has shown, and has yet to say so
        self._started = False

    def true_time(self):
        """The owner and the platform keep their own pace through a spell far ahead."""
        return self.clock.now() - self._ahead

    def live(self, span):
        counts, end = self.records.counts, self.setting.start + span
        while self.true_time() < end or self._asking or self._ahead:
            self._step()
        counts["days"] = span.days
        self._agenda = [(self.true_time(), 0, self._owner.last_word())]
        while not self._owner.done or self._ahead:
            self._step()
        self._agenda.clear()
        self.faults.stop()
        counts["checked: jobs drained"] += self.checks.rows("SELECT count(*) FROM job")[0][0]
        self._step()
        self.process.call("model.resume")
        self.process.call("jobs.retry")
        give_up_at = self.clock.now() + _DRAIN_WITHIN
        while self.checks.under_way():
            if self.clock.now() > give_up_at:
                raise Violation("drain", f"still under way: {self.checks.under_way()}")
            self._step()
        self.checks.ended()

    def _step(self):
        try:
            if not self._started:
                self.process.start()
                self._started = True
                self._owner_acts()
            ticked = self._skip_ahead()
            self._owner_acts()
            self._settle()
            self.checks.at_rest()
            if ticked == self.clock.now():
                self.checks.repeats.none_overdue()
        except Crash:
            self.process.close()
            self._pass(self.faults.span(_LONGEST_DOWNTIME).total_seconds())
            self.process, self._started = self._new_process(), False
            self.records.counts["restarts"] += 1
            self.checks.restarted()

    def _new_process(self):
        clock = Paced(self.clock) if self.setting.paced else self.clock
        return Process(self._home, clock, self._kins_random, self.faults, self._committed)

    def _committed(self):
        self.records.counts["commits"] += 1
        self.checks.ledgers.committed()
        self.checks.repeats.committed()

    def _skip_ahead(self):
        """To the next job, the owner's next act or the next tick, whichever is first.

        Gives the time of the tick, if there was one.
        """
        now = self.clock.now()
        gap = timedelta(minutes=self._random.choice(_TICK_MINUTES))
        tick_at = now + gap * (_AWAY_SLOWER if self._owner.away else 1)
        [(due_at,)] = self.checks.rows("SELECT min(due_at) FROM job WHERE state = 'queued'")
        job_at = datetime.fromisoformat(due_at) if due_at else tick_at
        act_at = self._agenda[0][0] + self._ahead if self._agenda else tick_at
        then = min(tick_at, job_at, act_at, self._spell_ends or tick_at)
        self._pass(max((then - now).total_seconds(), 0))
        self._upset_the_time()
        if then == tick_at or self._random.random() < 0.1:
            self.process.tick()
            return self.clock.now()
        return None

    def _upset_the_time(self):
        faults = self.faults
        if self._ahead:
            if self.clock.now() >= self._spell_ends:
                self._jump(-self._ahead, spell=True)
            return
        if faults.strikes("clock jumps forward"):
            self._jump(faults.span(timedelta(days=3)))
        if faults.strikes("clock jumps back"):
            self._jump(-faults.span(timedelta(hours=30)))
        if faults.strikes("timezone changes"):
            zone = self._random.choice([z for z in ZONES if z != self.records.zone.key])
            self._companion.write_settings(replace(self.setting, zone=zone).toml)
            self.records.zone = ZoneInfo(zone)
            self.checks.repeats.upset()
            self.process.reload()
            self.process.tick()
        if faults.strikes("clock runs far ahead"):
            self._jump(timedelta(days=self._random.uniform(7, 400)), spell=True)

    def _jump(self, by, spell=False):
        """The daemon ticked within the last minute, and queues a tick when the minute changes."""
        self.process.tick_now()
        self.clock.advance(by.total_seconds())
        if spell:
            self._ahead += by
            lasts = self.faults.span(timedelta(hours=24))
            self._spell_ends = self.clock.now() + lasts if self._ahead else None
        if by < timedelta():
            self.checks.set_back(-by, spell)
        self._pass(0)
        self.process.tick_now() if self._random.random() < 0.5 else self.process.tick()

    def _pass(self, seconds):
        self.clock.advance(seconds)
        self.checks.time_passed()

    def _settle(self):
        for _ in range(_JOBS_AT_A_STRETCH):
            if not self._work():
                return
        raise Violation("drain", f"the actors never come to rest: {self.checks.under_way()}")

    def _work(self):
        actor = self.process.work()
        self.records.counts["jobs"] += bool(actor)
        if actor == "sender":
            self._read_the_terminal()
        return actor

    def _read_the_terminal(self):
        if not self._showing:
            for each in self.process.call("chat.inbox")["bubbles"]:
                self.checks.delivered(
                    each["id"], each["text"], datetime.fromisoformat(each["sent_at"])
                )
                self._showing.append(each["id"])
        if self._showing:
            self.process.call("chat.shown", ids=self._showing)
            self._showing = []

    def _owner_acts(self):
        while self._asking or (self._agenda and self._agenda[0][0] <= self.true_time()):
            if self._asking:
                number, pursuit, request = self._asking
                answer = request(self.process)
                self.process.may_crash("crash before an acknowledgement")
            else:
                (_, number, pursuit), answer = heapq.heappop(self._agenda), None
            wish, self._asking = pursuit.send(answer), None
            if isinstance(wish, timedelta):
                heapq.heappush(self._agenda, (self.true_time() + wish, number, pursuit))
            else:
                self._asking = number, pursuit, wish

    def request(self, method, url, *, deadline_s, json=None, files=None, **_):
        """Stands in for `kind.http.request`."""
        if files:  # a work, in place of the bubble that names it
            json = {"text": f"📎 {files['document'][0]}"}
        if self.process.store.db.sql.in_transaction():
            raise Violation("surprise", f"a transaction is open during a request to {url}")
        self.records.note(method, url, json)
        return self._hosts[urlsplit(url).hostname].request(method, url, json, deadline_s)

    def meanwhile(self, seconds):
        """A job is out at the model or the platform, and the rest of the world goes on."""
        if self._agenda and not self._owner.away and self._random.random() < 0.05:
            # The owner's next act could not have been timed worse.
            self._agenda[0] = (min(self.true_time(), self._agenda[0][0]), *self._agenda[0][1:])
        self._pass(round(seconds))
        self._upset_the_time()
        self._owner_acts()
        if self._random.random() < 0.05:
            self.process.tick()
        for _ in range(self._random.choice((0, 0, 1, 5))):
            self.records.counts["jobs run during another"] += bool(self._work())

    def close(self):
        self.checks.close()
        self.process.close()


@contextmanager
def _no_surprises():
    """Kin logs a traceback for whatever it did not foresee, and carries on. A run does not."""

    class Alarm(logging.Handler):
        def emit(self, record):
            if record.exc_info:
                raise Violation("surprise", record.getMessage()) from record.exc_info[1]

    with patch.object(logging.getLogger(), "handlers", [Alarm()]):
        yield
