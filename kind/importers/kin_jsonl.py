"""Kin JSON Lines: one `message.add` object a line."""

import re
from collections.abc import Iterator

from kind.importers.items import Given, Raw, Skipped
from kind.importers.streams import TextFile

NAME = "Kin JSON Lines"

# A line with a role or a text before any nested value, or with an id and no nested value.
_MESSAGE = re.compile(
    r"""^[ \t\ufeff]*\{(?:[^{\[\n]*["'](?:role|text)["']|(?=[^{\[\n]*$).*["']id["'])\s*:""",
    re.MULTILINE,
)


def recognises(head: str) -> bool:
    """Whether any early line looks like a message, so a bad first line does not lose the rest."""
    return not head.startswith("[") and bool(_MESSAGE.search(head))


def read(file: TextFile) -> Iterator[Raw]:
    for each in file.objects():
        yield each if isinstance(each, Skipped) else Given(*each)
