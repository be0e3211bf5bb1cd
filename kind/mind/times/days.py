"""Days and longer periods: dates, weekdays, festivals, and "last month"."""

import re
from datetime import date, datetime, time, timedelta

from kind.mind.recurrence import expansion, rules
from kind.mind.recurrence.calendars import Calendar
from kind.mind.recurrence.rules import DAY_CODES
from kind.mind.times.numbers import ORDINAL, ZH, either, number, numbered
from kind.mind.times.terms import Day, Form, Length, Match, Nonsense, Part, Today, always, en

_MONTHS = numbered(
    "january/jan/正 february/feb march/mar april/apr may june/jun july/jul august/aug "
    "september/sept/sep october/oct november/nov/冬 december/dec/腊"
)
_WEEKDAYS = numbered("mon/一/1 tue/二/2 wed/三/3 thu/四/4 fri/五/5 sat/六/6 sun/日/天/7", 0)
_SEASONS = numbered("spring/春 summer/夏/暑 autumn/fall/秋 winter/冬/寒")
_STEPS = numbered("大前 上上/前 上/去/昨/last 这/本/今/this/the 下/明/next 下下/后 大后", -3)
_NEAR = {
    "(?:the )?day before yesterday": -2,
    "yesterday|last night": -1,
    "(?:later )?(?:today|tonight|tonite|this (?:morning|afternoon|evening))": 0,
    "tomorrow|tmrw?": 1,
    "(?:the )?day after tomorrow": 2,
}
_PART_OF_DAY = {
    "早": Part.MORNING,
    "morning": Part.FORENOON,
    "afternoon": Part.AFTERNOON,
    "晚|夜|night|nite|evening": Part.NIGHT,
}
_FESTIVALS = {
    "元旦节?|new year'?s day": (1, 1),
    "情人节|valentine'?s day": (2, 14),
    "妇女节": (3, 8),
    "(?:五一)?劳动节": (5, 1),
    "(?:六一)?儿童节": (6, 1),
    "教师节": (9, 10),
    "国庆节?": (10, 1),
    "halloween": (10, 31),
    "双十一|双11": (11, 11),
    "平安夜|christmas eve": (12, 24),
    "圣诞节|christmas(?: day)?": (12, 25),
    "跨年夜|new year'?s eve": (12, 31),
}
_LUNAR_FESTIVALS = {
    "春节|(?:chinese|lunar) new year": (1, 1),
    "元宵节|(?:the )?lantern festival": (1, 15),
    "端午节?|(?:the )?dragon boat festival": (5, 5),
    "七夕节?": (7, 7),
    "中元节": (7, 15),
    "中秋节?|(?:the )?mid-autumn festival": (8, 15),
    "重阳节?": (9, 9),
    "腊八节?": (12, 8),
    "除夕|大?年三十": (12, -1),
}

_MONTH = f"(?P<month>{either({name: n for name, n in _MONTHS.items() if name.isascii()})})"
_YEAR = "(?P<year>(?:19|20)[0-9]{2})"
_ZH_YEAR = (
    "(?:(?P<year>[0-9]{4}|[一二][零〇一二三四五六七八九]{3})年|(?P<step>[今去明]|大?前)年)的?"
)
_EN_YEAR = f"(?:,? (?:of )?(?:{_YEAR}|(?P<step>last|this|next) year))"
# In "May 8:30" and "March 5 pm" the number is an hour.
_DAY = rf"(?P<day>{ORDINAL}|\d\d?(?!:\d| ?[ap]m\b))"
_SEASON = "(?P<season>spring|summer|autumn|fall|winter)"
_WEEK = "(?:周|星期|礼拜)"
_ZH_STEP = "(?<![马晚早])(?P<step>上上|下下|[上这本下])个?"
_ZH_DAY = "(?:[一二三四五六日天](?![次起直定共些])|[1-7](?![\\d:点]))"
_EN_DAY = "(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tues?|weds|thu(?:rs?)?|fri)"
_ANY_DAY = f"(?:{_EN_DAY}|mon|wed|sat|sun)"
_LUNAR_DAY = (
    "(?P<day>初一[和、]?十五|初[一二三四五六七八九十]|[二三]十(?=[一二三四五六七八九十]?点)|廿.|"
    + ZH
    + ")"
)


def matching(rule: str, start: date, calendar: Calendar = Calendar.GREGORIAN) -> date:
    """Returns the first day from `start` that a rule picks out."""
    since = datetime.combine(start, time())
    frequency = "YEARLY" if "BYMONTH=" in rule else "WEEKLY" if weekdays(rule) else "MONTHLY"
    times = expansion.times(rules.parse(f"FREQ={frequency};{rule}", calendar, since), since, since)
    if (found := next(times, None)) is None:
        raise ValueError("no such day")
    return found.date()


