import os
import stat
import zipfile
from io import BytesIO

import pytest

from kind import work_files
from kind.errors import Invalid
from kind.work_files import MAX_BYTES, MAX_FILES, File, fingerprint, gather, pack


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return File("a.zip", packed.getvalue())


def link():
    member = zipfile.ZipInfo("link")
    member.external_attr = stat.S_IFLNK << 16
    return member


def test_a_zip_is_known_by_what_its_members_hold():
    first = fingerprint(zipped({"a": "1", "b": "2"}))
    again = {"d/": "", "d/y": "2", "d/x": "1", "d/.DS_Store": "x"}
    assert fingerprint(zipped(again, zipfile.ZIP_STORED)) == first
    assert fingerprint(zipped({"a": "1", "b": "3"})).content_id != first.content_id


def test_several_files_become_one_zip_without_the_hidden_ones(tmp_path):
    (tmp_path / "d").mkdir()
    for name, text in {"a": "1", "d/b": "2", ".scratch": "3"}.items():
        (tmp_path / name).write_text(text)
    file = pack(gather(tmp_path), "made")
    assert (file.name, fingerprint(file)) == ("made.zip", fingerprint(zipped({"a": "1", "b": "2"})))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"../a": "1"}), "leads out"),
        (lambda: zipped({"/a": "1"}), "leads out"),
        (lambda: zipped({"d\\..\\..\\a": "1"}), "leads out"),
        (lambda: zipped({link(): "elsewhere"}), "a link"),
        (lambda: zipped({"a": bytes(2000)}), "unpacks to"),
        (lambda: zipped({str(n): "" for n in range(MAX_FILES + 1)}), "more than"),
        (lambda: zipped({"a": "1"}, zipfile.ZIP_BZIP2), "Deflate"),
        (lambda: File("a.zip", zipped({"a": "1"}).data[:-9]), "damaged"),
    ],
)
def test_an_unsound_zip_is_refused(monkeypatch, make, cause):
    monkeypatch.setattr(work_files, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Invalid, match=cause):
        fingerprint(make())


@pytest.mark.parametrize(
    ("leave", "cause"),
    [
        (lambda path, outside: path.symlink_to(outside), "link"),
        (lambda path, outside: path.symlink_to(outside.parent), "link"),
        (lambda path, outside: path.hardlink_to(outside), "link"),
        (lambda path, outside: os.mkfifo(path), "device"),
        (lambda path, outside: path.touch(), "no file"),
        (lambda path, outside: path.write_bytes(bytes(MAX_BYTES + 1)), "20 MiB"),
    ],
)
def test_an_unsound_folder_is_refused(tmp_path, leave, cause):
    (outside := tmp_path / "outside").write_text("private")
    (folder := tmp_path / "run").mkdir()
    leave(folder / "made", outside)
    with pytest.raises(Invalid, match=cause):
        gather(folder)
