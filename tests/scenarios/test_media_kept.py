"""What messages carry is forgotten, backed up and exported with them."""

import shutil
from base64 import b64decode
from contextlib import closing
from pathlib import Path

import pytest

from kind.client import KinError
from tests.support.harness import Rig
from tests.support.media import PHOTO, VOICE, FakeTranscriber, attached, send, states

NOTE = attached(b"lease for 7 Quince Lane", "lease.txt")


def holders(kin, *needles):
    files = (path for path in kin.home.path.rglob("*") if path.is_file())
    return {path.name for path in files if any(each in path.read_bytes() for each in needles)}


def data_of(kin, source_id):
    return kin.call("attachment.read", source_id=source_id)["data"]


def staged(path, kin):
    return Path(shutil.copy(path, kin.home.new_staged())).name


def test_forgetting_leaves_no_bytes_description_or_transcript(rig, model):
    with closing(FakeTranscriber()) as ear:
        ear.heard.append("the gate code is quokka77")
        model.script("describe", "a ginger cat asleep on a harpsichord")
        model.script("reply", {"bubbles": ["Nice harpsichord"]})
        kin = rig(model.settings + ear.settings)
        sent = send(kin, PHOTO, VOICE, NOTE)
    kept = send(kin, attached(b"shopping list", "list.txt"))
    kin.live(hours=1)
    backup = Path(kin.call("archive.backup")["path"])
    traces = [b64decode(each["data"]) for each in (PHOTO, VOICE, NOTE)]
    traces += [b"harpsichord", b"quokka77", b"Quince", b"IMG_1"]
    assert all(backup.name in holders(kin, each) for each in traces)
    found = kin.call("source.find", words=["ginger", "cat"])["sources"]
    assert [each["source_id"] for each in found] == [sent]

    assert "ginger" not in str(kin.call("source.forget", source_id=sent))
    with pytest.raises(KinError):
        data_of(kin, sent)
    kin.settle()
    assert holders(kin, *traces) == set()
    assert b64decode(data_of(kin, kept)) == b"shopping list" and backup.is_file()


def test_a_file_that_was_sent_twice_stays_for_the_other_message_and_that_is_said(rig):
    kin = rig()
    first, second = send(kin, NOTE), send(kin, NOTE)
    beyond = kin.call("source.forget", source_id=first)["beyond_reach"]
    kin.settle()
    assert {"kind": "source", "name": second} in beyond and data_of(kin, second) == NOTE["data"]


def test_a_restore_brings_the_bytes_back(rig):
    kin = rig()
    sent = send(kin, NOTE)
    backup = kin.call("archive.backup")["path"]
    shutil.rmtree(kin.home.media)
    kin.close()
    for each in kin.home.path.glob("kin.db*"):
        each.unlink()
    shutil.copy(backup, kin.home.database)
    assert data_of(rig(), sent) == NOTE["data"]


@pytest.mark.parametrize("lived", [False, True])
def test_an_export_carries_attachments_and_works(rig, tmp_path, lived):
    kin = rig()
    (tmp_path / "poem.txt").write_text("a poem")
    kin.call("work.register", id="poem", path=str(tmp_path / "poem.txt"), title="Poem")
    sent = send(kin, NOTE, settle=False)
    export = kin.call("archive.export")["path"]
    with closing(Rig(tmp_path / "other")) as other:
        if lived:
            other.hear("你好", id="its-own")
        other.call("archive.import", name=staged(export, other))
        other.settle()
        assert (data_of(other, sent), states(other, sent)) == (NOTE["data"], ["read"])
        works = [path.read_text() for path in other.home.works.glob("*/*")]
        assert works == ([] if lived else ["a poem"])


def test_an_import_does_not_revive_a_forgotten_file(rig, tmp_path):
    kin = rig()
    kin.hear("你好")
    sent = send(kin, NOTE)
    export = shutil.move(kin.call("archive.export")["path"], tmp_path)
    kin.call("source.forget", source_id=sent)
    kin.settle()
    kin.call("archive.import", name=staged(export, kin))
    assert list(kin.home.media.iterdir()) == []
