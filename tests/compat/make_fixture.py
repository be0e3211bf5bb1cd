"""`make fixture`: stores a home of this version."""

import json
import shutil
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from kind import __version__
from kind.home import Home
from tests.compat import activity
from tests.compat.homes import FOLDER, HOME, Still, tables

_LISTS = """
    state affect.history usage.days outbox.list chat.history understandings.list memory.read
    facts.list events.list graph.read graph.edits habits.list segment.list task.list reminder.list
    exploration.list observations.list share.list work.list plan.list method.list growth.read
    bond bond.titles bond.moments profile.read
"""
# The method that reads one row of a table, and its parameter.
_READS = {
    "source": ("source.read", "source_id"),
    "task": ("task.read", "id"),
    "exploration": ("exploration.read", "id"),
    "work": ("work.read", "work_id"),
    "plan": ("plan.read", "id"),
    "trait": ("trait.read", "id"),
}


def main():
    with tempfile.TemporaryDirectory(prefix="kin-") as name:
        scratch = Path(name).resolve()
        lived, stored = Home(scratch / "lived"), scratch / "stored"
        home = Home(stored / "home")
        home.create()
        at = activity.live(lived.path, home.database).isoformat()
        _rename_folder(home.database, str(scratch), "/home/owner")
        if empty := [name for name, rows in tables(home.database).items() if not rows]:
            sys.exit(f"tests/compat/activity.py must leave a row in: {', '.join(empty)}")
        home.settings.write_text(activity.SETTINGS, encoding="utf-8")
        for each in (lived.memory, lived.tombstones):
            shutil.copy(each, home.path)
        for folder in (lived.works, lived.media):
            shutil.copytree(folder, home.path / folder.name)
        _describe(shutil.copytree(home.path, scratch / "read"), at, stored)
        _pack(stored, (scratch, FOLDER.parents[1], Path(sys.prefix), Path.home()))


def _rename_folder(database, old, new):
    """A work's record says where its file was found."""
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        for table, rows in tables(database).items():
            for column in {key for row in rows for key in row if old in str(row[key])}:
                update = f'UPDATE "{table}" SET "{column}" = replace("{column}", ?, ?)'
                db.execute(update, (old, new))
        db.execute("VACUUM")


def _describe(copy, at, stored):
    rows = tables(Home(copy).database)
    asked = [(method, {}) for method in _LISTS.split()]
    for table, (method, key) in _READS.items():
        asked += [(method, {key: row["id"]}) for row in rows[table]]
    with closing(Still(copy, None, at)) as kin:
        calls = [[method, params, kin.call(method, **params)] for method, params in asked]
        shutil.move(kin.call("archive.backup")["path"], stored / "backup.db")
        shutil.move(kin.call("archive.export")["path"], stored / "export.jsonl")
    answers = {
        "at": at,
        "secret": activity.SECRET,
        "unanswered": activity.LAST_WORDS,
        "calls": calls,
    }
    text = json.dumps(answers, ensure_ascii=False).replace(str(copy), HOME)
    (stored / "answers.json").write_text(text, encoding="utf-8")


def _pack(stored, private_folders):
    files = sorted(each for each in stored.rglob("*") if each.is_file())
    for file in files:
        if leaked := [each for each in private_folders if bytes(each) + b"/" in file.read_bytes()]:
            sys.exit(f"{file.name} names {leaked[0]}, a folder of this machine")
    target = FOLDER / f"{__version__}.tar.xz"
    with tarfile.open(target, "w:xz") as archive:
        for file in files:
            entry = tarfile.TarInfo(str(file.relative_to(stored)))
            entry.size, entry.mode = file.stat().st_size, 0o600
            with file.open("rb") as content:
                archive.addfile(entry, content)
    print(f"Stored {target.name}, {target.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
