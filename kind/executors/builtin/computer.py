"""Reads the owner's files and windows."""

import stat
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt

from kind.errors import Invalid
from kind.executors.builtin import documents
from kind.executors.builtin.notebook import Notebook
from kind.executors.builtin.roots import Roots
from kind.executors.builtin.secrets import holds_secret
from kind.executors.contract import Run, RunFailed
from kind.judge.toolbox import ToolSpec
from kind.records import Line

WINDOWS = "windows"  # the place of what the window command prints

_LISTED = 100
_FORMATS = {".pdf": "pdf", ".docx": "docx", ".xlsx": "xlsx", ".pptx": "pptx"}
_DESKTOP = (
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),
    *("SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE", "HOME"),
)


class Look(BaseModel):
    offset: NonNegativeInt = Field(0, description="How much to skip, to read on.")


class Open(Look):
    path: Line


@dataclass
class Computer:
    run: Run
    notebook: Notebook
    roots: Roots
    window_command: Sequence[str]
    environ: Mapping[str, str]
    observe: Callable[[str, str], int]  # records a place and its hash, and returns the version
    _texts: dict[tuple[Path, str], str] = field(default_factory=dict)

    @property
    def offers(self) -> list[ToolSpec]:
        offers = [
            ToolSpec("list_folder", "Lists a folder, the latest change first.", Open, self._list),
            ToolSpec("read_file", "Reads a text, PDF, docx, xlsx or pptx file.", Open, self._read),
        ]
        if self.window_command:
            offers.append(ToolSpec("read_windows", "Reads the open windows.", Look, self._windows))
        return offers

    def _list(self, arguments: Open) -> JsonValue:
        with self.notebook.recording_failure(arguments.path):
            place = self.roots.place(arguments.path)
            entries = self.roots.entries(place)
        self.run.opened(str(place))
        end = arguments.offset + _LISTED
        names: list[JsonValue] = [
            f"{name}/" if stat.S_ISDIR(info.st_mode) else name
            for name, info in entries[arguments.offset : end]
        ]
        return {"names": names, "next_offset": end if end < len(entries) else None}

    def _read(self, arguments: Open) -> JsonValue:
        with self.notebook.recording_failure(arguments.path):
            place = self.roots.place(arguments.path)
            data = self.roots.read(place)
            key = place, sha256(data).hexdigest()
            if key not in self._texts:
                form = _FORMATS.get(place.suffix.lower(), "text")
                self._texts[key] = documents.text_of(data, form, self.run)
            shown = self._show(str(place), key[1], self._texts[key], arguments.offset)
        self.run.opened(arguments.path)
        return shown

    def _windows(self, arguments: Look) -> JsonValue:
        env = {name: self.environ[name] for name in _DESKTOP if name in self.environ}
        with self.notebook.recording_failure(WINDOWS):
            try:
                ended = documents.run_with_timeout(self.window_command, self.run, b"", env)
            except RunFailed as error:
                raise Invalid(f"reach.window_command: {error}") from None
            if ended.status != 0:
                raise Invalid(f"reach.window_command ended with status {ended.status}")
            text = ended.stdout.decode(errors="replace")
            return self._show(WINDOWS, sha256(ended.stdout).hexdigest(), text, arguments.offset)

    def _show(self, place: str, digest: str, text: str, offset: int) -> JsonValue:
        if holds_secret(text):
            raise Invalid("it seems to hold a key or a password, so none of it is shown")
        version = self.observe(place, digest)
        self.run.opened(place)
        return {"place": place, "version": version, **documents.part(text, offset)}
