"""Carries exports and backups into and out of the home, and imports what `kin export` wrote."""

import os
import re
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kind.cli.terminal import say, say_json
from kind.client import Busy, Client, KinError
from kind.home import Home
from kind.protocol.archive import SPARE_PERSONA

_INDEXING_PATIENCE_S = 60
_HEADER = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"kin_export"\s*:')


def is_export(head: bytes) -> bool:
    return bool(_HEADER.match(head))


def import_export(options: Namespace) -> int:
    home = Home(options.home)
    with Client(home.path, timeout_s=None) as kin:
        with staged(options.file, home) as name:
            result = kin.call("archive.import", name=name)
        with suppress(Busy):  # all is saved, and the rest becomes searchable in the background
            kin.call("settle", actors=["indexer"], timeout_s=_INDEXING_PATIENCE_S)
    if options.json:
        say_json(result)
    elif result["whole"]:
        say(f"Imported the whole export: {result['added']:,} messages, and all that rests on them.")
        if (spare := home.path / SPARE_PERSONA).exists():
            say(f"The persona that you wrote here stays. The export's is in {spare}.")
    else:
        say(
            f"Added {result['added']:,}, already there {result['duplicates']:,}.",
            "This home has lived, so only the messages and the bond's counts and titles were "
            "taken. An empty home takes it all.",
        )
    return 0


@contextmanager
def staged(file: Path, home: Home) -> Iterator[str]:
    """The name of a copy of the file, where the daemon can read it."""
    copy = home.new_staged()
    try:
        shutil.copyfile(file.expanduser(), copy)
        if os.geteuid() == 0:  # the daemon may be another user's
            shutil.chown(home.staging, owner := home.path.stat().st_uid)
            shutil.chown(copy, owner)
        yield copy.name
    finally:
        copy.unlink(missing_ok=True)


def check_target(file: Path) -> Path:
    path = file.expanduser().absolute()
    if path.exists():
        raise KinError(f"{path} exists already; name a new file")
    if not path.parent.is_dir():
        raise KinError(f"there is no folder {path.parent}")
    return path


def carry_out(written: Path, target: Path) -> None:
    """Moves a file that the daemon wrote. It stays private, and is never left half copied."""
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.touch(mode=0o600, exist_ok=False)
        with written.open("rb") as original, partial.open("wb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
        written.unlink(missing_ok=True)