def weekdays(rule: str) -> list[str]:
    """Returns the days of a rule that only names days of the week, or else none."""
    codes = rule.removeprefix("BYDAY=").split(",")
    return codes if set(codes) <= set(DAY_CODES) else []


def joined(one: Day, other: Day) -> Day | None:
    """Returns the day that two neighbours name together, as "Friday" and "the 20th" do."""
    for loose, firm in ((one, other), (other, one)):
        if not loose.floating or loose.habit or firm.habit or not loose.single:
            continue
        if firm.floating and firm.single and not weekdays(loose.rule):
            continue
        try:
            day = matching(loose.rule, firm.first, loose.calendar)
        except ValueError:
            return None
        if day < firm.end and "," not in loose.rule:
            rule = firm.rule if firm.single else ";".join(filter(None, (firm.rule, loose.rule)))
            calendar = firm.calendar if firm.single else loose.calendar
            return _days(day)._replace(rule=rule, part=firm.part, calendar=calendar)
    return None


def counted_day(length: Length, today: Today) -> Day:
    """The day so far from today. In a query, "two weeks ago" is all of that week."""
    day = today.day + length.step
    if today.back and length.months:
        return _months(day.year, day.month) if length.months % 12 else _months(day.year, 1, 12)
    if today.back and length.days % 7 == 0:
        return _days(day - timedelta(days=day.weekday()), 7)
    return _days(day)


def _days(first: date, count: int = 1) -> Day:
    return Day(first, first + timedelta(days=count))


def _months(year: int, month: int, count: int = 1) -> Day:
    """Returns a span of `count` months. `month` may run past either end of the year."""
    starts = (divmod(12 * year + month - 1 + later, 12) for later in (0, count))
    first, end = (date(years, months + 1, 1) for years, months in starts)
    return Day(first, end)


def _next(rule: str, today: Today, calendar: Calendar = Calendar.GREGORIAN) -> Day:
    day = _days(matching(rule, today.day, calendar))
    return day._replace(rule=rule, floating=True, calendar=calendar)


def _month(words: str) -> int:
    return _MONTHS.get(words) or number(words)


def _calendar(match: Match, today: Today) -> Day:
    said, now = match.groupdict(), today.day

    def of(year: int) -> Day:
        if season := said.get("season"):
            return _months(year, 3 * _SEASONS[season], 3)
        if not said.get("month"):
            return _months(year, 1, 12)
        first = date(year, _month(said["month"]), number(said.get("day") or "1"))
        rule = f"BYMONTH={first.month}"
        if said.get("day"):
            return _days(first)._replace(rule=f"{rule};BYMONTHDAY={first.day}")
        return _months(year, first.month)._replace(rule=rule)

    if said.get("year"):
        return of(number(said["year"]))
    if said.get("step"):
        return of(now.year + _STEPS[said["step"]])
    over = said.get("which") == "last"
    # With no year, a date in the last two months is past, and an earlier one is next year's.
    lately = now - timedelta(days=60)
    for years in range(0, -5, -1) if today.back or over else range(-1, 5):
        try:
            day = of(now.year + years)
        except ValueError:
            continue  # February 29
        if day.end <= now if over else day.first <= now if today.back else day.end > lately:
            return day._replace(floating=True)
    raise ValueError("no such day")


def _stepped(match: Match, today: Today) -> Day:
    """Reads 昨天, "next month" or 下周五."""
    step, unit, now = _STEPS[match["step"]], match["unit"], today.day
    if unit == "year":
        return _months(now.year + step, 1, 12)
    if unit in ("month", "月"):
        return _months(now.year, now.month + step)
    if unit[0] in "天日儿晚早夜":
        return _days(now + timedelta(days=step))._replace(part=_part(unit))
    monday = now + timedelta(days=-now.weekday(), weeks=step)
    if unit in ("weekend", "周末"):
        return _days(monday + timedelta(days=5), 2)._replace(rule="BYDAY=SA,SU")
    if weekday := match.groupdict().get("weekday"):
        index = _WEEKDAYS[weekday]
        return _days(monday + timedelta(days=index))._replace(rule=f"BYDAY={DAY_CODES[index]}")
    return _days(monday, 7)


def _part(words: str) -> Part | None:
    return next((part for names, part in _PART_OF_DAY.items() if re.search(names, words)), None)


def _near(match: Match, today: Today) -> Day:
    days = next(days for words, days in _NEAR.items() if re.fullmatch(words, match[0]))
    return _days(today.day + timedelta(days=days))._replace(part=_part(match[0]))


