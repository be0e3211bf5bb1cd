"""The limits hold for any order of proposals, repeats, corrections, restarts and clock changes."""

import tempfile
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from actors.runtime.payloads import Audit, Tick
from kind.client import KinError
from kind.mind.sources import Role
from tests.support import growth as g
from tests.support.harness import START, Rig

ZONES = ("Asia/Singapore", "Pacific/Kiritimati", "Pacific/Honolulu")

pick = st.integers(0, 5)
picks = st.lists(pick, min_size=1, max_size=4)
step = st.sampled_from([-11, -2, 0.5, 1.5, 2, 2.1, 6, 10, 40])
parameter = st.sampled_from(["baseline", "half_life"])
moves = st.one_of(
    st.tuples(st.just("hear"), st.sampled_from(["owner", "kin"]), st.booleans()),
    st.tuples(st.just("wait"), st.sampled_from([-30, -1, 0.1, 1, 9, 25])),
    st.tuples(st.just("suppose"), st.sampled_from([g.PLAYFUL, "Kin 很安静"]), picks),
    st.tuples(st.just("report"), picks, st.booleans()),
    st.tuples(st.just("ask"), picks, step, parameter),
    st.tuples(st.just("earn"), st.lists(step, min_size=1, max_size=2), parameter),
    st.tuples(st.sampled_from(["correct", "forget", "revert", "revoke"]), pick),
    st.tuples(st.just("restart"), st.sampled_from(ZONES)),
    st.tuples(st.just("again")),
)


class Auditing(Rig):
    """Only the actors that growth needs, since the rest would take most of the time."""

    def settle(self):
        while self.step(Tick.actor) or self.step(Audit.actor):
            pass


class Life:
    """Every message is sent at a time that the test knows, so it can count sittings by itself."""

    def __init__(self, path):
        self.path, self.kin = path, Auditing(path, at=START)
        self.sources = g.sittings(self.kin, 2)
        self.traits, self.last = [g.suppose(self.kin, self.sources)], None
        self.prediction = g.predict(self.kin, self.traits[0])

    def play(self, name, *args):
        if name != "again":
            self.last = (name, *args)
        with suppress(KinError):  # a refusal is as good an answer as any
            getattr(self, name)(*args)
        self.kin.skip(seconds=1)

    def cite(self, picks):
        return [self.sources[-1 - each % len(self.sources)] for each in picks]

    def again(self):
        if self.last:
            self.play(*self.last)

    def hear(self, role, repeat):
        text = "又是同一句话" if repeat else g.novel()
        self.sources.append(self.kin.hear(text, role=role, id=g.novel()))

    def wait(self, hours):
        self.kin.skip(hours=hours)

    def suppose(self, text, picks):
        self.traits.append(g.suppose(self.kin, self.cite(picks), text))

    def report(self, picks, confirmed):
        g.report(self.kin, self.prediction, self.cite(picks), confirmed)

    def ask(self, picks, step, parameter):
        g.ask(self.kin, self.traits[-1], self.cite(picks), step, parameter=parameter)

    def earn(self, steps, parameter):
        """Well-founded changes, which chance alone would hardly ever propose."""
        paid = [g.earn(self.kin, self.traits[0]) for _ in steps]
        for evidence, step in zip(paid, steps, strict=True):
            self.sources += evidence
            g.ask(self.kin, self.traits[0], evidence, step, parameter=parameter)

    def correct(self, pick):
        self.kin.call("source.correct", id=g.novel(), subject=self.cite([pick])[0], text=g.novel())

    def forget(self, pick):
        self.kin.call("source.forget", source_id=self.cite([pick])[0])

    def revert(self, pick):
        if changes := self.kin.store.growth.in_force():
            self.kin.call("growth.revert", id=changes[pick % len(changes)].id)

    def revoke(self, pick):
        self.kin.call("trait.revoke", id=self.traits[pick % len(self.traits)])

    def restart(self, zone):
        at, ids = self.kin.now().isoformat(), self.kin._ids
        self.kin.close()
        self.kin = Auditing(self.path, f'timezone = "{zone}"\n', at=at)
        self.kin._ids = ids

    def sittings(self, ids, *roles):
        found = self.kin.store.sources.by_ids(ids).values()
        times = sorted(
            {s.text: s.at for s in found if s.role in roles and not s.replaced_by}.values()
        )
        return len(times[:1]) + sum(b - a > timedelta(minutes=30) for a, b in pairwise(times))

    def check(self):
        growth = self.kin.store.growth
        for one, other in pairwise(growth.reviews.all()):
            for zone in map(ZoneInfo, (one.timezone, other.timezone)):
                assert one.at.astimezone(zone).date() < other.at.astimezone(zone).date()
        for trait in growth.established():
            assert self.sittings(trait.evidence_ids, Role.OWNER, Role.KIN) >= 2
            assert self.sittings(trait.evidence_ids, Role.OWNER) >= 1
        together, spent = defaultdict(list), defaultdict(set)
        for change in growth.changes.all():
            if change.after is not None:
                together[change.review_id, change.parameter].append(change)
        for (_, name), changes in together.items():
            limit = 2 if name == "baseline" else changes[0].before / 10
            assert sum(abs(each.after - each.before) for each in changes) <= limit + 1e-6
        for change in growth.in_force():
            assert (
                self.sittings(set(change.evidence_ids) - spent[change.parameter], Role.OWNER) >= 3
            )
            assert growth.traits.get(change.trait_id).alive
            spent[change.parameter].update(change.evidence_ids)
        moved = sum(each.step for each in growth.in_force() if each.parameter == "baseline")
        assert g.baseline(self.kin) == 65 + moved


def live(story):
    with tempfile.TemporaryDirectory(prefix="kin-") as folder:
        life = Life(Path(folder, "home"))
        try:
            for move in [*story, ("wait", 25)]:
                life.play(*move)
                life.check()
            return g.baseline(life.kin)
        finally:
            life.kin.close()


EARN = ("earn", [2], "baseline")


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(st.lists(moves, min_size=5, max_size=14))
@example([("wait", 1), ("restart", ZONES[1]), EARN, ("wait", 1), ("wait", -30), EARN, ("wait", 1)])
@example([("wait", 1), ("earn", [2, 1.5], "baseline"), ("again",)])
@example([("suppose", "Kin 很安静", [0, 0, 0])])
def test_the_limits_hold(story):
    live(story)


def test_a_story_can_move_a_baseline_so_the_limits_are_really_met():
    assert live([EARN, ("wait", 25), EARN]) == 69
