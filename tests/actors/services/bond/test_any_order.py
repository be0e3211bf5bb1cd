"""Whatever happens, in whatever order: XP never falls, and each event counts once."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from kind.client import KinError
from tests.support.harness import Rig

IDS = st.sampled_from("abc")  # few, so that most events are repeated
STEPS = st.one_of(
    st.tuples(st.just("start"), IDS, st.sampled_from(["startup", "resume", "compact", "clear"])),
    st.tuples(st.just("task"), IDS, st.sampled_from(["completed", "failed"])),
    st.tuples(st.just("report"), IDS, st.sampled_from(["running", "waiting", "error"])),
    st.tuples(st.just("forget"), IDS),
    st.tuples(st.just("load"), st.sampled_from([0, 12, 49, 149, 500, 10**12 - 1, 10**13])),
    st.tuples(st.just("sleep"), st.sampled_from([1, 600, 90_000])),
    st.tuples(st.sampled_from(["restart", "add", "touch", "reimport"])),
)


class Life:
    """Kin, beside a plain account of what its bond should be."""

    def __init__(self, path):
        self.kin = Rig(path)
        self.xp = self.tokens = 0
        self.counts = {"tasksDone": 0, "failures": 0, "sessions": 0}
        self.seen, self.evidence = set(), {}

    def once(self, event, xp=0, count=None, tokens=0):
        if event not in self.seen:
            self.seen.add(event)
            self.xp, self.tokens = min(self.xp + xp, 10**12), self.tokens + tokens
            if count:
                self.counts[count] += 1

    def start(self, key, source):
        self.kin.call("session.start", id=key, source=source)
        self.once(("start", key), *((5, "sessions") if source == "startup" else (2,)))

    def task(self, key, outcome):
        with suppress(KinError):  # an id that was forgotten is refused
            self.kin.call("task.open", id=key, title=f"secret {key}")
            task = self.kin.call("task.close", id=key, outcome=outcome)
            self.evidence[key] = task["evidence_ids"]
        self.once(
            ("task", key), *((10, "tasksDone") if outcome == "completed" else (0, "failures"))
        )

    def report(self, key, state):
        self.kin.call("session.report", id=key, state=state, tokens=7)
        self.once(("report", key), tokens=7)

    def forget(self, key):
        for source_id in self.evidence.pop(key, ()):
            self.kin.call("source.forget", source_id=source_id)
        assert f"secret {key}" not in str(self.kin.call("bond.moments"))

    def load(self, xp):
        self.kin.call("bond.import", xp=xp)
        self.xp = min(max(self.xp, xp), 10**12)

    def sleep(self, seconds):
        self.kin.skip(seconds=seconds)

    def restart(self):
        now = self.kin.now().isoformat()
        self.kin.close()
        self.kin = Rig(self.kin.home.path, at=now)

    def add(self):
        self.kin.call("message.add", id="hello", role="owner", text="你好")

    def touch(self):
        self.kin.call("bond.touch", action="feed")

    def reimport(self):
        staged = self.kin.home.new_staged()
        shutil.copyfile(self.kin.call("archive.export")["path"], staged)
        self.kin.call("archive.import", name=staged.name)


@settings(derandomize=True, deadline=None, max_examples=20, database=None)
@given(st.lists(STEPS, min_size=8, max_size=20))
def test_the_bond_only_rises_and_counts_each_event_once(steps):
    with tempfile.TemporaryDirectory(prefix="kin-") as folder:
        life = Life(Path(folder))
        try:
            before = life.kin.call("bond")
            for name, *arguments in steps:
                getattr(life, name)(*arguments)
                bond = life.kin.call("bond")
                level, xp = bond["level"], bond["xp"]
                assert before["xp"] <= xp == life.xp
                assert 25 * level * (level - 1) <= xp < 25 * level * (level + 1)
                assert bond["stats"].items() >= life.counts.items()
                assert bond["tokens"]["hosts"] == life.tokens
                assert set(before["titles"]) <= set(bond["titles"])
                before = bond
        finally:
            life.kin.close()
