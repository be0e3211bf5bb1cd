"""Runs every check, beginning with the home, its settings and the daemon."""

import os
import stat
from collections.abc import Iterator

from config import files
from config.language import Phrase
from config.settings import Settings
from kind.cli import health
from kind.cli.checks import outside
from kind.cli.checks.check import DEADLINE_S, Check, explained, verbatim
from kind.cli.terminal import Json, Localizer
from kind.client import Client, KinError
from kind.home import Home

_MAX_SOCKET_PATH = 103  # macOS; Linux allows 107


def run_checks(home: Home) -> Iterator[Check]:
    yield from _home(home)
    settings = None
    try:
        settings = files.load_settings(home.settings)
        yield Check("settings", "ok", _chosen(settings, home))
    except files.ConfigError as error:
        yield Check("settings", "fail", explained(error))
    try:
        persona = files.load_persona(home.persona, (settings or Settings()).language)
        yield Check("persona", "ok", verbatim(persona.name))
    except files.ConfigError as error:
        yield Check("persona", "fail", explained(error))
    status, channels, backups, habits = None, None, None, []
    try:
        with Client(home.path, timeout_s=DEADLINE_S) as kin:
            status = kin.call("status")
            channels = kin.call("channel.list")["channels"]
            habits = kin.call("habits.list")["habits"]
            backups = health.backups(kin, status)
    except KinError as error:
        # A daemon that stopped cleanly removed its socket.
        yield Check("daemon", "fail" if home.socket.exists() else "note", explained(error))
    else:
        yield from _daemon(status, backups)
        yield from _database(home)
    if settings:
        yield from outside.models(settings, home, status)
        yield from outside.search(settings.reach, habits)
        yield from outside.agents(settings, home, status)
        yield from (
            outside.idle_channels(settings, home)
            if channels is None
            else map(outside.channel, channels)
        )


def _chosen(settings: Settings, home: Home) -> Phrase:
    values = f"{settings.language}, {settings.timezone}"
    if home.settings.exists():
        return Phrase(f"kin.toml：{values}", f"kin.toml: {values}")
    return Phrase(f"没有 kin.toml，用默认值：{values}", f"no kin.toml, so the defaults: {values}")


def _daemon(status: Json, backups: list[Json] | None) -> Iterator[Check]:
    version, pid = status["version"], status["pid"]
    yield Check(
        "daemon", "ok", Phrase(f"版本 {version}，进程 {pid}", f"version {version}, pid {pid}")
    )
    both = [Localizer(status | {"language": language}) for language in Phrase._fields]
    for fault in map(Phrase, *(health.faults(status, loc) for loc in both)):
        yield Check("daemon", "fail", fault)
    for lack in map(Phrase, *(health.limitations(status, loc) for loc in both)):
        yield Check("daemon", "note", lack)
    if backups is not None:
        last = Phrase(*(health.last_backup(backups, loc) for loc in both))
        yield Check("backup", "ok" if backups and not status["backup_error"] else "note", last)


def _home(home: Home) -> Iterator[Check]:
    if not home.path.exists():
        yield Check(
            "home",
            "note",
            Phrase(
                f"{home.path} 还不存在；`kin init` 会创建它",
                f"{home.path} does not exist yet; `kin init` makes it",
            ),
        )
    elif not home.path.is_dir() or not os.access(home.path, os.R_OK | os.W_OK | os.X_OK):
        yield Check(
            "home",
            "fail",
            Phrase(
                f"{home.path} 不是一个你能写入的文件夹",
                f"{home.path} is not a folder that you can write to",
            ),
        )
    elif (mode := stat.S_IMODE(home.path.stat().st_mode)) & 0o077:
        # Read access alone is only a note, since the private files have their own modes.
        advice = Phrase(
            f"其他用户也能访问 {home.path}（{mode:o}）；请用 chmod 改成 700",
            f"{home.path} is open to other users ({mode:o}); chmod it to 700",
        )
        yield Check("home", "fail" if mode & 0o022 else "note", advice)
    else:
        yield Check("home", "ok", verbatim(str(home.path)))
    private = [("credentials", path) for path in sorted(home.credentials.glob("[!.]*"))]
    for name, path in (("database", home.database), ("socket", home.socket), *private):
        if path.exists() and path.stat().st_mode & 0o077:
            yield Check(
                name,
                "fail",
                Phrase(
                    f"其他用户也能访问 {path}；请用 chmod 改成 600",
                    f"{path} is open to other users; chmod it to 600",
                ),
            )
    if (length := len(os.fsencode(home.socket))) > _MAX_SOCKET_PATH:
        advice = Phrase(
            f"路径有 {length} 个字节，最多只能有 {_MAX_SOCKET_PATH} 个；请把主目录挪到别处",
            f"its path is {length} bytes, and over {_MAX_SOCKET_PATH} is too long; move the home",
        )
        yield Check("socket", "fail", advice)


def _database(home: Home) -> Iterator[Check]:
    try:
        with Client(home.path, timeout_s=None) as kin:  # it reads the whole file
            damaged = kin.call("database.check")["damaged"]
    except KinError as error:
        yield Check("database", "fail", explained(error))
        return
    if "records" in damaged:
        yield Check(
            "database",
            "fail",
            Phrase(
                "kin.db 已损坏；见 `kin restore --help`",
                "kin.db is damaged; see `kin restore --help`",
            ),
        )
    elif damaged:
        parts = " and ".join(damaged)
        yield Check(
            "index",
            "fail",
            Phrase(
                "搜索索引已损坏；请运行 `kin reindex`",
                f"the search index is damaged ({parts}); run `kin reindex`",
            ),
        )
    else:
        yield Check(
            "database",
            "ok",
            Phrase("记录和搜索索引都完好", "its records and its search index are sound"),
        )
