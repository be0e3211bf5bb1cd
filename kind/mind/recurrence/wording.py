"""Says a repeat in the owner's language. Every part of the rule is said, so they can check it."""

from collections.abc import Iterable
from datetime import time

from config.language import Language, Phrase
from kind.mind.recurrence.calendars import Calendar
from kind.mind.recurrence.rules import (
    DAILY,
    HOURLY,
    MINUTELY,
    MONDAY_TO_FRIDAY,
    MONTHLY,
    WEEKLY,
    YEARLY,
    Rule,
)

SHORTEST_MONTH = 28
_UNITS = {
    MINUTELY: Phrase("分钟", "minute"),
    HOURLY: Phrase("小时", "hour"),
    DAILY: Phrase("天", "day"),
    WEEKLY: Phrase("周", "week"),
    MONTHLY: Phrase("月", "month"),
    YEARLY: Phrase("年", "year"),
}
_ZH_DAYS = "一二三四五六日"
_EN_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_EN_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_EN_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_DIGITS = "一二三四五六七八九十"
_LUNAR_MONTHS = ("正", *_DIGITS[1:], "冬", "腊")
_LUNAR_DAYS = (
    *(f"初{digit}" for digit in _DIGITS),
    *(f"十{digit}" for digit in _DIGITS[:9]),
    "二十",
    *(f"廿{digit}" for digit in _DIGITS[:9]),
    "三十",
)

_AT = Phrase("{days} {clocks}", "{days} at {clocks}")
_BETWEEN = Phrase("{days}（{hours} 之间）", "{days} within {hours}")
_PAST = Phrase("{days}的第 {minutes} 分", "{days} at minute {minutes}")
_COUNT = Phrase("，共 {count} 次", ", {count} times in all")
_UNTIL = Phrase("，到{at.year}年{at.month}月{at.day}日为止", ", until {at:%Y-%m-%d}")
_SKIPS = Phrase("（没有这一天就跳过）", " (skipped when there is no such day)")


def describe(rule: Rule, language: Language) -> str:
    # "The 30th, or the last day if that comes first" is said as the owner said it.
    clamped = rule.positions == (1,) and rule.month_days[1:] == (-1,) and not rule.weekdays
    clamped = clamped and len(rule.clocks) == 1 and len(rule.months) == (rule.frequency is YEARLY)
    numbers, positions = (rule.month_days[:1], ()) if clamped else (rule.month_days, rule.positions)
    days = (_chinese if language == "zh" else _english)(rule, numbers, positions)
    if rule.within_a_day:
        said = _through_the_day(rule, days, language)
    else:
        clocks = _listed((f"{each:%H:%M}" for each in rule.clocks), language)
        said = _AT.say(language, days=days, clocks=clocks)
    if rule.calendar is not Calendar.LUNAR and not clamped and _may_be_missing(rule):
        said += _SKIPS.say(language)
    if rule.count:
        said += _COUNT.say(language, count=rule.count)
    return said + (_UNTIL.say(language, at=rule.until) if rule.until else "")


def _may_be_missing(rule: Rule) -> bool:
    in_short_month = not rule.months or 2 in rule.months
    return in_short_month and max(rule.month_days, default=0) > SHORTEST_MONTH


def _through_the_day(rule: Rule, days: str, language: Language) -> str:
    if rule.minutes and (rule.frequency is MINUTELY or rule.hours or len(rule.minutes) > 1):
        days = _PAST.say(language, days=days, minutes=_listed(map(str, rule.minutes), language))
    if not rule.hours:
        return days
    firsts = [hour for hour in rule.hours if hour - 1 not in rule.hours]
    lasts = [hour for hour in rule.hours if hour + 1 not in rule.hours]
    spans = (f"{time(a):%H:%M}-{time(b, 59):%H:%M}" for a, b in zip(firsts, lasts, strict=True))
    return _BETWEEN.say(language, days=days, hours=_listed(spans, language))


