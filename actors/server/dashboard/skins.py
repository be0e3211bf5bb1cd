"""The figure's skins: those that are shipped, and folders of pictures in the home."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from config.figure import SKIN_NAME
from config.language import Language, Phrase
from kind.home import Home
from kind.mind.bond.figure import State

MEDIA_TYPES = {".svg": "image/svg+xml", ".png": "image/png"}
MAX_PICTURE_BYTES = 1024 * 1024
SHIPPED = json.loads((Path(__file__).parent / "static/figure/skins.json").read_bytes())
_MOST_FOLDERS = 50

_BAD_NAME = Phrase(
    "{name}：名字只能用文字、数字、- 和 _，最多 40 个",
    "{name}: a name is up to 40 letters, digits, - and _",
)
_TAKEN = Phrase(
    "{name}：和自带的皮肤重名，请给文件夹改个名字",
    "{name}: a shipped skin has this name; rename the folder",
)
_UNKNOWN = Phrase("{name}：没有 skins/{name} 文件夹", "{name}: there is no folder skins/{name}")
_LACKS = Phrase(
    "{name}：缺少 {states}（每个状态一张 .svg 或 .png，不超过 1 MiB，不能链接到 skins 之外）",
    "{name}: lacks {states} (each is an .svg or .png of at most 1 MiB, not linked out of skins)",
)


def picture(name: str, state: str, home: Home) -> Path | None:
    """Returns a state's picture, or None if it is missing, too large or linked out of `skins`."""
    if not re.fullmatch(SKIN_NAME, name) or state not in list(State):
        return None
    root = _root(home)
    for suffix in MEDIA_TYPES:
        path = root / name / f"{state}{suffix}"
        with suppress(OSError):  # unreadable counts as missing
            inside = path.is_file() and path.resolve().is_relative_to(root)
            if inside and 0 < path.stat().st_size <= MAX_PICTURE_BYTES:
                return path
    return None


def fault(name: str, home: Home, language: Language) -> str | None:
    """Returns why a skin cannot be used, or None if it can."""
    if name in SHIPPED:
        lacking = [state for state in State if not SHIPPED[name]["states"].get(state)]
    elif not re.fullmatch(SKIN_NAME, name):
        return _BAD_NAME.say(language, name=name)
    elif not (_root(home) / name).is_dir():
        return _UNKNOWN.say(language, name=name)
    else:
        lacking = [state for state in State if not picture(name, state, home)]
    return _LACKS.say(language, name=name, states=", ".join(lacking)) if lacking else None


def list_all(home: Home, language: Language) -> Iterator[tuple[str, str | None]]:
    """Yields each skin's name and fault."""
    for name in SHIPPED:
        yield name, fault(name, home, language)
    folders = (path.name for path in _root(home).glob("[!.]*/") if path.name.isprintable())
    for name in sorted(folders)[:_MOST_FOLDERS]:
        taken = name in SHIPPED
        yield name, _TAKEN.say(language, name=name) if taken else fault(name, home, language)


def _root(home: Home) -> Path:
    return home.path.resolve() / "skins"
