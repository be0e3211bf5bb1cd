"""Parses the times and durations typed in commands, by the home's clock and zone."""

import re
from argparse import Namespace
from contextlib import suppress
from datetime import datetime, time, timedelta
from unicodedata import normalize

from kind.cli.terminal import Localizer
from kind.client import Client, Invalid
from kind.mind.ranking import periods

_UNITS = {
    timedelta(minutes=1): ("m", "min", "mins", "minute", "minutes", "分", "分钟"),
    timedelta(hours=1): ("h", "hr", "hrs", "hour", "hours", "小时", "个小时"),
    timedelta(days=1): ("d", "day", "days", "天"),
    timedelta(weeks=1): ("w", "week", "weeks", "周", "星期", "个星期"),
}
_SPANS = {name: span for span, names in _UNITS.items() for name in names}
_PART = re.compile(r"(\d{1,4}(?:\.\d+)?)([^\d.]+)")


def home_now(options: Namespace) -> datetime:
    with Client(options.home) as kin:
        return Localizer(kin.call("status")).now


def duration(text: str) -> timedelta:
    typed = "".join(normalize("NFKC", text).lower().split())
    parts = _PART.findall(typed)
    if not parts or _PART.sub("", typed) or any(unit not in _SPANS for _, unit in parts):
        raise Invalid(f'"{text}" is not a duration such as 90m, 2h or 3d')
    return sum((float(count) * _SPANS[unit] for count, unit in parts), timedelta())


def moment(text: str, now: datetime) -> datetime:
    typed = normalize("NFKC", text).strip()
    with suppress(ValueError):
        if re.fullmatch(r"\d\d?:\d\d", typed):
            today = datetime.combine(now, time.fromisoformat(typed.zfill(5)), now.tzinfo)
            return today if today > now else today + timedelta(days=1)
        at = datetime.fromisoformat(typed)
        return at if at.tzinfo else at.replace(tzinfo=now.tzinfo)
    raise Invalid(f'"{text}" is not a time such as 18:00 or 2026-03-09T09:00')


def end_of(text: str, now: datetime) -> datetime:
    days, rest = periods.read(normalize("NFKC", text).casefold(), now.date())
    if len(days) != 1 or rest.strip():
        raise Invalid(f'"{text}" is not a date such as 2025-06-30, 2025年6月 or "last week"')
    return datetime.combine(days[0].end - timedelta(days=1), time.max, now.tzinfo)
