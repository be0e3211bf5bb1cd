"""Finds a home's language with no daemon, and with no import that would slow a command."""

import os
import re

from config.language import Language, Phrase
from kind.home import Home

_TABLE = re.compile(r"^\s*\[", re.MULTILINE)
# A misspelt key counts, or the owner might be told of the slip in a language they cannot read.
_SETTING = re.compile(r"""^[ \t]*["']?lang\w*["']?[ \t]*=\W*([\w-]*)""", re.MULTILINE)
_READ_CHARS = 1 << 20


def pick(phrase: Phrase, language: Language) -> str:
    """A phrase that has no fields left to fill, so that any braces in it are text."""
    return phrase.zh if language == "zh" else phrase.en


def machine_language() -> Language:
    chosen = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    return "zh" if next(chosen, "").startswith("zh") else "en"


def home_language(path: str | os.PathLike[str] | None) -> Language:
    """The language in kin.toml of the home at `path` (the usual one if None), else the locale's.

    It looks for the one line, since a broken kin.toml must be explained in the right language too.
    """
    try:
        with Home(path).settings.open(encoding="utf-8-sig", errors="replace") as file:
            top_level = _TABLE.split(file.read(_READ_CHARS), maxsplit=1)[0]
    except OSError:
        return machine_language()
    found = _SETTING.search(top_level)
    if not found or found[1] == "zh":  # the setting's default
        return "zh"
    return "en" if found[1] == "en" else machine_language()