def _lately(match: Match, today: Today) -> Day:
    return _days(today.day - timedelta(days=7), 8)


def _which_weekday(match: Match, today: Today) -> Day:
    index = _WEEKDAYS[match["weekday"][:3]]
    ahead = index - today.day.weekday()
    days = {"last": ahead % 7 - 7, "next": ahead + 7}.get(match["step"], ahead % 7)
    return _days(today.day + timedelta(days=days))._replace(rule=f"BYDAY={DAY_CODES[index]}")


def _weekdays(match: Match, today: Today) -> Day:
    """Reads one day of the week, a list of them or a range."""
    named: list[int] = []
    for word in re.finditer(f".*?({either(_WEEKDAYS)})", match[0]):
        index = _WEEKDAYS[word[1]]
        through = named and re.search(r"[到至-]|\b(?:to|through)\b", word[0])
        named += range(named[-1], index + (index < named[-1]) * 7 + 1) if through else [index]
    codes = [DAY_CODES[index] for index in sorted({index % 7 for index in named})]
    habit = "days" in match[0] or codes == list(DAY_CODES[:5])
    return _next(f"BYDAY={','.join(codes)}", today)._replace(habit=habit)


def _working_days(match: Match, today: Today) -> Day:
    rule = f"BYDAY={','.join(DAY_CODES[:5])}"
    calendar = Calendar.GREGORIAN if match[0].isascii() else Calendar.WORKDAYS
    return _next(rule, today)._replace(habit=True, calendar=calendar)


def _weekend(match: Match, today: Today) -> Day:
    saturday = today.day + timedelta(days=5 - today.day.weekday())
    return _days(saturday, 2)._replace(rule="BYDAY=SA,SU", habit=match[0].endswith("s"))


def _of_month(match: Match, today: Today) -> Day:
    days = [number(each) for each in re.findall(f"{ORDINAL}|{ZH}", match[0])] or [-1]
    if not all(0 < abs(day) <= 31 for day in days):
        raise ValueError("no such day")
    return _next(f"BYMONTHDAY={','.join(map(str, days))}", today)


def _month_end(match: Match, today: Today) -> Day:
    last = _next("BYMONTHDAY=-1", today)
    if step := match.groupdict().get("step"):
        return _days(_months(today.day.year, today.day.month + _STEPS[step]).end - timedelta(1))
    return last


def _nth_weekday(match: Match, today: Today) -> Day:
    nth = -1 if match["nth"] in ("last", "最后一") else number(match["nth"].removeprefix("第"))
    return _next(f"BYDAY={nth}{DAY_CODES[_WEEKDAYS[match['weekday'][:3]]]}", today)


def _lunar(month: int | None, days: str, today: Today) -> Day:
    if not 0 < (month or 1) <= 12 or month == 0:
        raise ValueError("no such month")
    rule = f"BYMONTH={month};BYMONTHDAY={days}" if month else f"BYMONTHDAY={days}"
    return _next(rule, today, Calendar.LUNAR)


def _lunar_date(match: Match, today: Today) -> Day:
    month = match.groupdict().get("month")
    days = (
        "1,15"
        if re.fullmatch("初一.?十五", match["day"])
        else str(number(match["day"].lstrip("初")))
    )
    month = "正" if month == "大年" else month
    return _lunar(_month(month) if month else None, days, today)


def _festival(words: str, month: int, day: int, lunar: bool) -> Form:
    def read(match: Match, today: Today) -> Day:
        rule = f"BYMONTH={month};BYMONTHDAY={day}"
        return (_lunar(month, str(day), today) if lunar else _next(rule, today))._replace(
            festival=True
        )

    # Without "on", Christmas is more likely part of the errand: "buy Christmas cards".
    return f"(?:(?![a-z])|(?<=\\bon )|(?<=every ))(?:{words})(?:[当那]天)?", read


