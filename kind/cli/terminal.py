"""Output helpers. All that `kin` prints passes through here, to escape control characters."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any
from unicodedata import east_asian_width, normalize
from zoneinfo import ZoneInfo

from config.language import Language, Phrase
from kind.cli.occasions import OCCASIONS
from kind.client import Client

Json = dict[str, Any]
Terms = dict[str, str]  # the Chinese for some codes

COMMA = Phrase("、", ", ")
UNDER_REVIEW = Phrase("待核实", "under review")

_YES = ("y", "yes", "是", "好", "确定")
# Control characters but tab and newline, and the marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_OWN_CHANNELS = {"local": "本机", "host": "宿主"}
_SPEAKERS = {
    "owner": Phrase("你", "you"),
    "internal": Phrase("内部事件", "internal event"),
    "owner_in_story": Phrase("你（虚构故事）", "you (fiction)"),
    "kin_in_story": Phrase("{name}（虚构故事）", "{name} (fiction)"),
}
_QUOTE = Phrase("{at} {who}：「{text}」", "{at} {who}: “{text}”")


def plain(text: str) -> str:
    """Escapes unsafe characters as JSON would, which also keeps JSON valid."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def say(*lines: str) -> None:
    sys.stdout.write("".join(f"{plain(line)}\n" for line in lines))
    sys.stdout.flush()


def warn(text: str) -> None:
    print(plain(one_line(text)), file=sys.stderr, flush=True)


def say_json(result: object) -> None:
    say(json.dumps(result, ensure_ascii=False, indent=2))


def report(options: Namespace, result: object, *lines: str) -> None:
    """Prints the lines or, with --json, the result."""
    if options.json:
        say_json(result)
    else:
        say(*lines)


def confirm(question: str) -> bool:
    say(f"{question} [y/N]")
    return normalize("NFKC", sys.stdin.readline()).strip().casefold() in _YES


def table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    cells = [[plain(one_line(str(cell))) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(padded, row, widths)).rstrip()


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def term(terms: Terms, code: str, language: Language) -> str:
    return terms.get(code, code) if language == "zh" else code


class Localizer:
    """Formats phrases and times in the language and time zone of a `status` result."""

    def __init__(self, status: Json) -> None:
        self.language: Language = status["language"]
        self.zone = ZoneInfo(status["timezone"])
        self.name: str = status["name"]
        self.now = self.local(status["now"])
        self._channels: Terms = _OWN_CHANNELS | status.get("platforms", {})

    def __call__(self, phrase: Phrase, /, **fields: object) -> str:
        return phrase.say(self.language, **fields)

    def term(self, terms: Terms, code: str) -> str:
        return term(terms, code, self.language)

    def channel(self, name: str) -> str:
        return self.term(self._channels, name)

    def worded(self, result: Json, key: str) -> Any:
        """An English fault, or its `_text` twin, which a daemon from before an upgrade lacks."""
        return (self.language == "zh" and result.get(f"{key}_text")) or result[key]

    def local(self, at: str) -> datetime:
        return datetime.fromisoformat(at).astimezone(self.zone)

    def time(self, at: str) -> str:
        return f"{self.local(at):%Y-%m-%d %H:%M}"

    def quote(self, said: Json, limit: int | None = None) -> str:
        role = _SPEAKERS.get(said["role"])
        who = said["speaker"] or (self(role, name=self.name) if role else self.name)
        if said["role"] == "kin" and who.strip().lower() in ("你", "you"):
            who = f"“{who}”"  # a friend's name must not pass for the owner
        occasion = OCCASIONS.get(said["text"]) if said["role"] == "internal" else None
        text = self(occasion) if occasion else one_line(said["text"], limit)
        return self(_QUOTE, at=self.time(said["at"]), who=one_line(who), text=text)


def show(
    options: Namespace,
    method: str,
    render: Callable[[Json, Localizer], Iterable[str]],
    /,
    **params: object,
) -> None:
    """Makes one call, and prints its rendered result or, with --json, the raw one."""
    with Client(options.home) as kin:
        result = kin.call(method, **params)
        if options.json:
            say_json(result)
        else:
            say(*render(result, Localizer(kin.call("status"))))
