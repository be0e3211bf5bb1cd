"""The disk fills while Kin is at work, and later has room again."""

import os
import resource
import subprocess
from contextlib import suppress
from itertools import count

import pytest

from kind.client import Busy, KinError, NoRoom
from tests.chaos.aftermath import assert_sound, assert_unharmed, drain, found, rows
from tests.chaos.bounds import cap_files, cpu_s
from tests.support.fakes.server import Held, Response
from tests.support.fakes.webhook import Arrives
from tests.support.harness import TIMEOUT_S

_WATCHED_S = 3


class Tmpfs:
    """A small file system that is really filled."""

    def __init__(self, folder):
        self._filler = folder / "filler"

    def fill(self, kin):
        with suppress(OSError), self._filler.open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(64 * 1024))

    def free(self, kin):
        self._filler.unlink()


class SizeLimit:
    """Needs no privilege: the daemon's files may not grow."""

    def fill(self, kin):
        cap_files(kin.process.pid, 0)

    def free(self, kin):
        cap_files(kin.process.pid, resource.RLIM_INFINITY)


@pytest.fixture
def disk(home):
    """Ask for it before `daemon`, so that it outlives the process."""
    home.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m,mode=700", "tmpfs", home]
    if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        yield SizeLimit()
        return
    yield Tmpfs(home)
    subprocess.run(["umount", home], check=True)


def add_until_refused(kin):
    """The write-ahead log may have room left within it."""
    saved = []
    with pytest.raises(NoRoom, match="the disk is full"):
        for number in count():
            text = f"word{number}x"
            kin.call("message.add", id=text, role="kin", text=text)
            saved.append(text)
    return saved


def endure(disk, daemon, model, webhook, run):
    kin = daemon(model.settings + webhook.as_channel)
    settings = kin.home.settings.read_bytes()
    receipt, reply = Held(Response(body={"message_id": "1"})), Held({"bubbles": ["在呢"]})
    webhook.posts.append(Arrives(receipt))
    model.script("reply", reply)
    kin.call("reminder.set", id="pills", text="吃药", at="2026-03-02T12:01+08:00")
    kin.tick(minutes=1)
    kin.call("chat.send", id="hello", text="在吗")
    receipt.wait_until_reached()
    reply.wait_until_reached()

    disk.fill(kin)
    saved = add_until_refused(kin)
    receipt.release()
    reply.release()
    for method, params in {
        "archive.backup": {},
        "archive.export": {},
        "chat.send": {"id": "refused", "text": "还在吗"},
    }.items():
        with pytest.raises(NoRoom):
            kin.call(method, **params)
    with pytest.raises(KinError, match=r"nothing was saved: (No space left|File too large)"):
        kin.call("figure.change", shown=False)
    used_s = cpu_s(kin.process.pid)
    with pytest.raises(Busy):
        kin.call("settle", timeout_s=_WATCHED_S)
    assert cpu_s(kin.process.pid) - used_s < _WATCHED_S / 4  # it waits, and does not spin
    assert "! 磁盘满了" in run("status")[1]
    assert "<kin_context" in kin.call("context", query="在吗")["text"]
    assert kin.home.settings.read_bytes() == settings
    left = [*kin.home.path.rglob("*.partial"), *kin.home.backups.glob("*")]
    assert [*left, *kin.home.staging.glob("*")] == []

    disk.free(kin)
    kin.call("settle", timeout_s=TIMEOUT_S)
    assert {job["attempts"] for job in kin.call("jobs.list")["jobs"]} == {0}
    assert drain(kin) == []
    assert ["吃药" in text for text in webhook.texts] == [True]
    assert [each["text"] for each in kin.call("chat.inbox")["bubbles"]] == ["在呢"]
    assert len(model.briefings["reply"]) <= 2
    return kin, saved


@pytest.mark.parametrize("how", ["as the machine allows", "by a size limit"])
def test_a_full_disk_is_waited_out(how, disk, daemon, model, webhook, run):
    if how == "by a size limit":
        disk = SizeLimit()
    print(type(disk).__name__)
    model.defaults["reply"] = {"bubbles": ["在呢"]}
    kin, saved = endure(disk, daemon, model, webhook, run)

    kept = {text for (text,) in rows(kin.home.database, "SELECT text FROM source")}
    assert {text for text in kept if text.startswith(("word", "还在"))} == set(saved)
    assert [text for text in saved if text not in found(kin, text)] == []
    assert not kin.call("chat.send", id="refused", text="还在吗")["duplicate"]
    assert_sound(kin.call("archive.backup")["path"])
    assert_sound(kin.home.database)
    assert_unharmed(kin)


def test_with_no_room_nothing_is_begun_that_would_later_pass_for_whole(home, run):
    def no_room(pid):
        cap_files(pid, 0)

    assert run("init", limit=no_room)[0] == 1
    assert list(home.iterdir()) == []
    status, said = run(program="kin-daemon", limit=no_room)
    assert (status, "the disk is full" in said) == (1, True)
