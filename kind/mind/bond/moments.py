"""Shared moments. Their text is rendered on read, in the home's current zone and language."""

from enum import StrEnum

from config.language import Phrase
from config.settings import Settings
from kind.mind.bond.titles import TITLES
from kind.records import Record, Time

SHOWN = 8
_TITLE_CHARS = 80


class MomentKind(StrEnum):
    TASK_DONE = "task_done"
    TASK_FAILED = "task_failed"
    SESSION = "session"
    RETURN = "return"
    LEVEL = "level"
    TITLE = "title"
    IMPORTED = "imported"  # a line of a state.json, shown as it came


class Moment(Record):
    id: int = 0
    at: Time
    kind: MomentKind
    number: int | None = None
    title_id: str | None = None
    task_id: str | None = None
    source_id: str | None = None


_TEXTS = {
    MomentKind.TASK_DONE: Phrase("完成任务（第 {number} 个）", "Task #{number} done"),
    MomentKind.TASK_FAILED: Phrase("任务失败（第 {number} 次）", "Task failed (#{number})"),
    MomentKind.SESSION: Phrase("新会话（第 {number} 个）", "New session (#{number})"),
    MomentKind.RETURN: Phrase("回来了", "Back again"),
    MomentKind.LEVEL: Phrase("升到 Lv.{number}", "Reached level {number}"),
    MomentKind.TITLE: Phrase("获得称号", "New title"),
}
_NAMED = Phrase("{what}：{name}", "{what}: {name}")


def line(moment: Moment, words: str, settings: Settings) -> str:
    """Renders a moment. `words` is its task's title or imported line, empty if forgotten."""
    if moment.kind is MomentKind.IMPORTED:
        return words
    language, title = settings.language, TITLES.get(moment.title_id or "")
    what = _TEXTS[moment.kind].say(language, number=moment.number)
    if name := title.label.say(language) if title else " ".join(words.split()):
        short = name if len(name) <= _TITLE_CHARS else f"{name[: _TITLE_CHARS - 1]}…"
        what = _NAMED.say(language, what=what, name=short)
    return f"[{moment.at.astimezone(settings.timezone):%H:%M}] {what}"
