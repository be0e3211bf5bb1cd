"""Applies edits to kin.toml, persona.toml and memory.md. A bad edit keeps the last good version."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import watchfiles

from actors.runtime.world import World
from actors.services.intake import memory_files
from config import files
from kind.errors import Interrupted, Invalid, KinError
from kind.home import Home

log = logging.getLogger(__name__)

_RESCAN_MS = 2000
_TIMEOUT_S = 1


class Reloader:
    def __init__(self, home: Home, world: World, on_change: Callable[[files.Config], None]) -> None:
        self.error: Invalid | None = None
        self._home, self._world, self._on_change = home, world, on_change
        self._settings_files = (home.settings, home.persona)
        self._lock = threading.Lock()
        self._seen: object = None
        self._seen_memory: object = None
        self._thread = threading.Thread(target=self._watch, name="reloader", daemon=True)

    def start(self) -> None:
        with suppress(FileExistsError):
            self._home.memory.touch(mode=0o600, exist_ok=False)
        self._sync_memory()
        self._thread.start()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def reload(self) -> None:
        """Reloads the settings and the persona separately, so an error in one spares the other."""
        with self._lock:
            self._seen = _stamps(self._settings_files)
            old = self._world.config
            settings, persona, errors = old.settings, old.persona, []
            try:
                settings = files.load_settings(self._home.settings)
            except files.ConfigError as error:
                errors.append(error)
            try:
                persona = files.load_persona(self._home.persona, settings.language)
            except files.ConfigError as error:
                errors.append(error)
            self._world.config = files.Config(settings, persona)
            zh = "；".join(each.zh for each in errors)
            self.error = Invalid("; ".join(map(str, errors)), zh=zh) if errors else None
            if self.error:
                log.error("keeping the last good settings: %s", self.error)
            if self._world.config != old:
                log.info("settings reloaded")
                try:
                    self._on_change(old)
                except KinError as error:
                    log.error("the new settings were not applied in full: %s", error)

    def _watch(self) -> None:
        names = {path.name for path in (*self._settings_files, self._home.memory)}
        # The folder is watched, since editors replace files. The timeout catches an edit made
        # before the watch began, to the target of a symlink, or in a workspace.
        for changes in watchfiles.watch(
            self._home.path,
            watch_filter=lambda _, path: Path(path).name in names,
            recursive=False,
            step=100,
            debounce=500,
            stop_event=self._world.stopping,
            rust_timeout=_RESCAN_MS,
            yield_on_timeout=True,
        ):
            edited = any(Path(path).name != self._home.memory.name for _, path in changes)
            if edited or _stamps(self._settings_files) != self._seen:
                self.reload()
            self._sync_memory()

    def _sync_memory(self) -> None:
        stamps = _stamps(memory_files.watched(self._world).values())
        if stamps != self._seen_memory:
            try:
                memory_files.sync_all(self._world, _TIMEOUT_S)
                self._seen_memory = stamps
            except (Interrupted, KinError) as error:
                log.warning("the memory files will be read again: %s", error)


def _stamps(paths: Iterable[Path]) -> object:
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = (status.st_ino, status.st_size, status.st_mtime_ns)
    return stamps
