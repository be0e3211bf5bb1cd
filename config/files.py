"""Loads and validates kin.toml and persona.toml, with hints for common mistakes."""

import re
import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from config.language import Language
from config.persona import Persona
from config.settings import Settings
from config.values import Section

MAX_BYTES = 1024 * 1024

# Common mistakes in a line that fails to parse, each with its fix.
_HINTS = {
    "\0": "the file is not UTF-8 text; save it as UTF-8",
    r"^[^\"'#]*[“”„‘’「」＂]|^[^\"#]*\"[^\"]*[“”][^\"]*$": "use straight quotes, not curly ones",
    r"^[^\"'#]*[＝，．【】［］＃]": "use = , . [ ] # as an English keyboard types them",
    r"^[^\"'#]*[\u00a0\u3000\u200b\ufeff]": "it has a wide or invisible space; type a plain one",
    r"^\s*```": "remove the ``` lines that were copied with it",
    r'"[^"]*\\': "write text that has a backslash in 'single quotes'",
    r"^\s*[\w.]+\s*[:：]": "write = between a key and its value",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true or false in lower case",
    r"=\s*[^\s\"'\[{]": 'put text in "quotes", and write numbers in plain digits',
}

S = TypeVar("S", bound=Section)


class ConfigError(Exception):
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
            raise ConfigError(f"{path.name}: larger than 1 MiB")
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise ConfigError(f"{path.name}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise ConfigError(f"{path.name}: {error}") from None
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        raise ConfigError(f"{path.name}: {error}{_syntax_hint(text, str(error))}") from None


def _syntax_hint(text: str, message: str) -> str:
    place = re.search(r"at line (\d+)", message)
    if not place and "Unterminated" in message:
        return "; a text has no closing quotes, or they are curly ones"
    if "overwrite" in message:
        return "; the key is set twice"
    line = text.split("\n")[int(place[1]) - 1 if place else -1][:1000]
    return next((f"; {fix}" for pattern, fix in _HINTS.items() if re.search(pattern, line)), "")


def _validate(model: type[S], table: dict[str, object], path: Path) -> S:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        causes = "; ".join(map(_describe, error.errors()))
        raise ConfigError(f"{path.name}: {causes}") from None


def _describe(error: ErrorDetails) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str) and part != "[key]")
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        name = str(error["loc"][-1])
        close = get_close_matches(name, _keys(Section), n=1)
        cause = "unknown key"
        if close == [name]:
            cause += " in this table (it belongs under another heading)"
        elif close:
            cause += f" (did you mean {close[0]}?)"
    return f"{key}: {cause}" if key else cause


def _keys(section: type[Section]) -> list[str]:
    below = [key for subclass in section.__subclasses__() for key in _keys(subclass)]
    return [*section.model_fields, *below]