# The forms that a query is searched for, too.
PERIODS: list[Form] = [
    (en(_YEAR + "[-/.](?P<month>[0-9]{1,2})(?:[-/.](?P<day>[0-9]{1,2}))?"), _calendar),
    (
        f"(?:{_ZH_YEAR})?(?P<month>{ZH}) ?月份?"
        f"(?: ?(?P<day>{ZH})(?: ?[日号]|(?![点个:十起直些定共次\\d])))?",
        _calendar,
    ),
    (f"{_ZH_YEAR}(?:(?P<season>[春夏秋冬暑寒])[天季假])?", _calendar),
    (f"{_ZH_STEP}(?P<unit>周末|{_WEEK}|月)(?:(?<![月末])(?P<weekday>{_ZH_DAY}))?", _stepped),
    ("前几天|前两天|这几天|这两天|" + en("the other day|a few days ago"), _lately),
    ("(?<!清)(?P<step>[今昨明])(?P<unit>[天日儿夜]|[晚早]上?)", _stepped),
    ("(?<![以之提目然最])(?P<step>大?[前后])(?P<unit>天|(?<=前)[日晚])", _stepped),
    (en(f"(?:the )?{_DAY} (?:of )?{_MONTH}{_EN_YEAR}?"), _calendar),
    (en(f"{_MONTH}\\.? (?:the )?{_DAY}{_EN_YEAR}?"), _calendar),
    (en(f"(?:{_MONTH}|{_SEASON}){_EN_YEAR}"), _calendar),
    (en(f"(?P<which>last|this|in|during) {_MONTH}(?! {ORDINAL}| \\d)"), _calendar),
    (en(f"(?P<which>last|this) {_SEASON}"), _calendar),
    (en(f"(?:in|during|of) {_YEAR}(?![-/.]\\d)"), _calendar),
    (en("(?P<step>last|this|next) (?P<unit>weekend|week|month|year)"), _stepped),
    (en(f"(?P<step>last) (?P<weekday>{_EN_DAY})"), _which_weekday),
    (en("|".join(_NEAR)), _near),
]
FORMS: list[Form] = [
    ("八月十五(?![日号])", always(Nonsense())),  # more often lunar than not
    *PERIODS,
    (
        f"{_WEEK}{_ZH_DAY}(?:[、,和到至-]?(?:{_WEEK}{_ZH_DAY}"
        "|[一二三四五六日](?![点起直定共些次]|十[一二三]?[分号]))){0,6}",
        _weekdays,
    ),
    (
        en(f"{_ANY_DAY}s?(?:(?:,? and |, ?| & |/| to | through | ?- ?){_ANY_DAY}s?){{1,6}}"),
        _weekdays,
    ),
    (en(f"{_EN_DAY}s?"), _weekdays),
    # These are ordinary words too, so they need a word of time beside them.
    (en(rf"(?:(?<=\bon )|(?<=every )){_ANY_DAY}"), _weekdays),
    (en(rf"(?<!the )(?<!\bi )(?<!we ){_ANY_DAY}(?=,? (?:at )?\d| morning| night)"), _weekdays),
    (en(f"(?P<step>this|next|(?:this )?coming) (?P<weekday>{_ANY_DAY})"), _which_weekday),
    (
        "工作日|上班日|" + en("week ?days|work(?:ing )?days|(?<=every )w(?:eek|ork(?:ing )?)day"),
        _working_days,
    ),
    ("周末|双休日|" + en("(?<!a )weekends?"), _weekend),
    (f"{ZH}(?: ?号?[、和]{ZH})* ?(?:号(?![线楼院门厅馆床位房])|(?<=\\d)日)", _of_month),
    (
        en(f"(?:(?<=on )|(?<=day )|(?<=day, )|(?<=until )|(?<=starting ))the {ORDINAL}")
        + f"(?: and (?:the )?{ORDINAL})?(?! (?:(?:to )?last|floor|try|day|time|{_ANY_DAY}))",
        _of_month,
    ),
    (en(f"the {ORDINAL}(?= of (?:the|this|next|every|each) month)"), _of_month),
    (f"(?:{_ZH_STEP}月?)?(?:月?(?<=月)[底末]的?(?:最后一天)?|月?(?<=月)的?最后一天)", _month_end),
    (en("(?:the )?last day(?= of)(?: of the month)?|(?:the )?end of the month"), _month_end),
    (f"(?P<nth>第[一二三四1-4]|最后一)个{_WEEK}(?P<weekday>{_ZH_DAY})", _nth_weekday),
    (
        en(
            "(?:the )?(?P<nth>first|second|third|fourth|1st|2nd|3rd|4th|last) "
            f"(?P<weekday>{_ANY_DAY})(?: of the month|(?= of | in ))"
        ),
        _nth_weekday,
    ),
    (en(f"(?<=of ){_MONTH}"), _calendar),
    (f"[农阴旧]历的?(?P<month>[正冬腊]|{ZH})月{_LUNAR_DAY}[日号]?", _lunar_date),
    (f"(?P<month>[正冬腊]|大年|{ZH}(?=月[初廿]))月?(?<=[月年]){_LUNAR_DAY}", _lunar_date),
    (f"(?:[农阴旧]历|(?<=每月)(?=初)|(?<=历每月)){_LUNAR_DAY}(?!月)[日号]?", _lunar_date),
    *(_festival(words, *day, lunar=False) for words, day in _FESTIVALS.items()),
    *(_festival(words, *day, lunar=True) for words, day in _LUNAR_FESTIVALS.items()),
]
