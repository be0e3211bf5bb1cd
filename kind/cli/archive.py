"""Copies exports and backups into and out of the home."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kind import disk
from kind.client import KinError
from kind.home import Home, expanded


@contextmanager
def staged(file: Path, home: Home) -> Iterator[str]:
    """Copies the file to where the daemon can read it, and yields the copy's name."""
    copy = home.new_staged()
    try:
        shutil.copyfile(expanded(file), copy)
        yield copy.name
    finally:
        copy.unlink(missing_ok=True)


def check_target(file: Path) -> Path:
    path = expanded(file).absolute()
    if path.exists():
        raise KinError(
            f"{path} exists already; name a new file", zh=f"{path} 已经存在，请换一个新的文件名"
        )
    if not path.parent.is_dir():
        raise KinError(f"there is no folder {path.parent}", zh=f"没有 {path.parent} 这个文件夹")
    return path


def move_out(written: Path, target: Path) -> None:
    """Moves a file that the daemon wrote. It stays private, and is never left half copied."""
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.touch(mode=0o600, exist_ok=False)
        shutil.copyfile(written, partial)
        disk.replace_durably(partial, target)
    finally:
        partial.unlink(missing_ok=True)
        written.unlink(missing_ok=True)
