"""Habits and contact preferences: what the owner may change by saying so.

Each change is an entry of its own, and the latest valid one is in force. Values are text, as
a person or a model would write them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from config.language import Phrase
from config.settings import Settings
from config.values import QuietHours
from kind.errors import Invalid
from kind.mind.sources import Role, Source
from kind.mind.text.words import fold
from kind.records import Entry, Time

ON, OFF, NONE, PAUSED = "on", "off", "none", "paused"
_UNTIL = "paused until "


class HabitName(StrEnum):
    CONTACT = "contact"
    QUIET_HOURS = "quiet_hours"
    DAILY_LIMIT = "daily_limit"
    WHILE_UNANSWERED = "while_unanswered"
    SILENCE = "silence"
    MERGE_BURSTS = "merge_bursts"
    VOICE_REPLIES = "voice_replies"
    EXPLORE_TOPICS = "explore_topics"
    EXPLORE_PER_WEEK = "explore_per_week"
    WEB_SEARCH = "web_search"


class Habit(Entry):
    name: HabitName
    value: str
    in_file: str | None = None  # kin.toml's value when this habit overrode it
    at: Time
    undone: bool = False


class Silence(Entry):
    """A message that Kin chose to leave unanswered."""

    at: Time


# The gate reads the habits in force several times a tick, and a validator is slow to build.
@cache
def _switch(text: str) -> bool:
    return TypeAdapter(bool).validate_python(text)


def _count(text: str) -> int | None:
    if text.casefold() == NONE:
        return None
    if not 0 <= (count := int(text)) <= 1000:
        raise ValueError(text)
    return count


@cache
def _hours(text: str) -> object:
    return TypeAdapter(QuietHours).validate_python("" if text.casefold() == NONE else text)


def _contact(text: str) -> str:
    until = paused_until(text)
    if not until and text not in (ON, PAUSED):
        raise ValueError(text)
    return pausing(until) if until else text


class _Rule(NamedTuple):
    table: str | None  # of kin.toml, where that has a key of the same name
    read: Callable[[str], Any]
    form: Phrase
    # A regex that the quote must match, so that unrelated words cannot justify a change.
    subject: str


_WRITING = (
    "消息|訊息|信息|[找理烦吵]我|联系|聯繫|打扰|打擾|主动|主動|[发發]"
    "|messag|text|writ|contact|ping|bother|disturb|reach out|alone"
)
_EXPLORING = r"探索|研究|钻研|查|搜|了解|看看|关注|explor|research|look (?:in)?to|look up|read|dig"
_ON_OR_OFF = Phrase(" on 或 off", '"on" or "off"')
_NUMBER_OR_NONE = Phrase("数字或 none", 'a number or "none"')
_RULES = {
    HabitName.CONTACT: _Rule(
        None,
        _contact,
        Phrase(
            f' on、paused 或 "{_UNTIL}2026-03-09T09:00+08:00"',
            f'"on", "paused" or "{_UNTIL}2026-03-09T09:00+08:00"',
        ),
        f"{_WRITING}|暂停|恢复|pause|resume|hear from",
    ),
    HabitName.QUIET_HOURS: _Rule(
        "contact",
        _hours,
        Phrase("一段时间（如 22:30-07:00）或 none", '"22:30-07:00" or "none"'),
        f"{_WRITING}|安静|勿扰|睡|quiet|sleep|wake",
    ),
    HabitName.DAILY_LIMIT: _Rule(
        "contact", _count, _NUMBER_OR_NONE, "[每一]天|每日|上限|限制|a day|per day|daily|limit"
    ),
    HabitName.WHILE_UNANSWERED: _Rule(
        "contact",
        _switch,
        _ON_OR_OFF,
        "[没沒不未]有?回|回[复覆了你]|repl|answer|respon|double",
    ),
    HabitName.SILENCE: _Rule(
        "conversation", _switch, _ON_OR_OFF, "回|沉默|不说话|silen|repl|answer|respon|quiet"
    ),
    HabitName.MERGE_BURSTS: _Rule(
        "conversation",
        _switch,
        _ON_OR_OFF,
        "一起|一次|合并|[连連]|[说发]完|[每一逐]条|分开|together|at once|merg|burst|in a row|each"
        "|one by one|separate|finish|one repl",
    ),
    HabitName.VOICE_REPLIES: _Rule(
        "conversation",
        _switch,
        _ON_OR_OFF,
        "[语語声聲]音|文字|打字|[听聽]|[说說][话話]|出[声聲]|[念读讀]"
        r"|voice|audio|aloud|out loud|speak|talk|listen|\b(?:hear|text|typ|writ)",
    ),
    HabitName.EXPLORE_TOPICS: _Rule(
        None,
        str,
        Phrase("一句话，说明想探索或避开什么", "what to explore or avoid, in words"),
        _EXPLORING,
    ),
    HabitName.EXPLORE_PER_WEEK: _Rule(None, _count, _NUMBER_OR_NONE, _EXPLORING),
    HabitName.WEB_SEARCH: _Rule(
        "reach",
        _switch,
        _ON_OR_OFF,
        r"[上联聯连連][网網]|[网網][上页頁络絡]|搜[索尋]|\b(?:search|web|online|internet|googl)",
    ),
}
# What Kin must have told the owner, for a bare yes to allow searching.
_SEARCH_DISCLOSURE = "搜[索尋](?:引擎|服[务務])|search (?:engine|service)"
_YES = (
    "(?:(?:嗯|好|行|可以|同意|允[许許]|[没沒][问問][题題]|[当當]然|[去查]吧)[的啊呀吧哒啦哦呗]?)+"
    "|y|yes|yeah|yep|yup|ok|okay|sure|fine|alright|all right|of course|go ahead|go for it|please do"
)
FORMS = "; ".join(f"{name}: {rule.form.en}" for name, rule in _RULES.items())


def pausing(until: datetime | None) -> str:
    return _UNTIL + until.astimezone(UTC).isoformat(timespec="minutes") if until else PAUSED


def paused_until(value: str) -> datetime | None:
    if not value.startswith(_UNTIL):
        return None
    until: datetime = TypeAdapter(Time).validate_python(value.removeprefix(_UNTIL))
    return until


def canonical_value(name: HabitName, value: str) -> str:
    """Validates a value, and returns it in canonical form."""
    try:
        return _format_value(_RULES[name].read(value))
    except ValueError:
        raise Invalid(
            f"{name} takes {_RULES[name].form.en}", zh=f"{name} 的值应当是{_RULES[name].form.zh}"
        ) from None


def quotes(quote: str, source: Source) -> bool:
    return fold(quote) in fold(source.text)


def verify_words(
    name: HabitName, value: str, quote: str, source: Source, earlier: Sequence[Source]
) -> None:
    """Checks that the owner asked for a change. `earlier` is the conversation up to `source`."""
    if source.role is not Role.OWNER or source.historical or source.replaced_by:
        raise Invalid(
            "only the owner's own words, live and uncorrected, can change a habit",
            zh="只有你亲口说的、没被更正过的话才能改变习惯",
        )
    if not quotes(quote, source):
        raise Invalid("the quote is not in the owner's message", zh="引用的话不在你的消息里")
    if name is HabitName.WEB_SEARCH and _decides_search(value, source, earlier):
        return
    if not re.search(_RULES[name].subject, fold(quote)):
        raise Invalid(
            f"the quote says nothing about {name}: ask the owner to say it in full",
            zh=f"引用的话没有提到 {name}，请把它说完整",
        )


def _decides_search(value: str, source: Source, earlier: Sequence[Source]) -> bool:
    """Whether a message that does not name the web may still turn searching on or off.

    A bare answer counts straight after Kin has said where queries go. Taking the yes back needs
    less than giving it: "别再查了" will do.
    """
    before = (each for each in reversed(earlier) if each.seq < source.seq)
    turn = takewhile(lambda each: each.role is Role.KIN and not each.historical, before)
    asked = any(re.search(_SEARCH_DISCLOSURE, fold(each.text)) for each in turn)
    words = fold(source.text)
    if value == OFF:
        return asked or bool(re.search("[查搜]|look.* up", words))
    return asked and bool(re.match(f"(?:{_YES})(?: |$)", words))


def in_file(name: HabitName, settings: Settings) -> str | None:
    table = _RULES[name].table
    return _format_value(getattr(getattr(settings, table), name)) if table else None


def latest(changes: Iterable[Habit]) -> dict[HabitName, Habit]:
    """Returns each habit's last valid change, by when it was said: messages may arrive late."""
    valid = (each for each in changes if not (each.undone or each.needs_review))
    return {each.name: each for each in sorted(valid, key=lambda each: each.at)}


def in_force(changes: Iterable[Habit], settings: Settings) -> dict[HabitName, Habit]:
    """Returns the habits that apply. A later edit of the same key in kin.toml wins."""
    found = latest(changes).items()
    return {name: each for name, each in found if each.in_file == in_file(name, settings)}


def apply_to(settings: Settings, changes: Iterable[Habit]) -> Settings:
    """Returns the settings with the owner's habits applied on top."""
    for name, habit in in_force(changes, settings).items():
        if table := (rule := _RULES[name]).table:
            update = {name.value: rule.read(habit.value)}
            section = getattr(settings, table).model_copy(update=update)
            settings = settings.model_copy(update={table: section})
    return settings


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return ON if value else OFF
    return NONE if value is None else str(value)
