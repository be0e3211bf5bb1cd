"""`kin reminders`: list, add or cancel them."""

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
    parser.add_action("list", "add", "cancel")
    parser.add_argument("words", metavar="TEXT|ID", nargs="*", help="what to add, or an id")
    parser.add_argument(
        "--at",
        metavar="TIME",
        help="with add: such as 18:00 or 2026-03-09T09:00, in the home's zone unless it names one",
    )
    parser.add_argument(
        "--repeat", choices=("daily", "weekdays", "weekly", "monthly"), help="counted from --at"
    )
    parser.add_argument("--history", action="store_true", help="also those done or cancelled")


def run(options: Namespace) -> None:
    words = " ".join(options.words)
    if options.action == "list" and not words:
        show(options, "reminder.list", _render_list, history=options.history)
    elif options.action == "cancel" and words:
        show(options, "reminder.cancel", _render, id=words)
    elif options.action == "add" and words and options.at:
        at = times.moment(options.at, times.home_now(options)).isoformat()
        name = f"reminder-{uuid4().hex[:8]}"
        show(options, "reminder.set", _render, id=name, text=words, at=at, repeat=options.repeat)
    else:
        raise Invalid("use `kin reminders add TEXT --at TIME`, or `kin reminders cancel ID`")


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
