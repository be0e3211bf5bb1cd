"""Writes persona.toml and the portrait beside it, for `kin persona` and the dashboard alike."""

import tomllib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple

import tomlkit
from tomlkit.items import AoT, String

from config import files
from config.language import Language, Phrase
from config.persona import Persona
from kind import disk
from kind.errors import Invalid
from kind.home import Home
from kind.importers import cards
from kind.importers.card_persona import persona_of
from kind.media import parsers
from kind.mind.media import MediaState

_NO_PICTURE = Phrase("头像（图片损坏或太大）", "the portrait (the picture is damaged or too large)")


class Imported(NamedTuple):
    persona: Persona
    kept: Path | None  # the persona that it replaced
    left_out: list[Phrase]


def import_card(file: IO[bytes], owner_name: str, home: Home, language: Language) -> Imported:
    """Replaces the persona and the portrait, and keeps the old ones beside them."""
    try:
        present, text = files.load_persona(home.persona, language), _text(home, language)
    except files.ConfigError:  # a broken persona is a good reason to import another
        text, present = "", Persona()
    content = cards.read_limited(file)
    card, owner_name = cards.read_card(content), owner_name or present.owner_name
    persona, left_out = persona_of(card, owner_name, language)
    written = with_persona(text, persona).encode()
    if len(written) > files.MAX_BYTES:
        raise Invalid(
            "the card would make persona.toml larger than 1 MiB; shorten its book",
            zh="这张角色卡会让 persona.toml 超过 1 MiB 的上限，请删减世界书",
        )
    try:
        picture = cards.picture_of(card, content)
        portrait = _reencoded(picture) if picture else None
    except Invalid:
        portrait = None
        left_out.append(_NO_PICTURE)
    home.create()
    new = {home.persona: written, home.portrait: portrait}
    kept = _keep_old(new, home)
    disk.write_atomic(home.persona, written)
    _write_portrait(portrait, home)
    return Imported(persona, kept, left_out)


def update(values: Mapping[str, str], home: Home, language: Language) -> None:
    files.load_persona(home.persona, language)  # the owner may be halfway through an edit
    disk.write_atomic(home.persona, edited(_text(home, language), values).encode())


def set_portrait(file: IO[bytes] | None, home: Home) -> None:
    _write_portrait(_reencoded(file.read()) if file else None, home)


def portrait_version(home: Home) -> str | None:
    """Changes whenever the portrait does, so that a page can tell."""
    return str(home.portrait.stat().st_mtime_ns) if home.portrait.is_file() else None


def edited(content: str, values: Mapping[str, str]) -> str:
    """Sets the keys that differ, and leaves the comments and all else as they are."""
    document = tomlkit.parse(content)
    for key, value in values.items():
        if (text := _string(value)) != document.get(key, "").strip():
            document[key] = text
    return tomlkit.dumps(document)


def with_persona(content: str, persona: Persona) -> str:
    """Replaces every value. A persona with no lore gets none of the keys for it."""
    prose = {key: value for key, value in persona if isinstance(value, str)}
    document = tomlkit.parse(content)
    for key in Persona.model_fields.keys() - prose.keys():
        document.pop(key, None)
    content = edited(tomlkit.dumps(document), prose)
    if not persona.lore:
        return content
    lore = {
        "lore_tokens": persona.lore_tokens,
        "lore_turns": persona.lore_turns,
        "lore": _tables([each.model_dump(exclude_defaults=True) for each in persona.lore]),
    }
    return f"{content.rstrip()}\n\n{tomlkit.dumps(lore)}"


def _tables(entries: Sequence[Mapping[str, Any]]) -> AoT:
    tables = tomlkit.aot()
    for entry in entries:
        keys = {k: list(map(_string, v)) for k, v in entry.items() if isinstance(v, tuple)}
        tables.append({**entry, **keys, "text": _string(entry["text"])})
    return tables


def _string(value: str) -> String:
    # tomlkit spells the escape character in a way that only TOML 1.1 reads.
    text = value.replace("\x1b", "").strip()
    return tomlkit.string(text, multiline="\n" in text)


def _text(home: Home, language: Language) -> str:
    """Returns the file, or the default that is in force while the file sets nothing."""
    text = home.persona.read_text("utf-8-sig") if home.persona.exists() else ""
    if tomllib.loads(text):
        return text
    return f"{text}\n{files.template(f'persona.{language}.toml')}".lstrip()


def _reencoded(picture: bytes) -> bytes:
    """Keeps the pixels alone, since a card may come from anyone."""
    try:
        return parsers.plain_jpeg(picture, lambda: False)
    except parsers.Unreadable as error:
        if error.state is MediaState.TOO_LARGE:
            raise Invalid("the picture has too many pixels", zh="这张图片的像素太多") from None
        raise Invalid(
            "the picture cannot be read; use a JPEG, PNG or WebP",
            zh="读不了这张图片，请用 JPEG、PNG 或 WebP",
        ) from None


def _write_portrait(jpeg: bytes | None, home: Home) -> None:
    if jpeg:
        disk.write_atomic(home.portrait, jpeg)
    else:
        home.portrait.unlink(missing_ok=True)


def _keep_old(new: Mapping[Path, bytes | None], home: Home) -> Path | None:
    """Copies the files under one number if any is about to change. Returns the persona's copy."""
    old = {path: path.read_bytes() for path in new if path.exists()}
    if all(content == new[path] for path, content in old.items()):
        return None
    number = next(n for n in count(1) if not any(_copy(path, n).exists() for path in new))
    for path, content in old.items():
        disk.write_atomic(_copy(path, number), content)
    return _copy(home.persona, number) if home.persona in old else None


def _copy(path: Path, number: int) -> Path:
    return path.with_name(f"{path.stem}.{number}{path.suffix}.bak")
