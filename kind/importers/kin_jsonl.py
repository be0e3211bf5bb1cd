"""Kin JSON Lines: one `message.add` object a line."""

import re
from collections.abc import Iterator

from kind.importers.items import Given, Raw, Skipped
from kind.importers.streams import TextFile

NAME = "Kin JSON Lines"


def recognises(head: str) -> bool:
    """Whether any early line begins an object, so a bad first line does not lose the rest."""
    return not head.startswith("[") and bool(re.search(r"^[ \t]*\{.*\S", head, re.MULTILINE))


def read(file: TextFile) -> Iterator[Raw]:
    for each in file.objects():
        yield each if isinstance(each, Skipped) else Given(*each)
