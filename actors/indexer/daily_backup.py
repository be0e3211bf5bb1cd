"""Makes a backup on each day that Kin runs, and keeps the last few.

This is the indexer's job, so it never runs beside the rewriting that follows a forget.
"""

import logging
import shutil
from math import ceil

from actors.runtime.payloads import DailyBackup
from actors.runtime.world import World
from actors.services.backup import archive, catalog
from config.language import Phrase
from kind.errors import KinError, NoRoom, strerror_zh
from kind.home import Home
from kind.jobs import Job
from store.db import faults

log = logging.getLogger(__name__)

_MB = 1_000_000
_SPARE = 200 * _MB
_COPIES = 3  # the backup, and two more while forgetting rewrites it

_FAILED = Phrase(
    "今天的备份没有做成：{cause}。以前的备份都还在，Kin 每小时会再试一次。",
    "Today's backup was not made: {cause}. The earlier ones are kept, and Kin tries each hour.",
)


def schedule(world: World) -> None:
    """Looks once an hour, and not at a set time, which a laptop might sleep through."""
    hour = world.now().replace(minute=0, second=0, microsecond=0)
    if world.settings.backup.daily and hour != world.backup_hour:
        world.backup_hour = hour
        if _is_due(world):
            world.enqueue(DailyBackup())
        else:
            world.backup_error = None


def back_up(payload: DailyBackup, job: Job, world: World) -> None:
    try:
        if world.settings.backup.daily and _is_due(world):  # a job can run twice
            _make_and_prune(world)
        world.backup_error = None
    except (KinError, OSError) as error:
        log.error("no daily backup was made: %s", error)
        world.backup_error = (
            error if isinstance(error, KinError) else KinError(str(error), zh=strerror_zh(error))
        )
    world.finish(job)


def fault(world: World) -> str | None:
    """Tells the owner why today's backup is missing, if a try has failed."""
    error, language = world.backup_error, world.settings.language
    if error and world.settings.backup.daily:
        return _FAILED.say(language, cause=error.say(language))
    return None


def _is_due(world: World) -> bool:
    """Any backup of this date counts, so a clock that flips between two dates makes only two."""
    zone = world.settings.timezone
    dates = {each.at.astimezone(zone).date() for each in catalog.dailies(world.home)}
    # A home that was emptied by mistake must not push out the backups of the full one.
    return world.now().astimezone(zone).date() not in dates and world.store.sources.count() > 0


def _make_and_prune(world: World) -> None:
    home, db = world.home, world.store.db
    with db.copying, db.write_lock.maintenance(), faults.translated():
        _require_room(home)
        archive.back_up(home, catalog.next_daily(home, world.now()))
        for old in catalog.dailies(home)[: -world.settings.backup.keep]:
            (home.backups / old.name).unlink(missing_ok=True)


def _require_room(home: Home) -> None:
    needed, free = _COPIES * archive.size_of(home) + _SPARE, shutil.disk_usage(home.path).free
    if free < needed:
        has, needs = free // _MB, ceil(needed / _MB)
        raise NoRoom(
            f"the disk has {has:,} MB free, and a backup wants {needs:,} MB",
            zh=f"磁盘只剩 {has:,} MB，备份需要 {needs:,} MB 的空余",
        )
