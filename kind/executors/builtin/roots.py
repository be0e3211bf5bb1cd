"""The part of the file system that the owner has opened to Kin, for reading only."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from kind.errors import Invalid
from kind.executors.builtin.secrets import is_secret_name

MAX_FILE_BYTES = 20 * 1024 * 1024
_MAX_SCANNED = 5_000
# Under the last, macOS gives every file a second path.
_SYSTEM = (Path("/proc"), Path("/sys"), Path("/dev"), Path("/System/Volumes"))


class Roots:
    def __init__(
        self, roots: Iterable[Path], closed: Iterable[Path], exclude: Iterable[str]
    ) -> None:
        self.paths = list(map(_real, roots))
        # Folded, since on some file systems another case names the same folder.
        self._closed = [_folded(_real(each)) for each in (*closed, *_SYSTEM)]
        self._exclude = tuple(exclude)

    def place(self, named: str) -> Path:
        """Resolves a path, and raises `Invalid` unless it may be read."""
        if "\0" in named or not Path(named).is_absolute():
            raise Invalid("give a whole path, starting from one of the roots")
        path = _real(Path(named))
        roots = [root for root in self.paths if path.is_relative_to(root)]
        if not roots:
            raise Invalid("it is outside the owner's roots")
        if (
            all(_is_hidden(path, root) for root in roots)
            or any(map(_folded(path).is_relative_to, self._closed))
            or any(is_secret_name(each, self._exclude) for each in (Path(named), path))
            or str(path) != str(path).encode(errors="replace").decode()  # it could not be stored
        ):
            raise Invalid("it is hidden, excluded or may hold secrets, and is never read")
        return path

    def read(self, place: Path) -> bytes:
        with _opened(place) as descriptor:
            info = os.fstat(descriptor)
            if not stat.S_ISREG(info.st_mode):
                raise Invalid("it is not a regular file")
            if info.st_size > MAX_FILE_BYTES:
                raise Invalid(f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
            with os.fdopen(descriptor, "rb", closefd=False) as file:
                return file.read(MAX_FILE_BYTES)

    def entries(self, place: Path) -> list[tuple[str, os.stat_result]]:
        """Lists a folder's readable entries, most recently changed first."""
        with _opened(place) as descriptor, os.scandir(descriptor) as listing:
            names = [entry.name for entry in islice(listing, _MAX_SCANNED)]
        found = []
        for name in names:
            with suppress(Invalid, OSError):
                if name.isprintable():
                    found.append((name, self.place(str(place / name)).stat()))
        return sorted(found, key=lambda entry: -entry[1].st_mtime)


def _is_hidden(path: Path, root: Path) -> bool:
    """What Linux keeps in dot folders, such as mail and browsers' data, macOS keeps in Library."""
    if sys.platform == "darwin":
        library = _folded(_real(Path.home() / "Library"))
        if _folded(path).is_relative_to(library) and not _folded(root).is_relative_to(library):
            return True
    return any(part.startswith(".") for part in path.relative_to(root).parts)


@contextmanager
def _opened(place: Path) -> Iterator[int]:
    """Opens a path without following symlinks, in case one was added since the check."""
    descriptor = os.open("/", os.O_RDONLY)
    try:
        info = place.lstat()
        if stat.S_ISREG(info.st_mode) and info.st_nlink > 1:
            raise Invalid("it has a second name, which may lie outside the roots")
        for part in place.parts[1:]:
            inner = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        yield descriptor
    except OSError as error:
        raise Invalid(f"it cannot be opened: {error.strerror}") from None
    finally:
        os.close(descriptor)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `Path.resolve`, it lets a loop fail when opened


def _folded(path: Path) -> Path:
    return Path(str(path).casefold())
