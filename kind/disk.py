"""Atomic file writes, which survive a crash or a full disk."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path


def sync(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
            if sys.platform == "darwin":  # whose fsync leaves the bytes in the drive's cache
                import fcntl

                with suppress(OSError):  # a network folder has nothing more to offer
                    fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        finally:
            os.close(descriptor)


def replace_durably(finished: Path, path: Path) -> None:
    sync(finished)
    finished.replace(path)
    sync(path.parent)


def chown_to_folder_owner(*paths: Path) -> None:
    """Chowns root's files to their folder's owner, so that a sandboxed Kin can read them."""
    for path in paths if os.geteuid() == 0 else ():
        folder = path.parent.stat()
        if path.lstat().st_uid == 0 and folder.st_uid != 0:
            os.lchown(path, folder.st_uid, folder.st_gid)


def write_atomic(path: Path, content: bytes) -> None:
    """Writes atomically. Follows a symlink, so a file kept elsewhere is the one written."""
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.touch(mode=0o600)
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        chown_to_folder_owner(partial)
        replace_durably(partial, path)
    finally:
        partial.unlink(missing_ok=True)
