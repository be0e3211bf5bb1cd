"""`kin reminders`: list, add, move, snooze or cancel them."""

from argparse import Namespace
from uuid import uuid4

from config.language import Phrase
from kind.cli import times
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show, table
from kind.client import Invalid

_NONE = Phrase("没有提醒。", "No reminders.")
_STATES = {
    "set": Phrase("", ""),
    "done": Phrase("已提醒", "done"),
    "cancelled": Phrase("已取消", "cancelled"),
}
_DISPUTED = Phrase("待核实，不会提醒", "under review; will not fire")


def configure(parser: Parser) -> None:
    parser.add_action("list", "add", "move", "snooze", "cancel")
    parser.add_argument(
        "words",
        metavar="TEXT|ID",
        nargs="*",
        help=Phrase("要添加（add）的提醒内容，或者已有提醒的编号", "what to add, or an id"),
    )
    parser.add_argument(
        "--at",
        metavar="TIME",
        help=Phrase(
            "时间，如 18:00 或 2026-03-09T09:00；不写时区就按 Kin 的时区",
            "such as 18:00 or 2026-03-09T09:00, in the home's zone unless it names one",
        ),
    )
    parser.add_argument(
        "--repeat",
        choices=("daily", "weekdays", "weekly", "monthly"),
        help=Phrase("从 --at 起重复：每天、周一到周五、每周或每月", "counted from --at"),
    )
    parser.add_argument(
        "--rrule",
        metavar="RULE",
        help=Phrase(
            "RFC 5545 重复规则，如 'FREQ=WEEKLY;BYDAY=MO,WE,FR'",
            "an RFC 5545 rule, such as 'FREQ=WEEKLY;BYDAY=MO,WE,FR'",
        ),
    )
    parser.add_argument(
        "--calendar",
        choices=("gregorian", "lunar", "workdays"),
        default="gregorian",
        help=Phrase(
            "重复时按公历、按农历，或者只在中国大陆的工作日",
            "for the repeat: lunar dates, or only mainland China's working days",
        ),
    )
    parser.add_argument(
        "--routine",
        action="store_true",
        help=Phrase("每次由 Kin 重新措辞", "Kin words it afresh each time"),
    )
    parser.add_argument(
        "--once",
        action="store_true",
        help=Phrase("配合 move（改期）：只改下一次", "with move: only the next time"),
    )
    parser.add_argument(
        "--for",
        dest="span",
        metavar="DURATION",
        default="10m",
        help=Phrase("配合 snooze（推迟）：推迟多久，如 1h", "with snooze: such as 1h"),
    )
    parser.add_argument(
        "--history",
        action="store_true",
        help=Phrase("连已提醒和已取消的也列出", "also those done or cancelled"),
    )


def run(options: Namespace) -> None:
    words = " ".join(options.words)
    if options.action == "list" and not words:
        show(options, "reminder.list", _render_list, history=options.history)
    elif options.action == "cancel" and words:
        show(options, "reminder.cancel", _render, id=words)
    elif options.action == "snooze":
        minutes = times.duration(options.span).total_seconds() / 60
        show(options, "reminder.snooze", _render, id=words or None, minutes=minutes)
    elif options.action == "move" and words and options.at:
        show(options, "reminder.move", _render, id=words, at=_at(options), next_only=options.once)
    elif options.action == "add" and words and options.at:
        name = f"reminder-{uuid4().hex[:8]}"
        how = {key: getattr(options, key) for key in ("repeat", "rrule", "calendar", "routine")}
        show(options, "reminder.set", _render, id=name, text=words, at=_at(options), **how)
    else:
        raise Invalid(
            "use `kin reminders add TEXT --at TIME`, `kin reminders move ID --at TIME`, "
            "or `kin reminders cancel ID`",
            zh="请用 `kin reminders add 内容 --at 时间`、"
            "`kin reminders move 编号 --at 时间` 或 `kin reminders cancel 编号`",
        )


def _at(options: Namespace) -> str:
    return times.moment(options.at, times.home_now(options)).isoformat()


def _render(reminder: Json, loc: Localizer) -> list[str]:
    return _render_list({"reminders": [reminder]}, loc)


def _render_list(result: Json, loc: Localizer) -> list[str]:
    rows = [
        (
            each["id"],
            each["timing"],
            loc(_DISPUTED if each["needs_review"] else _STATES[each["state"]]),
            one_line(each["text"], 80),
        )
        for each in result["reminders"]
    ]
    warnings = dict.fromkeys(each["warning"] for each in result["reminders"] if each["warning"])
    return [*table(rows), *warnings] or [loc(_NONE)]
