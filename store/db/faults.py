"""Translates SQLite and disk errors into errors that the owner can act on."""

import errno
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import peewee

from config.language import Phrase
from kind.errors import Damaged, KinError, NoRoom

NO_ROOM = Phrase(
    "磁盘满了，或者写不进去。请腾出空间再试",
    "the disk is full, or cannot be written to; make room, and try again",
)
RESTORE = Phrase(
    "请用 `kin restore FILE` 恢复一份备份", "put a backup in place with `kin restore FILE`"
)
DAMAGED = Phrase(
    f"kin.db 损坏了。如果坏的只是搜索索引，Kin 会自己重建；"
    f"如果 `kin doctor` 查出更多，{RESTORE.zh}",
    "kin.db is damaged. If that is only its search index, Kin rebuilds it by itself; "
    f"if `kin doctor` finds more, {RESTORE.en}",
)

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_BY_CODE: dict[int, tuple[type[KinError], Phrase]] = {
    sqlite3.SQLITE_FULL: (NoRoom, NO_ROOM),
    sqlite3.SQLITE_IOERR: (NoRoom, NO_ROOM),  # which is how it reports a quota
    sqlite3.SQLITE_CORRUPT: (Damaged, DAMAGED),
    sqlite3.SQLITE_NOTADB: (Damaged, DAMAGED),
}
# FTS5 reports some of its damage as plain errors.
_INDEX_ERROR = re.compile(r"invalid fts5|vtable constructor|no such (fts5 )?table: (main.)?search")


def translate(error: BaseException | None) -> KinError | None:
    """Returns the Kin error for one, searching its context: a failed rollback hides the cause."""
    while error:
        if isinstance(error, OSError) and error.errno in _FULL:
            return NoRoom.of(NO_ROOM)
        if isinstance(error, sqlite3.Error):
            if known := _BY_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                return known[0].of(known[1])
            if _INDEX_ERROR.match(str(error)):
                return Damaged.of(DAMAGED)
        error = error.__context__
    return None


@contextmanager
def translated() -> Iterator[None]:
    """Raises a full disk as `NoRoom`, and a damaged file as `Damaged`."""
    try:
        yield
    except (OSError, sqlite3.Error, peewee.PeeweeException) as error:
        if fault := translate(error):
            raise fault from error
        raise
