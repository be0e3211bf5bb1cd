"""Lengths of time, and the times that are counted with them: "in an hour", 提前半小时."""

import re
from datetime import timedelta

from kind.mind.times.days import counted_day
from kind.mind.times.numbers import EN, ZH, number
from kind.mind.times.terms import (
    Form,
    Lasting,
    Length,
    Match,
    Meaning,
    Offset,
    Shift,
    Today,
    always,
    en,
    unnamed,
)

_UNITS = {
    "秒钟?|sec(?:ond)?s?": Length(time=timedelta(seconds=1)),
    "分钟?|min(?:ute)?s?|m": Length(time=timedelta(minutes=1)),
    "刻钟": Length(time=timedelta(minutes=15)),
    "小时|钟头|h(?:ou)?rs?|h": Length(time=timedelta(hours=1)),
    "天|days?|d": Length(days=1),
    "周|星期|礼拜|w(?:ee)?ks?|w": Length(days=7),
    "fortnights?": Length(days=14),
    "(?<=个)月|months?": Length(months=1),
    "年|years?": Length(months=12),
}
_AMOUNTS = {
    "半|half an?|(?:a )?half": 0.5,
    "(?:a )?quarter (?:of )?an": 0.25,
    "three quarters of an": 0.75,
    "(?:a )?couple(?: of)?": 2,
    "几|a few": 3,
}
_PIECE = (
    rf"(?P<count>{'|'.join(_AMOUNTS)}|\d{{1,4}}(?:\.\d+)?|{ZH}|{EN}(?= |-)|an?(?= ))"
    rf"(?P<half>个半| and a half)?[ -]?个?(?P<unit>{'|'.join(_UNITS)})(?![a-z])"
    "(?P<and_half>半(?![个小])| and a half)?"
)
LENGTH = rf"(?<![a-z\d.]){unnamed(_PIECE)}(?:(?:,? and |[ 零又])?{unnamed(_PIECE)}){{0,2}}"
_L = f"(?P<length>{LENGTH})"
_SHORTLY = Offset(Length(time=timedelta(minutes=45), vague=True))


def length(words: str) -> Length:
    """Reads words that match `LENGTH`."""
    months, days, time, vague = 0.0, 0.0, timedelta(), False
    for piece in re.finditer(_PIECE, words):
        unit = next(
            unit
            for names, unit in _UNITS.items()
            if re.compile(names).fullmatch(words, *piece.span("unit"))
        )
        count = _amount(piece["count"]) + (0.5 if piece["half"] or piece["and_half"] else 0)
        months, days = months + count * unit.months, days + count * unit.days
        time += count * unit.time
        vague = vague or piece["count"] in ("几", "a few") or months % 1 > 0
    days += 30 * (months % 1)
    return Length(int(months), int(days), time + timedelta(days=days % 1), vague)


def _amount(words: str) -> float:
    named = (amount for names, amount in _AMOUNTS.items() if re.fullmatch(names, words))
    return next(named, None) or (float(words) if words[0].isdecimal() else number(words))


def _from_now(match: Match, today: Today, sign: int = 1) -> Meaning:
    said = length(match["length"]).times(sign)
    return Offset(said) if said.time or said.vague else counted_day(said, today)


def _ago(match: Match, today: Today) -> Meaning:
    return _from_now(match, today, -1)


def _earlier(match: Match, today: Today) -> Shift:
    return Shift(length(match["length"]).times(-1))


def _later(match: Match, today: Today) -> Shift:
    return Shift(length(match["length"]))


def _lasting(match: Match, today: Today) -> Lasting:
    return Lasting(length(match["length"]), bool(match["ahead"]))


AGO: list[Form] = [(f"{_L}[以之]?前", _ago), (en(f"{_L} ago"), _ago)]
FORMS: list[Form] = [
    *AGO,
    (f"(?:再?过)?{_L} ?[以之]?后", _from_now),
    (f"(?:还有|再?过){_L}", _from_now),
    (en(f"(?:in|after) (?:about |another )?{_L}(?:'?s?'? time| from now)?"), _from_now),
    (en(f"{_L} from now"), _from_now),
    (en(f"(?<=a timer )for {_L}"), _from_now),
    (
        "[待等过]一?会儿?|等一?下|一会儿|" + en("in a (?:bit|moment|(?:little )?while)"),
        always(_SHORTLY),
    ),
    (f"(?:提[前早]|开始前) ?{_L}", _earlier),
    (en(f"{_L} (?:before(?:hand| that| then| it(?: starts)?)?|earl(?:y|ier))"), _earlier),
    (en(f"{_L} (?:ahead(?: of time)?|in advance)"), _earlier),
    ("的?[前头]一天|" + en("the day before"), always(Shift(Length(days=-1)))),
    (en(f"{_L} (?:after|from)(?= to(?:day|morrow)| [a-z]+day)"), _later),
    (f"(?P<ahead>连续|连着|持续|一共|(?:接下来|未来|今后)的?|这)?{_L}(?:之?内)?", _lasting),
    (en(f"(?:for|(?P<ahead>(?:for |over )?the (?:next|coming))) {_L}(?: in a row)?"), _lasting),
    (en("for the (?:next|coming) week"), always(Lasting(Length(days=7), ahead=True))),
]
