"""Loads and validates kin.toml and persona.toml, with hints for common mistakes."""

import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from config import toml_syntax
from config.language import Language, Phrase
from config.mistakes import Mistake, in_chinese, in_english
from config.persona import Persona
from config.settings import Settings
from config.values import Section

MAX_BYTES = 1024 * 1024

_NOT_UTF8 = Phrase("不是 UTF-8 文本，请另存为 UTF-8", "not UTF-8 text; save it as UTF-8")
_MISPLACED = Phrase(
    "这一项放错了地方，它属于另一个 [标题]",
    "unknown key in this table (it belongs under another heading)",
)

S = TypeVar("S", bound=Section)


class ConfigError(Mistake):
    """Names the file, each key at fault, and the cause."""


class Config(NamedTuple):
    settings: Settings
    persona: Persona


def template(name: str) -> str:
    return (files("config") / "templates" / name).read_text(encoding="utf-8")


def load_settings(path: Path) -> Settings:
    return _validate(Settings, _read(path), path)


def load_persona(path: Path, language: Language) -> Persona:
    """Loads the owner's persona, or the bundled one if the file is missing or empty."""
    table = _read(path) or tomllib.loads(template(f"persona.{language}.toml"))
    return _validate(Persona, table, path)


def load(settings_path: Path, persona_path: Path) -> Config:
    settings = load_settings(settings_path)
    return Config(settings, load_persona(persona_path, settings.language))


def _read(path: Path) -> dict[str, object]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _refusal(path, Phrase("超过了 1 MiB 的上限", "larger than 1 MiB"))
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise _refusal(path, _NOT_UTF8) from None
    except OSError as error:
        zh = f"读不了（{error.strerror}），请确认它是普通文件，而且你有权限读"
        raise _refusal(path, Phrase(zh, str(error))) from None
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        raise _refusal(path, toml_syntax.explain(text, str(error))) from None


def _validate(model: type[S], table: dict[str, object], path: Path) -> S:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        raise _refusal(path, *map(_describe, error.errors())) from None


def _refusal(path: Path, *causes: Phrase) -> ConfigError:
    zh, en = zip(*causes, strict=True)
    return ConfigError(f"{path.name}: {'; '.join(en)}", zh=f"{path.name}：{'；'.join(zh)}")


def _describe(error: ErrorDetails) -> Phrase:
    key = ".".join(part for part in error["loc"] if isinstance(part, str) and part != "[key]")
    zh, en = in_chinese(error), in_english(error)
    if error["type"] == "extra_forbidden":
        zh, en = _unknown(str(error["loc"][-1]))
    return Phrase(f"{key}：{zh}", f"{key}: {en}") if key else Phrase(zh, en)


def _unknown(name: str) -> Phrase:
    close = get_close_matches(name, _keys(Section), n=1)
    if close == [name]:
        return _MISPLACED
    if close:
        return Phrase(
            f"没有这一项（是不是 {close[0]}？）", f"unknown key (did you mean {close[0]}?)"
        )
    return Phrase("没有这一项，请检查拼写或删掉它", "unknown key")


def _keys(section: type[Section]) -> list[str]:
    below = [key for subclass in section.__subclasses__() for key in _keys(subclass)]
    return [*section.model_fields, *below]
