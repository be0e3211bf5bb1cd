"""Detects "not after ten at night", "twice a day at most" and "wait for my reply" by regex.

As with "stop messaging me", a cue must be a whole clause, or a whole sentence with its condition.
Quiet hours must include the night, so that "not between two and four" cannot replace the night
with an afternoon.
"""

from collections.abc import Iterator
from datetime import time
from typing import NamedTuple

from config.settings import Settings
from kind.mind.contact.habits import OFF, ON, HabitName
from kind.mind.contact.pause_cues import clauses, politely, sentences
from kind.mind.times.clocks import CLOCK, clock, minutes
from kind.mind.times.numbers import EN, ZH, number
from kind.mind.times.terms import Part

_NOON, _DEAD_OF_NIGHT, _EVENING = 12, time(4), time(18)

_NUMBER = f"{ZH}|{EN}|once|twice"
_WRITE_ZH = "(?:给我发(?:消息|信息|微信)|来?找我|联系我|打扰我|吵我)"
_NOT_ZH = f"[都就请你]*(?:别|不要|不许)再?(?:主动)?{_WRITE_ZH}"
_WRITE_EN = "(?:message|text|contact|disturb|write(?: to)?)(?: me)?"
_NOT_EN = f"(?:(?:don'?t|do not|never) {_WRITE_EN}|no messages)"
_TO = " ?(?:and|to|until|or before|-) ?"
_HOURS = [
    politely(cue)
    for cue in (
        f"(?:每天)?从?(?P<start>{CLOCK}) ?[到至-] ?(?:第二天)?(?P<end>{CLOCK})(?:之间)?{_NOT_ZH}",
        f"(?:每天)?(?P<start>{CLOCK})[以之]?后{_NOT_ZH}",
        f"(?:每天)?(?P<end>{CLOCK})[以之]?前{_NOT_ZH}",
        f"{_NOT_EN} (?:between|from|after) (?P<start>{CLOCK}){_TO}(?P<end>{CLOCK})",
        f"{_NOT_EN} after (?P<start>{CLOCK})",
        f"{_NOT_EN} before (?P<end>{CLOCK})",
    )
]
_AT_MOST = "(?:at most|no more than|only)"
_LIMITS = [
    politely(cue)
    for cue in (
        f"[每一]天(?:最多只?|只)[能许]?(?:主动)?(?:给我发|找我|联系我)({_NUMBER})[条次](?:消息)?",
        f"(?:send (?:me )?)?{_AT_MOST} ({_NUMBER}) messages? (?:a|per) day",
        f"(?:message|text|contact) me {_AT_MOST} ({_NUMBER})(?: times)? (?:a|per) day",
    )
]
_SILENT_ZH = (
    "(?:如果|要是|就算|即使|哪怕)?我还?[没不]有?回[复覆你]*(?:消息)?(?:的话|的时候|时|之?前)?[, ]*"
)
_SILENT_EN = (
    "(?:even )?(?:if|when|while) i (?:haven'?t|have not|don'?t|do not) "
    "(?:repl(?:y|ied)|answer(?:ed)?|respond(?:ed)?)(?: yet)?"
)
_MORE_ZH = f"(?:再|继续|接着|一直)?(?:主动)?(?:{_WRITE_ZH}|发(?:消息|信息)?)"
_WAIT_EN = f"(?:just )?wait|{_NOT_EN}(?: again)?"
_GO_ON_EN = f"(?:you (?:can|may)|feel free to) (?:still )?{_WRITE_EN}(?: again)?"
_WHILE_UNANSWERED = {
    OFF: politely(
        f"{_SILENT_ZH}[你就请先]*(?:(?:别|不要|不许){_MORE_ZH}|等着|等我回复?)"
        f"|{_SILENT_EN},? (?:please )?(?:{_WAIT_EN})|(?:{_WAIT_EN}) {_SILENT_EN}"
        "|(?:don'?t|do not|never) double[- ]text(?: me)?"
    ),
    ON: politely(
        f"{_SILENT_ZH}你?[也还]?可以{_MORE_ZH}"
        f"|{_SILENT_EN},? {_GO_ON_EN}|{_GO_ON_EN},? {_SILENT_EN}"
        "|you (?:can|may) double[- ]text(?: me)?"
    ),
}


class PreferenceCue(NamedTuple):
    name: HabitName
    value: str
    words: str


def read(text: str, settings: Settings) -> Iterator[PreferenceCue]:
    """Yields a message's cues. Naming one end can only widen the quiet hours in `settings`."""
    for clause in clauses(text):
        words = clause.rstrip("?")
        for found in filter(None, (cue.fullmatch(words) for cue in _LIMITS)):
            yield PreferenceCue(HabitName.DAILY_LIMIT, str(number(found[1])), words)
        for found in filter(None, (cue.fullmatch(words) for cue in _HOURS)):
            if hours := _hours(found.groupdict(), settings):
                yield PreferenceCue(HabitName.QUIET_HOURS, hours, words)
    for sentence in map(str.strip, sentences(text)):
        for value, cue in _WHILE_UNANSWERED.items():
            if cue.fullmatch(sentence):
                yield PreferenceCue(HabitName.WHILE_UNANSWERED, value, sentence)


def _hours(said: dict[str, str], settings: Settings) -> str | None:
    current, both = settings.contact.quiet_hours, len(said) == 2
    start, end = current or (None, None)
    start = _time(said["start"], evening=True, bare=both) if "start" in said else start
    end = _time(said["end"], evening=False, bare=both) if "end" in said else end
    if start is None or end is None or not _DEAD_OF_NIGHT < end <= time(_NOON):
        return None
    if _DEAD_OF_NIGHT < start < _EVENING:
        return None
    if current and not both and (current.covers(start) if "start" in said else end <= current.end):
        return None
    return f"{start:%H:%M}-{end:%H:%M}"


def _time(words: str, *, evening: bool, bare: bool) -> time | None:
    """Parses a clock time. With `bare`, an hour with no am or pm takes the likelier one."""
    try:
        said = clock(words)
        past = minutes(said)
        if past is None and bare:
            past = minutes(said, Part.NIGHT if evening else Part.MORNING)
    except ValueError:
        return None
    return None if past is None else time(past // 60 % 24, past % 60)
