"""Loads story.toml in one language."""

import tomllib
from importlib.resources import files
from typing import Any

from config.language import NAMES, Language
from kind.cli.terminal import Json


def load(language: Language) -> Json:
    text = (files(__package__) / "story.toml").read_text(encoding="utf-8")
    story: Json = _in_language(tomllib.loads(text), language)
    return story


def _in_language(value: Any, language: Language) -> Any:
    if isinstance(value, list):
        return [_in_language(each, language) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == NAMES.keys():
        return value[language]
    return {key: _in_language(each, language) for key, each in value.items()}
