"""Formats and parses stored times, and detects corrupt ones."""

from datetime import UTC, datetime
from typing import Any

import peewee


def stamp(at: datetime) -> str:
    """Formats a time for storage: UTC and of fixed width, so that text order is time order."""
    return at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def unstamp(stored: Any) -> datetime | None:
    """Parses a stored time. Returns None if it is missing or corrupt."""
    try:
        at = datetime.fromisoformat(stored)
    except (TypeError, ValueError):
        return None
    return at if at.tzinfo else None


def is_time(column: Any) -> Any:
    """Builds a test that excludes corrupt times, which might sort after every real one."""
    # Were the pattern a parameter, SQLite would plan the query afresh each time.
    shaped = peewee.Expression(column, "GLOB", peewee.SQL("'[12]???-??-??T??:??:??.??????Z'"))
    return shaped & peewee.fn.julianday(column).is_null(False)
