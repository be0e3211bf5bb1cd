"""Parses the times and durations typed in commands, by the home's clock and zone."""

import re
from argparse import Namespace
from contextlib import suppress
from datetime import datetime, time, timedelta
from unicodedata import normalize

from kind.cli.terminal import Localizer
from kind.client import Client, Invalid
from kind.mind.times import lengths
from kind.mind.times.reading import periods
from kind.mind.times.scan import scan, without
from kind.mind.times.schedule import Unclear, schedule


def home_now(options: Namespace) -> datetime:
    with Client(options.home) as kin:
        return Localizer(kin.call("status")).now


def duration(text: str) -> timedelta:
    typed = " ".join(normalize("NFKC", text).lower().split())
    if not re.fullmatch(lengths.LENGTH, typed):
        raise Invalid(
            f'"{text}" is not a duration such as 90m, 2h or 3d',
            zh=f"“{text}”不是时长，可以写成 90m、2小时 或 3天",
        )
    return lengths.length(typed).roughly


def moment(text: str, now: datetime) -> datetime:
    typed = normalize("NFKC", text).strip()
    with suppress(ValueError):
        if re.fullmatch(r"\d\d?:\d\d", typed):  # on the 24-hour clock, as it is not in speech
            today = datetime.combine(now, time.fromisoformat(typed.zfill(5)), now.tzinfo)
            return today if today > now else today + timedelta(days=1)
        at = datetime.fromisoformat(typed)
        return at if at.tzinfo else at.replace(tzinfo=now.tzinfo)
    terms = scan(typed.lower(), now.date())
    with suppress(Unclear):
        found = schedule(terms, now)
        if not found.rrule and set(without(typed.lower(), terms).split()) <= {"at", "on", "的"}:
            return found.at
    raise Invalid(
        f'"{text}" is not a time such as 18:00, 2026-03-09T09:00 or "tomorrow at 8am"',
        zh=f"“{text}”不是时间，可以写成 18:00、2026-03-09T09:00 或“明天早上8点”",
    )


def end_of(text: str, now: datetime) -> datetime:
    days, rest = periods(normalize("NFKC", text).casefold(), now.date())
    if len(days) != 1 or rest.strip():
        raise Invalid(
            f'"{text}" is not a date such as 2025-06-30, 2025年6月 or "last week"',
            zh=f"“{text}”不是日期，可以写成 2025-06-30、2025年6月 或“上周”",
        )
    return datetime.combine(days[0].end - timedelta(days=1), time.max, now.tzinfo)
