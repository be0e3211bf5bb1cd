"""Times as they are stored, and how a damaged one is told from a real one."""

from datetime import UTC, datetime
from typing import Any

import peewee


def stamp(at: datetime) -> str:
    """A time as it is stored: UTC and of fixed width, so that text order is time order."""
    return at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def unstamp(stored: Any) -> datetime | None:
    """A stored time, or None if it is missing or damaged."""
    try:
        at = datetime.fromisoformat(stored)
    except (TypeError, ValueError):
        return None
    return at if at.tzinfo else None


def is_time(column: Any) -> Any:
    """False for a damaged time, which as text might sort after every real one."""
    # Were the pattern a parameter, SQLite would plan the query afresh each time.
    shaped = peewee.Expression(column, "GLOB", peewee.SQL("'[12]???-??-??T??:??:??.??????Z'"))
    return shaped & peewee.fn.julianday(column).is_null(False)
