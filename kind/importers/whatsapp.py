"""WhatsApp's exported chat, whose dates, clock and notices follow the phone's locale.

iPhone: `[14/04/2025, 09:05:00] Name: text`. Android: `14/04/2025, 09:05 - Name: text`.
A line that does not begin so goes on with the message before it.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from kind.errors import Invalid
from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, opening
from kind.importers.streams import TextFile
from kind.importers.whatsapp_locales import MARKS, hour_of, is_notice, typed
from kind.limits import MAX_RECORD

NAME = "WhatsApp"

_STAMP = re.compile(
    rf"[\s{MARKS}]{{0,9}}(?P<bracket>\[)?[{MARKS}]?"
    rf"(?P<date>\d{{1,4}}(?:[{MARKS}]?[./年月-] ?\d{{1,4}}){{2}}[.日]?)"
    r"(?P<before>[^\d\[\]]{1,12})(?P<hour>\d\d?)(?P<rest>[:.]\d\d(?P<seconds>[:.]\d\d)?)"
    r"(?P<after>[^\d\[\]:–-]{0,20}?)(?(bracket)\]\s?|\s[–-](?:\s|$))"
)
# With a bracket every line has a name, so its colon needs no space after it.
_NAMED = {
    True: re.compile(r"([^:\n]{1,100}):"),
    False: re.compile(r"([^\n]{1,100}?):(?:\s|$)"),
}
_FIRST_YEAR = 9  # WhatsApp began in 2009


class _Entry(NamedTuple):
    place: str
    stamp: re.Match[str]
    body: str


def recognises(head: str) -> bool:
    """The first lines may be a title, or the end of a message that was cut off."""
    return not head.startswith("{") and any(map(_STAMP.match, islice(head.split("\n"), 20)))


def read(file: TextFile) -> Iterator[Raw]:
    pair, first_words = opening(_message(each, (), (), False) for each in _entries(file))
    year_last = _has_year_last(file)
    for each in _entries(file):
        yield _message(each, pair, (*pair, first_words), year_last)


def _entries(file: TextFile) -> Iterator[_Entry]:
    current: re.Match[str] | None = None
    place, size, lines = "", 0, list[str]()
    for number, line in enumerate(file.lines(), 1):
        stamp = _STAMP.match(line)
        if stamp and not (current and _is_typed(stamp, current)):
            if current:
                yield _Entry(place, current, "".join(lines))
            current, place, size, lines = stamp, f"line {number}", 0, [line[stamp.end() :]]
        elif current:
            lines.append(line)
            if (size := size + len(line) + 64) > MAX_RECORD:  # 64 for what a line costs to hold
                raise Invalid(
                    f"{place}: one message is longer than the limit of 64 MiB",
                    zh=f"第 {number} 行：有一条消息超过了 64 MiB 的上限",
                )
    if current:
        yield _Entry(place, current, "".join(lines))


def _is_typed(stamp: re.Match[str], last: re.Match[str]) -> bool:
    """Whether a dated line is part of a message, as a pasted chat or a timetable is."""
    if any(bool(stamp[part]) != bool(last[part]) for part in ("bracket", "seconds")):
        return True
    return _speaker(stamp, stamp.string[stamp.end() :]) is None and _shape(stamp) != _shape(last)


def _shape(stamp: re.Match[str]) -> tuple[str, bool]:
    return re.sub(r"\d\d?", "0", stamp["date"]), "," in stamp["before"]


def _has_year_last(file: TextFile) -> bool:
    """Whether the first of a date's numbers cannot be its year, which 14/04/25 leaves open."""
    dates = (re.findall(r"\d+", each.stamp["date"]) for each in _entries(file))
    for earlier, later in pairwise(dates):
        if len(earlier[0]) == 4 or len(earlier[2]) == 4:
            return False
        if not _FIRST_YEAR <= int(earlier[0]) <= int(later[0]):
            return True
    return False


def _speaker(stamp: re.Match[str], body: str) -> tuple[str, str] | None:
    """Splits off the name. A notice has none, though a title that it quotes may have a colon."""
    named = _NAMED[bool(stamp["bracket"])].match(body)
    if not named or len(re.findall('["“”„«»「」]', named[1])) % 2:
        return None
    name = " ".join(re.sub(f"[{MARKS}]", "", named[1]).split())
    return name.removeprefix("~ "), body[named.end() :]


def _message(
    entry: _Entry, pair: tuple[str, ...], thread: tuple[object, ...], year_last: bool
) -> Raw:
    place, stamp, body = entry
    if (said := _speaker(stamp, body)) is None:
        return LeftOut("service messages")
    speaker, text = said[0], typed(said[1])
    if is_notice(text):
        return LeftOut("service messages")
    if not text:
        return LeftOut("messages without text, such as pictures")
    if (hour := hour_of(int(stamp["hour"]), stamp["before"] + stamp["after"])) is None:
        return Skipped(
            place,
            "the time of day cannot be read; set the phone to a 24-hour clock, and export again",
            zh="看不懂是上午还是下午；请把手机改成 24 小时制，再重新导出",
        )
    first, second, third = re.findall(r"\d+", stamp["date"])
    third = f"20{third}" if year_last and len(third) == 2 else third
    when = f"{first}/{second}/{third} {hour}{stamp['rest'].replace('.', ':')}"
    key = (*pair, speaker)
    return Spoken(
        place, "whatsapp", key, text, when, thread, speaker=speaker, identity=Identity.CLOCK
    )
