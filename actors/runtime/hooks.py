"""Runs hooks that share a transaction, so that a failing hook rolls back only its own writes."""

import logging
from collections.abc import Callable
from typing import TypeVar

from actors.runtime.world import World
from kind.errors import Damaged, Interrupted, NoRoom

log = logging.getLogger(__name__)

T = TypeVar("T")


class HookMetCorruption(Damaged):
    """A hook hit corruption, so SQLite refuses the transaction. A retry skips that hook."""


def run_hook(world: World, hook: Callable[..., T], *args: object) -> T | None:
    """Calls `hook(*args, world)` under a savepoint. Returns None if it fails."""
    db, failed, name = world.store.db, world.failed_hooks, f"{hook.__module__}.{hook.__name__}"
    if failed.get(name) is Damaged and db.corruption_seen.is_set():
        return None
    try:
        with db.translate_errors(), world.store.write():
            result = hook(*args, world)
    except (Interrupted, NoRoom, HookMetCorruption):
        raise
    except Exception as error:
        if failed.get(name) is not type(error):  # or a tick's hook would log every minute
            log.exception("%s failed; the rest of its transaction goes on", name)
        failed[name] = type(error)
        if isinstance(error, Damaged):
            raise HookMetCorruption(str(error), zh=error.zh) from error
        return None
    failed.pop(name, None)
    return result