def _chinese(rule: Rule, numbers: tuple[int, ...], positions: tuple[int, ...]) -> str:
    def nth(n: int) -> str:
        return f"第{n}" if n > 0 else "最后一" if n == -1 else f"倒数第{-n}"

    is_lunar, works = rule.calendar is Calendar.LUNAR, rule.calendar is Calendar.WORKDAYS
    unit = _UNITS[rule.frequency].zh
    every = f"每{unit}" if rule.interval == 1 else f"每{rule.interval}{unit.replace('月', '个月')}"
    weekdays = "、".join(f"{f'{nth(n)}个' if n else ''}周{_ZH_DAYS[d]}" for d, n in rule.weekdays)
    if rule.weekdays == MONDAY_TO_FRIDAY:
        weekdays = "周一到周五"
    months = "、".join(f"{_LUNAR_MONTHS[m - 1] if is_lunar else m}月" for m in rule.months)
    dates = "、".join(
        f"{nth(n)}天" if n < 0 else _LUNAR_DAYS[n - 1] if is_lunar else f"{n}号" for n in numbers
    )
    places = "、".join(f"{nth(n)}个" for n in positions)
    if works and rule.frequency is DAILY and rule.interval == 1 and not (weekdays or dates):
        return f"{months}每月{places}工作日" if places else f"{months}每个工作日"
    if rule.frequency in (DAILY, WEEKLY) and rule.interval == 1 and weekdays and not dates:
        said = f"{months}每{weekdays}"
    else:
        weeks = "、".join(f"{nth(n)}周" for n in rule.weeks)
        year_days = "、".join(f"{nth(n)}天" for n in rule.year_days)
        each_month = "每月" if rule.frequency is YEARLY and dates and not months else ""
        day = "且是".join(filter(None, (year_days, dates, weekdays)))
        which = f"{'农历' if is_lunar else ''}{each_month}{months}{weeks}{day}"
        said = f"{every}{'的' if which and rule.interval > 1 else ''}{which}"
        if rule.within_a_day:
            said = f"{which}{every}"
    return f"{said}{f'中的{places}' if places else ''}{'（仅工作日）' if works else ''}"


def _english(rule: Rule, numbers: tuple[int, ...], positions: tuple[int, ...]) -> str:
    def nth(n: int) -> str:
        if n < 0:
            return "last" if n == -1 else f"{nth(-n)} to last"
        suffix = "th" if 10 < n % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
        return _EN_ORDINALS[n - 1] if n <= len(_EN_ORDINALS) else f"{n}{suffix}"

    def listed(items: Iterable[str]) -> str:
        return _listed(items, "en")

    is_lunar, works = rule.calendar is Calendar.LUNAR, rule.calendar is Calendar.WORKDAYS
    unit = f"{'lunar ' if is_lunar else ''}{_UNITS[rule.frequency].en}"
    every = f"every {unit}" if rule.interval == 1 else f"every {rule.interval} {unit}s"
    weekdays = listed(f"the {nth(n)} {_EN_DAYS[d]}" if n else _EN_DAYS[d] for d, n in rule.weekdays)
    months = listed(f"month {m}" if is_lunar else _EN_MONTHS[m - 1] for m in rule.months)
    dates = listed(f"day {n}" if n > 0 else f"the {nth(n)} day" for n in numbers)
    places = listed(map(nth, positions))
    in_months = f" in {months}" if months else ""
    plain = rule.frequency in (DAILY, WEEKLY) and rule.interval == 1 and not dates
    if works and plain and not weekdays:
        day = f"on the {places} working day of every month" if places else "every working day"
        return f"{day} in China{in_months}"
    if rule.weekdays == MONDAY_TO_FRIDAY:
        weekdays = "weekday" if plain else "weekdays"
    year_days = listed(f"the {nth(n)} day" for n in rule.year_days)
    day = " if it is ".join(filter(None, (year_days, dates, weekdays)))
    if plain and weekdays:
        said = f"every {weekdays}{in_months}"
    elif rule.frequency is MONTHLY:
        said = f"on {day} of {every}{in_months}"
    elif rule.frequency is YEARLY:
        weeks = listed(f"the {nth(n)} week" for n in rule.weeks)
        where = (day or "each day", weeks, months or ("each month" if dates else ""))
        said = f"{every} on {' of '.join(filter(None, where))}"
    else:
        said = f"{every}{f' on {day}' if day else ''}{in_months}"
    only = f", only the {places} of those," if places else ""
    return f"{said}{only}{' (on working days in China)' if works else ''}"


def _listed(items: Iterable[str], language: Language) -> str:
    *rest, last = list(items) or [""]
    if language == "zh" or not rest:
        return "、".join((*rest, last))
    return f"{', '.join(rest)} and {last}"
