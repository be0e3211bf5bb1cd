"""Tells the owner what an import found, saved and skipped."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from config.language import Language, Phrase
from kind.importers.items import Skipped
from kind.importers.survey import Survey, listed
from kind.importers.upload import Tally
from kind.importers.wording import left_out_name, place_name

_NAMED_PER_CAUSE = 10

EXPORT_FOUND = Phrase(
    "这是 Kin 自己导出的文件。还没聊过的 Kin 会整个换成它；聊过的只接收其中的消息和羁绊。",
    "This is Kin's own export. A home with no messages is replaced by all of it; "
    "any other takes only its messages and its bond.",
)
BOND_FOUND = Phrase(
    "{format}，{xp:,} 点经验，{moments:,} 个时刻。还没有保存任何内容。",
    "{format}, {xp:,} XP, {moments:,} moments. Nothing was saved.",
)
_FOUND = Phrase(
    "{format}，共 {records:,} 条记录。还没有保存任何内容。",
    "{format}, {records:,} records. Nothing was saved.",
)
_BESIDE = Phrase("除了你，还有：{names}。", "Beside you: {names}.")
_ADDED = Phrase(
    "新增 {added:,} 条，已有 {duplicates:,} 条，跳过 {skipped:,} 条。",
    "Added {added:,}, already there {duplicates:,}, skipped {skipped:,}.",
)
_RELAYED = Phrase(
    "已有的消息里，{relayed:,} 条是当初通过 Kin 聊的；其中你让它忘掉的不会回来。",
    "Of those already there, {relayed:,} went through Kin at the time. "
    "Any that it forgot stay forgotten.",
)
_LEFT_OUT = Phrase("按规则不导入：{what}。", "Left out by design: {what}.")
_ZONELESS = Phrase(
    "有 {count:,} 条的时间没写时区，按 {zone} 处理。",
    "Times with no zone, read as {zone}: {count:,}.",
)
_OTHERS = Phrase(
    "这些人的话记在各自名下，不会当成你说的：{names}。",
    "Kept under their own names, never as your words: {names}.",
)
_WHOLE = Phrase(
    "已完整导入：{added:,} 条消息，以及由它们而来的一切。",
    "Imported the whole export: {added:,} messages, and all that rests on them.",
)
_SPARE = Phrase(
    "你在这里写的人设保持不变。导出文件里的那份在 {path}。",
    "The persona that you wrote here stays. The export's is in {path}.",
)
_MERGED = Phrase(
    "新增 {added:,} 条，已有 {duplicates:,} 条。", "Added {added:,}, already there {duplicates:,}."
)
_LIVED = Phrase(
    "这里已经聊过了，所以只导入了消息、附件，以及羁绊的计数和称号。全新的 Kin 才会完整导入。",
    "This home has lived, so only the messages, their attachments and the bond's counts "
    "and titles were taken. An empty home takes it all.",
)
_BOND_ROSE = Phrase(
    "羁绊现在是 Lv.{level}，{xp:,} 点经验。新增了 {moments:,} 个时刻。",
    "The bond is at level {level}, with {xp:,} XP. Moments added: {moments:,}.",
)
_BOND_STAYS = Phrase(
    "这个文件没有带来新东西。羁绊仍是 Lv.{level}，{xp:,} 点经验。",
    "The file adds nothing. The bond stays at level {level}, with {xp:,} XP.",
)
_DROPPED = Phrase(
    "这些称号不认识，或者等级还不够，没有导入：{titles}。",
    "Titles left out, as unknown or above this level: {titles}.",
)
_SKIPPED = Phrase("{place}：{cause}", "{place}: {cause}")
_MORE = Phrase("到{place}为止，还有 {more:,} 条：{cause}", "{more:,} more up to {place}: {cause}")


def of_survey(format_name: str, found: Survey, language: Language) -> Iterator[str]:
    yield _FOUND.say(language, format=format_name, records=found.records)
    if found.others:
        yield _BESIDE.say(language, names=listed(found.others, language))


def of_tally(tally: Tally, found: Survey, zone: ZoneInfo, language: Language) -> Iterator[str]:
    yield _ADDED.say(language, **vars(tally))
    if tally.relayed:
        yield _RELAYED.say(language, relayed=tally.relayed)
    if tally.left_out:
        causes = Counter({left_out_name(each, language): n for each, n in tally.left_out.items()})
        yield _LEFT_OUT.say(language, what=listed(causes, language))
    if tally.zoneless:
        yield _ZONELESS.say(language, zone=zone, count=tally.zoneless)
    if len(found.others) > 1:
        yield _OTHERS.say(language, names=listed(found.others, language))


def of_export(result: dict[str, Any], spare_persona: Path, language: Language) -> Iterator[str]:
    if not result["whole"]:
        yield from (_MERGED.say(language, **result), _LIVED.say(language))
        return
    yield _WHOLE.say(language, **result)
    if spare_persona.exists():
        yield _SPARE.say(language, path=spare_persona)


def of_bond(result: dict[str, Any], language: Language) -> Iterator[str]:
    standing = {key: result["bond"][key] for key in ("level", "xp")}
    phrase = _BOND_ROSE if result["changed"] else _BOND_STAYS
    yield phrase.say(language, moments=result["moments_added"], **standing)
    if result["dropped_titles"]:
        yield _DROPPED.say(language, titles=", ".join(result["dropped_titles"]))


class SkipReporter:
    """Reports skipped records, up to a limit for each cause."""

    def __init__(self, warn: Callable[[str], None], language: Language) -> None:
        self._warn, self._language = warn, language
        self._counts: Counter[str] = Counter()
        self._last: dict[str, dict[str, str]] = {}

    def report(self, skipped: Skipped) -> None:
        place, cause = place_name(skipped.place, self._language), skipped.say(self._language)
        kind = skipped.cause.partition(" (column ")[0]
        self._counts[kind] += 1
        self._last[kind] = {"place": place, "cause": cause}
        if self._counts[kind] <= _NAMED_PER_CAUSE:
            self._warn(_SKIPPED.say(self._language, place=place, cause=cause))

    def summarise(self) -> None:
        for kind, count in self._counts.items():
            if (more := count - _NAMED_PER_CAUSE) > 0:
                self._warn(_MORE.say(self._language, more=more, **self._last[kind]))
