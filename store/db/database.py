"""The connection and its transactions."""

import json
import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import peewee

from config.language import Phrase
from kind.errors import Busy, Damaged, Interrupted, KinError, NoRoom
from kind.records import Record
from store import migrations
from store.db import faults
from store.db.prepared import Build, Prepared, bound
from store.db.times import stamp
from store.db.write_lock import WriteLock

log = logging.getLogger(__name__)

LOCKED = Phrase(
    "kin.db 被别的程序锁住了，什么都没有写入",
    "kin.db is locked by another process; nothing was written",
)
BUSY = Phrase(
    "Kin 正忙着写别的东西，这次没有写入，请再试一次",
    "Kin is busy with other writes; nothing was written, so try again",
)
_START_TIMEOUT_S = 5
_INSERT_BATCH = 250


sqlite3.register_adapter(datetime, stamp)


class _Sqlite(peewee.SqliteDatabase):
    def _initialize_connection(self, connection: sqlite3.Connection) -> None:
        # One damaged text must not fail every query that touches its row.
        connection.text_factory = lambda raw: raw.decode(errors="replace")


class Database:
    """The SQLite database. Each thread has its own connection; writers share one lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.token_hex: Callable[[int], str] = secrets.token_hex
        self.damaged: set[str] = set()
        self.full = False  # set when a write finds the disk full, until one succeeds
        self.corruption_seen = threading.Event()  # a query has hit corruption, in any table
        self.unrecoverable = False  # the corruption is in data that cannot be rebuilt
        self.closing = threading.Event()
        self.copying = threading.Lock()  # held to make a copy, and to erase from the copies
        self.write_lock = WriteLock()
        self.prepared = Prepared()
        self._committed = threading.Condition()
        self._commits = 0
        self._instance_id = secrets.token_hex(4)
        self._writer: int | None = None  # the thread whose write transaction is open
        self._locked_out = False  # the write lock's holder is waiting for another process
        self._after_commit: list[Callable[[], None]] = []
        pragmas = {
            "synchronous": "full",
            "fullfsync": "on",  # or on macOS a commit may not outlast a power cut
            "foreign_keys": "on",
            "secure_delete": "on",
            "wal_autocheckpoint": 4000,  # in pages; an import rewrites the same ones many times
            "cache_size": -16 * 1024,  # in KiB, at most: a search rereads the index's upper pages
        }
        self.sql: Any = _Sqlite(str(path), pragmas=pragmas, timeout=0.25)
        if not path.exists():
            path.touch(mode=0o600)
        try:
            migrations.migrate(path, _START_TIMEOUT_S)
        except sqlite3.Error as error:
            if _is_locked(error):
                raise Busy.of(LOCKED) from None
            fault = faults.translate(error)
            if isinstance(fault, Damaged):
                raise Damaged(
                    f"{path} is damaged ({error}); {faults.RESTORE.en}",
                    zh=f"{path} 损坏了（{error}），{faults.RESTORE.zh}",
                ) from None
            raise fault or KinError(
                f"{path} cannot be opened: {error}", zh=f"{path} 打不开：{error}"
            ) from None
        path.chmod(0o600)  # a copy put back by hand may have come with a wider mode

    def execute(self, sql: str, *params: object) -> sqlite3.Cursor:
        """Runs raw SQL, for what peewee cannot express, such as full-text search."""
        cursor: sqlite3.Cursor = self.sql.cursor()
        return cursor.execute(sql, params)

    def rows(self, sql: str, *params: object) -> list[Any]:
        """Runs raw SQL and returns all rows. A collection argument is bound as JSON."""
        return self.execute(sql, *map(bound, params)).fetchall()

    def insert_all(self, into: str, rows: Sequence[Sequence[object]]) -> int:
        """Inserts rows and returns the last rowid. Batched: each statement drops the GIL."""
        last = 0
        for start in range(0, len(rows), _INSERT_BATCH):
            some = rows[start : start + _INSERT_BATCH]
            marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
            cursor = self.execute(f"INSERT INTO {into} VALUES {marks}", *chain.from_iterable(some))
            last = cursor.lastrowid or 0
        return last

    def column(self, select: str, *params: object) -> list[Any]:
        """Returns a one-column result in a single step, since each step drops the GIL."""
        query = f"WITH found (each) AS ({select}) SELECT json_group_array(each) FROM found"
        values: list[Any] = json.loads(self.execute(query, *params).fetchone()[0])
        return values

    def run(self, build: Build, *args: object) -> sqlite3.Cursor:
        """Runs the peewee query that `build` returns for `args`. Its SQL is cached."""
        sql, params = self.prepared.bind(build, args)
        return self.execute(sql, *params)

    def scalar(self, build: Build, *args: object) -> Any:
        rows = self.run(build, *args).fetchall()
        return rows[0][0] if rows else None

    def report_damage(self, label: str) -> None:
        if label not in self.damaged:
            log.error("%s is damaged, and is left out", label)
            self.damaged.add(label)

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Raises a full disk as `NoRoom` and corruption as `Damaged`, and flags each."""
        try:
            with faults.translated():
                yield
        except NoRoom:
            if not self.full:
                log.error(faults.NO_ROOM.en)
            self.full = True
            raise
        except Damaged:
            self.corruption_seen.set()
            raise

    def new_id(self, prefix: str) -> str:
        return f"{prefix}_{self.token_hex(6)}"

    @contextmanager
    def read(self) -> Iterator[None]:
        """Opens a read transaction, so that several queries see one snapshot."""
        with nullcontext() if self.in_transaction() else self.sql.atomic():
            yield

    @contextmanager
    def write(self, timeout_s: float | None = None, *, urgent: bool = False) -> Iterator[None]:
        """Opens a durable write transaction, or a savepoint inside one.

        With no `timeout_s` it waits indefinitely, since the caller may hold a paid-for result.
        """
        if self.in_transaction():
            with self._savepoint():
                yield
            return
        deadline = None if timeout_s is None else time.monotonic() + timeout_s
        if not self.write_lock.acquire(timeout_s, urgent=urgent):
            raise Busy.of(LOCKED if self._locked_out else BUSY)
        try:
            callbacks = self._after_commit = list[Callable[[], None]]()
            changes = self.changes
            with self._begin(deadline):
                self._writer = threading.get_ident()
                yield
            if self.changes != changes:
                self.full = False
        finally:
            self._writer, self._locked_out = None, False
            self.write_lock.release()
        for callback in callbacks:
            callback()
        with self._committed:
            self._commits += 1
            self._committed.notify_all()

    def in_transaction(self) -> bool:
        return bool(self.sql.in_transaction())

    def _require_write(self) -> None:
        """Raises outside `write`, where a row would bypass the lock and autocommit."""
        if self._writer != threading.get_ident():
            raise RuntimeError("no write transaction is open")

    def check_save(self, *records: Record) -> None:
        """Refuses records that are invalid, or that are saved outside a write transaction."""
        self._require_write()
        for record in records:
            record.require_valid()

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        self._require_write()  # a snapshot cannot become a write
        before = len(self._after_commit)
        try:
            with self.sql.atomic():
                yield
        except BaseException:
            del self._after_commit[before:]
            raise

    @contextmanager
    def _begin(self, deadline: float | None) -> Iterator[None]:
        began = False
        while not began:
            try:
                with self.translate_errors(), self.sql.atomic("IMMEDIATE"):
                    began, self._locked_out = True, False
                    yield
            except (peewee.OperationalError, sqlite3.OperationalError) as error:
                if began or not _is_locked(error):
                    raise KinError(
                        f"kin.db could not be written: {error}", zh=f"kin.db 写不进去：{error}"
                    ) from error
                self._locked_out = True
                if self.closing.is_set():
                    raise Interrupted from None
                if deadline is not None and time.monotonic() >= deadline:
                    raise Busy.of(LOCKED) from None

    def after_commit(self, callback: Callable[[], None]) -> None:
        self._after_commit.append(callback)

    @property
    def changes(self) -> int:
        """How many rows this thread has written."""
        return int(self.sql.connection().total_changes)

    @property
    def mark(self) -> str:
        """A version token that changes after each commit, and after a restart."""
        return f"{self._instance_id}-{self._commits}"

    def wait_until(self, ready: Callable[[], object], timeout_s: float) -> bool:
        """Tests `ready` now and after each commit, until it is true or the timeout passes."""
        deadline = time.monotonic() + timeout_s
        while True:
            seen = self._commits
            if ready():
                return True
            left = deadline - time.monotonic()
            if left <= 0 or self.closing.is_set():
                return False
            with self._committed:
                if self._commits == seen:
                    self._committed.wait(min(left, 1))

    def vacuum(self) -> None:
        """Rebuilds every page, since a page that was split may keep old text in free space."""
        self._run_maintenance("VACUUM")

    def checkpoint(self) -> bool:
        """Moves the write-ahead log into the file and truncates it, unless a reader needs it."""
        blocked, *_ = self._run_maintenance("PRAGMA wal_checkpoint(TRUNCATE)")[0]
        return not blocked

    def _run_maintenance(self, sql: str) -> list[Any]:
        """Runs a statement that cannot be in a transaction, holding the write lock."""
        self.write_lock.acquire(None)
        try:
            with self.translate_errors(), self.write_lock.maintenance():
                return self.execute(sql).fetchall()
        except sqlite3.OperationalError as error:
            if _is_locked(error):
                raise Busy.of(LOCKED) from None
            raise KinError(f"kin.db: {error}", zh=f"kin.db 出错了：{error}") from None
        finally:
            self.write_lock.release()

    def disconnect(self) -> None:
        """Closes the calling thread's connection."""
        self.sql.close()


def _is_locked(error: Exception) -> bool:
    return "locked" in str(error)
