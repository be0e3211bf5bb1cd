"""`kin-daemon`: runs one companion in the foreground."""

import argparse
import ctypes
import gc
import logging
import os
import resource
import signal
import sys
from contextlib import AbstractContextManager, ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path

import filelock
from pydantic import TypeAdapter, ValidationError

from actors.daemon import Daemon
from actors.runtime.world import World
from actors.server.rpc import SocketServer
from actors.services.backup import archive, recovery
from config import files
from config.language import Language, Phrase
from kind import __version__, disk
from kind.cli.language import home_language
from kind.cli.parser import home_argument
from kind.clock import Clock, SimulatedClock
from kind.errors import KinError, strerror_zh
from kind.home import Home
from kind.records import Time, describe
from store import Store
from store.db import faults, requirements

log = logging.getLogger("kin")

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_OPEN_FILES = 1024
_HELP = {
    "description": Phrase("在前台运行 Kin。", "Runs Kin in the foreground."),
    "home": Phrase("默认：KIN_HOME，或你的数据文件夹", "default: KIN_HOME, or your data folder"),
    "clock": Phrase(
        "从这个时间开始，只随 clock.advance 走动",
        "start at this time, and move only on clock.advance",
    ),
    "restore": Phrase("恢复一份备份，然后退出", "put a backup in place, and exit"),
}


def main() -> None:
    language = home_language(home_argument(sys.argv[1:]))
    options = _parser(language).parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # The first three log addresses, which may hold secrets or a search's words.
    for chatty in ("ddgs", "httpx", "primp", "watchfiles"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    start = options.simulated_clock
    home, clock = Home(options.home), SimulatedClock(start) if start else Clock()
    os.umask(0o077)
    # Each SQL statement releases the GIL, and by default would wait 5 ms behind a busy thread.
    sys.setswitchinterval(0.0005)
    _return_large_blocks()
    _allow_open_files()
    try:
        with faults.translated():
            requirements.check()
            home.create()
            if options.restore:
                restore(options.restore, home, clock)
            elif serve(home, clock):
                _reexec(home, clock)
    except (KinError, files.ConfigError) as error:
        sys.exit(f"kin-daemon: {error.say(language)}")
    except OSError as error:
        zh = "：".join(filter(None, (str(error.filename or ""), strerror_zh(error))))
        sys.exit(f"kin-daemon: {zh if language == 'zh' else error}")


def _parser(language: Language) -> argparse.ArgumentParser:
    said = {name: phrase.say(language) for name, phrase in _HELP.items()}
    parser = argparse.ArgumentParser(prog="kin-daemon", description=said["description"])
    parser.add_argument("--home", metavar="DIR", help=said["home"])
    parser.add_argument(
        "--simulated-clock", metavar="ISO_TIME", type=partial(_time, language), help=said["clock"]
    )
    parser.add_argument("--restore", metavar="FILE", type=Path, help=said["restore"])
    parser.add_argument("--version", action="version", version=__version__)
    return parser


def _return_large_blocks() -> None:
    """Left to itself, glibc keeps blocks the size of the largest file that a thread has handled."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for threshold in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            mallopt(threshold, 1024 * 1024)


def _allow_open_files() -> None:
    """macOS starts a program with 256, too few for a socket and a database to each client."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < _OPEN_FILES <= hard:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, hard))


def serve(home: Home, clock: Clock) -> bool:
    """Runs the daemon until it stops. Returns True if it should restart."""
    with ExitStack() as running:
        running.enter_context(_lock(home))
        daemon = Daemon(_open(home, clock))
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: setattr(daemon, "stop_requested", True))
        signal.signal(signal.SIGHUP, lambda *_: setattr(daemon, "reload_requested", True))
        daemon.start()
        gc.freeze()  # or each full collection walks all the imported code, and stalls a call
        running.callback(daemon.stop)
        running.enter_context(SocketServer(daemon))
        daemon.notifier.send("READY=1")
        log.info("Kin %s is ready in %s", __version__, home.path)
        daemon.run()
    log.info("stopped")
    return daemon.restart_requested and not daemon.stop_requested


def restore(backup: Path, home: Home, clock: Clock) -> None:
    with _lock(home), ExitStack() as restoring:
        restoring.callback(lambda: disk.chown_to_folder_owner(*sorted(home.path.rglob("*"))))
        archive.stage_restore(backup, home)
        world = _open(home, clock)
        recovery.recover(world)
        world.store.search.compact()  # erase forgotten text now, not at the next start
        world.store.db.vacuum()
        world.store.db.disconnect()


def _lock(home: Home) -> AbstractContextManager[object]:
    try:
        return filelock.FileLock(home.lock, blocking=False, mode=0o600).acquire()
    except filelock.Timeout:
        raise KinError(
            f"another daemon is already running in {home.path}",
            zh=f"{home.path} 里已经有一个 Kin 在运行",
        ) from None


def _open(home: Home, clock: Clock) -> World:
    archive.finish_restore(home, clock.now())
    config = files.load(home.settings, home.persona)
    return World(home, Store(home.database), clock, config, os.environ)


def _reexec(home: Home, clock: Clock) -> None:
    """Re-executes the program, so that no thread or cache of the old database survives."""
    arguments = ["--home", str(home.path)]
    if isinstance(clock, SimulatedClock):
        arguments += ["--simulated-clock", clock.now().isoformat()]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "actors.main", *arguments])


def _time(language: Language, text: str) -> datetime:
    try:
        return TypeAdapter[datetime](Time).validate_python(text)
    except ValidationError as error:
        raise argparse.ArgumentTypeError(describe(error, language)) from None


if __name__ == "__main__":
    main()
