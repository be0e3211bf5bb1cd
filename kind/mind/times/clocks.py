"""Times of day, parts of the day and time zones."""

import re
from datetime import timedelta, timezone
from zoneinfo import ZoneInfo

from kind.mind.times.numbers import WORD, ZH, number
from kind.mind.times.terms import Clock, Form, Match, Part, Today, Zone, always, en, unnamed

_PARTS = {
    "凌晨": Part.SMALL_HOURS,
    r"一大早|早上|早晨|清晨|一早(?!上)|(?<=每)早|早(?= ?[\d五六七八九十])": Part.MORNING,
    "上午|morning": Part.FORENOON,
    "中午|lunchtime": Part.NOON,
    "下午|afternoon": Part.AFTERNOON,
    "傍晚": Part.DUSK,
    r"晚上|夜里|[半深午]夜|(?<=每)晚|晚(?= ?[\d六七八九十])|evening|night": Part.NIGHT,
}
_ZONES = {
    "(?:北京|中国|国内)时间|(?:beijing|china) time": "Asia/Shanghai",
    "新加坡时间|sgt|singapore time": "Asia/Singapore",
    "(?:东京|日本)时间|jst|(?:tokyo|japan) time": "Asia/Tokyo",
    "(?:伦敦|英国)时间|(?:london|uk) time": "Europe/London",
    "(?:巴黎|柏林)时间|ces?t|(?:paris|berlin) time": "Europe/Paris",
    "(?:纽约|美东)时间|e[sd]?t|(?:new york|eastern) time": "America/New_York",
    "(?:洛杉矶|美西)时间|p[sd]t|pacific time": "America/Los_Angeles",
}
_FRACTIONS = {"半": 30, "half": 30, "一刻": 15, "quarter": 15, "三刻": 45}

_PART = f"(?P<part>{'|'.join(_PARTS)})"
_HOUR = r"(?P<hour>\d\d?|eleven|twelve|one|two|three|four|five|six|seven|eight|nine|ten)"
_MINUTE = rf"(?:[:. ](?P<minute>\d\d|(?<= )(?:oh |(?=t[ewh]|f[io][fr])){WORD}))?"
_PAST = (
    r"(?:(?:a )?(?P<by>half|quarter|five|ten|twenty(?:[- ]five)?|\d\d?(?= past| min))"
    r"(?: min(?:ute)?s?)? (?P<way>past|to) )"
)
_HALF = r" ?(?P<half>[ap])(?:\.m\.?|m)"
_IN_PART = f" (?:in the|at) {_PART}"
# After a bare number these show that it is an hour, as "companies" in "at 3 companies" does not.
_AFTER_HOUR = (
    r"(?=\W*$|[,.!?;] | (?:to(?:day|night|morrow)?|tmrw?|on|in|this|next|the|and|or|with|so|that"
    r"|about|for|every|each|daily|until|starting|except|please|sharp|remind|instead|[a-z]+days?)\b)"
)
# A single digit is a minute only with 分, 零 or 过: 八点三楼 is at eight, on the third floor.
_ZH_MINUTE = (
    r"(?P<minute>半|[一三]刻|(?:(?<=过)|(?![一二两三四五六七八九1-9](?![十\d]| ?分)))"
    rf"{ZH}(?![十面模起个场次份杯片粒颗件定下块]|公里))"
)
_ZH_CLOCK = (
    rf"(?:{_PART} ?)?(?:差(?P<by>一刻|{ZH})分?钟?)?(?P<hour>{ZH}) ?(?:点|(?<=\d)时)"
    rf"(?:差(?P<short>一刻|{ZH})分?钟?|过? ?{_ZH_MINUTE}分?)?[钟整]?(?<!整(?=理))"
)
_DIGITAL = rf"(?:{_PART} ?)?(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(?::00)?(?![\d:])"
_EN_CLOCK = f"{_PAST}?{_HOUR}{_MINUTE}(?: o'?clock)?(?:{_HALF})?(?:{_IN_PART})?"
_ALONE = (_ZH_CLOCK, _DIGITAL, _EN_CLOCK, "(?P<named>noon|midday|midnight)")
# Any time of day, even a bare number: for a place in a sentence where nothing else could stand.
CLOCK = f"(?:{'|'.join(map(unnamed, _ALONE))})"


def clock(words: str) -> Clock:
    """Reads words that match `CLOCK`. Raises ValueError if there is no such time."""
    return _clock(next(filter(None, (re.fullmatch(form, words) for form in _ALONE))))


