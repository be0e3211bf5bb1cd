"""A creation's tools: it writes files in its own folder, and packs them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, Field, JsonValue

from kind.errors import Invalid
from kind.judge.toolbox import ToolSpec
from kind.records import Name

MAX_BYTES = 10 * 1024 * 1024


class Write(BaseModel):
    path: Name = Field(description="A relative path, such as poems/spring.md.")
    text: str
    append: bool = Field(False, description="Adds to the end, for a file written in parts.")


class Pack(BaseModel):
    path: Name = Field(description="The archive's name, ending in .zip.")


class FileTools:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    @property
    def offers(self) -> list[ToolSpec]:
        description = "Moves every file that you have written into one ZIP. Do this last."
        return [
            ToolSpec("write_file", "Writes a text file.", Write, self._write),
            ToolSpec("pack_zip", description, Pack, self._pack),
        ]

    def _write(self, arguments: Write) -> JsonValue:
        data = arguments.text.encode()
        if arguments.path.lower().endswith(".zip"):
            raise Invalid("a ZIP is made with pack_zip")
        if len(data) + sum(each.stat().st_size for each in self._files()) > MAX_BYTES:
            raise Invalid(f"a work holds {MAX_BYTES >> 20} MiB at most")
        mode = "ab" if arguments.append else "wb"
        with self._safe_path(arguments.path) as path, path.open(mode) as file:
            file.write(data)
        return {"written": arguments.path}

    def _pack(self, arguments: Pack) -> JsonValue:
        members = [each for each in self._files() if each.suffix.lower() != ".zip"]
        if not members or not arguments.path.lower().endswith(".zip"):
            raise Invalid("write the files first, and end the archive's name with .zip")
        names = [each.relative_to(self._folder).as_posix() for each in members]
        with self._safe_path(arguments.path) as path, ZipFile(path, "x", ZIP_DEFLATED) as archive:
            for member, name in zip(members, names, strict=True):
                archive.write(member, name)
        for member in members:
            member.unlink()
        return {"written": arguments.path, "members": list(names)}

    def _files(self) -> list[Path]:
        return sorted(each for each in self._folder.rglob("*") if each.is_file())

    @contextmanager
    def _safe_path(self, name: str) -> Iterator[Path]:
        # To Windows, where the ZIP may be unpacked, a backslash also leads out of a folder.
        plain = name.isprintable() and "\\" not in name
        try:
            if not plain or self._folder not in (path := (self._folder / name).resolve()).parents:
                raise Invalid("give a relative path inside your folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            yield path
        except OSError as error:
            raise Invalid(f"it cannot be written: {error.strerror}") from None
