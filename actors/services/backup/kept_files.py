"""Moves the files of works and attachments between the home and a backup or an export."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from kind import disk
from kind.home import Home
from store import Store
from store.backup import file_copies


def in_home(store: Store, home: Home) -> Iterator[tuple[str, bytes]]:
    """Yields the id and content of each file that `store` has a use for."""
    ids = [each.name for each in (*home.works.glob("wor_*"), *home.media.glob("*"))]
    for key, path in _places(ids, store, home).items():
        with suppress(FileNotFoundError):  # forgotten a moment ago, or moved by the owner
            yield key, path.read_bytes()


def put_back(copy: Store, home: Home, *, works: bool = True) -> None:
    for key, path in _places(file_copies.ids(copy.db), copy, home).items():
        if works or path.parent == home.media:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            disk.write_atomic(path, file_copies.content(copy.db, key))


def drop_forgotten(copy: Store, home: Home) -> None:
    copied = file_copies.ids(copy.db)
    for key in copied - _places(copied, copy, home).keys():
        file_copies.remove(copy.db, key)


def sweep_media(store: Store, home: Home) -> None:
    """Removes the files that no message carries. Call it under the write lock."""
    if home.media.is_dir():
        carried = store.sources.media_hashes()
        for path in home.media.iterdir():
            if path.name not in carried and path.is_file():
                path.unlink()


def _places(ids: Collection[str], store: Store, home: Home) -> dict[str, Path]:
    """Returns where each file belongs, unless it is forgotten or its name leads elsewhere."""
    if not ids:
        return {}
    places = {key: home.media / key for key in store.sources.media_hashes().intersection(ids)}
    made = store.works.made
    for work in filter(None, map(made.find, made.remembered(list(ids)))):
        path = home.works / work.id / work.name
        if path.resolve().parent.parent == home.works.resolve():
            places[work.id] = path
    return places
