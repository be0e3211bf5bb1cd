"""Words that make a time repeat. The days it repeats on are terms of their own."""

from datetime import timedelta

from kind.mind.times.lengths import LENGTH, length
from kind.mind.times.numbers import EN, ZH, number
from kind.mind.times.terms import Count, Every, Form, Match, Today, always, en

_UNIT = "(?P<unit>minute|hour|day|week|fortnight|month|year|分钟|小时|天|日|周|星期|礼拜|月|年)"
_ADVERBS = {
    "hourly": Every("HOURLY"),
    "daily|everyday|nightly": Every("DAILY"),
    "weekly": Every("WEEKLY"),
    "fortnightly": Every("WEEKLY", 2),
    "monthly": Every("MONTHLY"),
    "yearly|annually": Every("YEARLY"),
}


def _every(match: Match, today: Today) -> Every:
    said = match.groupdict()
    one = f"1个{said.get('unit')}".replace("日", "天")
    step = length(said.get("length") or one).times(2 if said.get("other") else 1)
    minutes, seconds = divmod(step.roughly, timedelta(minutes=1))
    if step.vague or seconds or not minutes or (step.months and (step.days or step.time)):
        raise ValueError("no such repeat")
    if said.get("gap") and step.time and not match[0].startswith("每"):
        raise ValueError("隔半小时 may be only once")
    if said.get("gap") and step.days and not step.time:
        # 每隔一天 skips a day, and 每隔三天 is every third. 每隔两天 is used in both ways.
        if step.days == 2:
            raise ValueError("it could be either")
        step = step.times(2 if step.days in (1, 7) else 1)
    if step.time:
        return Every("MINUTELY", minutes) if minutes % 60 else Every("HOURLY", minutes // 60)
    if step.months:
        years, months = divmod(step.months, 12)
        return Every("MONTHLY", step.months) if months else Every("YEARLY", years)
    return Every("DAILY", step.days) if step.days % 7 else Every("WEEKLY", step.days // 7)


def _count(match: Match, today: Today) -> Count:
    if not (times := number(match["count"])):
        raise ValueError("never")
    return Count(times)


_WEEKDAY = "(?:周|星期|礼拜)[一二三四五六日天末1-7](?![次点:])"
FORMS: list[Form] = [
    (f"(?:每?(?P<gap>隔)|每过?)(?P<length>{LENGTH})(?<!周(?=[一二三四五六日][^次点]))", _every),
    (f"每个?(?!{_WEEKDAY}){_UNIT}", _every),
    (f"每[个逢]?(?={_WEEKDAY}|工作日)", always(Every(None))),
    (f"每?隔(?={_WEEKDAY})", always(Every(None, 2))),
    ("[农阴]历每月(?=初|十五)", always(Every("MONTHLY"))),
    ("每?隔周", always(Every("WEEKLY", 2))),
    ("天天|每(?=[晚早])", always(Every("DAILY"))),
    (en(f"every (?P<length>{LENGTH})"), _every),
    (en(f"(?:every|each|once an?) (?P<other>other |second )?{_UNIT}"), _every),
    (en("(?:every|each)(?= (?:morning|afternoon|evening|night))"), always(Every("DAILY"))),
    (en("every other"), always(Every(None, 2))),
    (en("every|each(?= [a-z]+day| weekend)"), always(Every(None))),
    # "My daily pills" sets no repeat.
    *(
        (en(f"(?<!the )(?<!my )(?<!our )(?<!\\ba )(?:{words})"), always(every))
        for words, every in _ADVERBS.items()
    ),
    (f"(?:一共|总共|共|重复)(?:提醒)?(?P<count>{ZH})次", _count),
    (en(f"(?P<count>{EN}) times(?! an? | per | daily)(?: in (?:all|total))?"), _count),
]
