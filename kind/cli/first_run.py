"""Writes a home's default settings and persona, and loads its settings."""

from collections.abc import Callable, Iterator
from pathlib import Path

import tomlkit
import tzlocal

from config import files
from config.language import Language, Phrase
from config.settings import Settings
from kind import disk
from kind.cli.language import machine_language
from kind.errors import Invalid
from kind.home import Home
from kind.settings_file import is_zone, require_zone

_WROTE_SETTINGS = Phrase(
    "已写入 {path}：语言 {code}，时区 {zone}。不对的话，直接改这个文件。",
    "Wrote {path}: language {code}, time zone {zone}. Edit it if either is wrong.",
)
_WROTE_PERSONA = Phrase("已写入 {path}：Kin 的为人，可以随意改。", "Wrote {path}: who Kin is.")
_KEPT = Phrase("{path} 已经存在，没有改动。", "{path} exists, and was left as it is.")
_NO_ZONE = Phrase(
    "没能识别这台机器的时区，先用 UTC；免打扰时段要靠它，请改成你的时区。",
    "This machine's zone has no name, so UTC stands in. Set yours: quiet hours depend on it.",
)


def settings_of(home: Home) -> Settings:
    try:
        return files.load_settings(home.settings)
    except files.ConfigError as error:
        raise Invalid(str(error), zh=error.zh) from None


def write_default_config(
    home: Home,
    language: Language | None = None,
    zone: str | None = None,
    ask_to_search: Callable[[Language], bool] | None = None,
) -> Iterator[str]:
    """Writes each missing file, and yields lines that say what was done."""
    if zone:
        require_zone(zone)
    language, zone = language or machine_language(), zone or _machine_zone()
    settings = tomlkit.parse(files.template("kin.zh.toml" if language == "zh" else "kin.toml"))
    settings.update(language=language, timezone=zone or "UTC")
    if ask_to_search and not home.settings.exists():
        settings["reach"] = {"web_search": ask_to_search(language)}
    home.create()
    if _write_new(home.settings, tomlkit.dumps(settings)):
        yield _WROTE_SETTINGS.say(language, path=home.settings, code=language, zone=zone or "UTC")
        if not zone:
            yield _NO_ZONE.say(language)
    else:
        language = settings_of(home).language
        yield _KEPT.say(language, path=home.settings)
    wrote = _write_new(home.persona, files.template(f"persona.{language}.toml"))
    yield (_WROTE_PERSONA if wrote else _KEPT).say(language, path=home.persona)


def _machine_zone() -> str | None:
    try:
        name = tzlocal.get_localzone_name()
    except (LookupError, ValueError):
        return None
    return name if name and is_zone(name) else None


def _write_new(path: Path, text: str) -> bool:
    if path.exists():
        return False
    disk.write_atomic(path, text.encode())
    return True
