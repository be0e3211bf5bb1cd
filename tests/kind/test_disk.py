import fcntl
import os
import sys

from kind import disk


def test_on_macos_a_file_and_its_folder_are_flushed_out_of_the_drives_cache(tmp_path, monkeypatch):
    flushed = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda fd, how: flushed.append((os.fstat(fd).st_ino, how)))
    disk.write_atomic(tmp_path / "file", b"kept")
    assert flushed == [((tmp_path / "file").stat().st_ino, 51), (tmp_path.stat().st_ino, 51)]