def minutes(said: Clock, part: Part | None = None) -> int | None:
    """Returns the minutes since the day began, or None if nothing says am or pm.

    The small hours of a night run past 24:00. Raises ValueError for such as "8pm in the morning".
    """
    own, hour = said.part or part, said.hour
    if own is None:
        return 60 * hour + said.minute if said.fixed else None
    if not said.fixed:
        first = {Part.SMALL_HOURS: 0, Part.NOON: 7, Part.NIGHT: 17}.get(own, 12 if own > 12 else 1)
        hour = first + (hour - first) % 12
    if Part.NIGHT in (own, part) and hour <= Part.SMALL_HOURS:
        hour += 24
    elif own is not Part.NOON and hour != 12 and (hour > 12) != (own > 12):
        raise ValueError("the hour is not in that part of the day")
    return 60 * hour + said.minute


def usual(said: Clock) -> int:
    """Returns the likelier minutes for an hour with no am or pm: 7 to 11 are in the morning."""
    return 60 * (said.hour + 12 if said.hour <= 6 else said.hour) + said.minute


def _clock(match: Match, today: Today | None = None) -> Clock:
    said = {name: words for name, words in match.groupdict().items() if words}
    if named := said.get("named"):
        return Clock(12, part=Part.NIGHT if named == "midnight" else Part.NOON)
    hour, minute, by = (
        _FRACTIONS.get(words) or number(words)
        for words in (said["hour"], said.get("minute", "0"), said.get("by", said.get("short", "0")))
    )
    half = said.get("half")
    if hour > 24 or max(minute, by) > 59 or (by and minute) or (half == "a" and hour > 12):
        raise ValueError("no such time")
    part = _part(match) if "part" in said else None
    fixed = bool(half) or not 0 < hour <= 12 or (said["hour"].startswith("0") and not part)
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    return Clock(hour, minute + (by if said.get("way") == "past" else -by), fixed, part)


def _part(match: Match) -> Part:
    at = match.start("part")
    return next(part for words, part in _PARTS.items() if re.compile(words).match(match.string, at))


def _range(match: Match, today: Today) -> Clock:
    first, last = clock(match["first"]), clock(match["last"])
    if last.fixed and not (first.fixed or first.part) and first.hour % 12 <= last.hour % 12:
        first = first._replace(hour=first.hour % 12 + last.hour // 12 * 12, fixed=True)  # 7-9pm
    return first._replace(until=last)


def _utc(match: Match, today: Today) -> Zone:
    return Zone(timezone(timedelta(hours=int(match["hours"] or 0))))


def _zone(words: str, name: str) -> Form:
    return f"(?<![a-z])(?:{words})(?![a-z])", lambda match, today: Zone(ZoneInfo(name))


_MARKED = rf"(?:{unnamed(_ZH_CLOCK)}|{unnamed(_DIGITAL)}|{unnamed(_HOUR + _MINUTE + _HALF)})"
FORMS: list[Form] = [
    # 一点 is also "a little", so it is an hour only beside another word of time.
    (
        rf"(?:(?!一点)|(?<=[午晨夜天晚早号日到])|(?<=[周期拜].)|(?=一点[半钟整十二三四五\d])"
        rf"|^(?=一点(?:\W*$|提醒|叫))){_ZH_CLOCK}",
        _clock,
    ),
    (_DIGITAL, _clock),
    (en(f"{_PAST}?{_HOUR}{_MINUTE}(?: o'?clock)?{_HALF}(?:{_IN_PART})?"), _clock),
    (en(f"{_PAST}?{_HOUR}{_MINUTE}(?: o'?clock)?{_IN_PART}"), _clock),
    (en(f"{_HOUR} o'?clock"), _clock),
    (en(f"{_PAST}{_HOUR}") + _AFTER_HOUR, _clock),
    (rf"(?:(?<=\bat )|(?<=\baround )|(?<=@)|(?<=alarm for )){_HOUR}{_MINUTE}{_AFTER_HOUR}", _clock),
    (en("(?:12 )?(?P<named>noon|midday|midnight)"), _clock),
    (f"从?(?P<first>{_MARKED}) ?(?:[到至~–-]|to|until) ?(?P<last>{_MARKED})(?:之间)?", _range),
    (rf"(?<![\d:-])(?P<first>\d\d?) ?[到至~–-] ?(?P<last>{_MARKED})", _range),
    (en(f"(?:from|between) (?P<first>{CLOCK}) ?(?:to|and|until|-) ?(?P<last>{CLOCK})"), _range),
    *(
        (f"(?<![a-z])(?<!good )(?:{words})(?![a-z])", always(part))
        for words, part in _PARTS.items()
    ),
    (en(r"(?:utc|gmt)(?P<hours>[+-]\d\d?)?"), _utc),
    *(_zone(words, name) for words, name in _ZONES.items()),
]
