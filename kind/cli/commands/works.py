"""`kin works`: what has been made, and where a file came from."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from config.language import Phrase
from kind import work_files
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show, table
from kind.client import Invalid

_NONE = Phrase("还没有作品。", "No works yet.")
_UNKNOWN = Phrase("这个文件不是 Kin 知道的作品。", "This file is no work that Kin knows.")
_RELATED = Phrase(
    "没有内容完全相同的作品，但下面这些和它有相同的文件：",
    "No work has just this content, but these have a file in common with it:",
)
_INCOMPLETE = Phrase("没做完", "incomplete")
_STATES = {
    "not_sent": Phrase("没发过", "not sent"),
    "sending": Phrase("正在发", "on its way"),
    "accepted": Phrase("已送达", "delivered"),
    "unconfirmed": Phrase("可能已送达", "possibly sent"),
    "mentioned": Phrase("只说了位置", "told where it is"),
    "failed": Phrase("没送到", "not delivered"),
}
_FIELDS = {
    "title": Phrase("内容", "what"),
    "reason": Phrase("评定", "review"),
    "path": Phrase("位置", "kept at"),
    "plan_id": Phrase("计划", "plan"),
    "task_id": Phrase("任务", "task"),
    "exploration_id": Phrase("制作", "making"),
}


def configure(parser: Parser) -> None:
    parser.add_action("list", "show", "trace", "send")
    parser.add_argument(
        "subject",
        metavar="ID|FILE",
        nargs="?",
        help=Phrase(
            "要查来历（trace）的文件，或者作品的编号（show、send）", "a file to trace, or an id"
        ),
    )
    parser.add_limit(50, Phrase("件最近的作品", "of the latest works"))


def run(options: Namespace) -> None:
    if bool(options.subject) == (options.action == "list"):
        raise Invalid(
            "use `kin works`, `kin works trace FILE`, or `kin works show|send ID`",
            zh="请用 `kin works`、`kin works trace 文件` 或 `kin works show|send 编号`",
        )
    match options.action:
        case "list":
            show(options, "work.list", _render_list, limit=options.limit)
        case "show":
            show(options, "work.read", _render, work_id=options.subject)
        case "send":
            show(options, "work.send", _render, id=uuid4().hex, work_id=options.subject)
        case "trace":  # hashed here, since the daemon may not be allowed to read it
            known_by = work_files.fingerprint(work_files.read(Path(options.subject)))
            show(options, "work.trace", _render_trace, **vars(known_by))


def _render_list(result: Json, loc: Localizer) -> list[str]:
    return list(table(_row(work, loc) for work in result["works"])) or [loc(_NONE)]


def _render_trace(result: Json, loc: Localizer) -> Iterator[str]:
    if not result["works"]:
        yield loc(_RELATED if result["related"] else _UNKNOWN)
    for work in result["works"] or result["related"]:
        yield from _render(work, loc)


def _render(work: Json, loc: Localizer) -> Iterator[str]:
    yield from table([_row(work, loc)])
    facts = [("", loc(label), one_line(work[key])) for key, label in _FIELDS.items() if work[key]]
    others = [
        ("", f"v{each['version']}", f"{each['id']}  {loc.time(each['made_at'])}")
        for each in work["versions"]
        if each["id"] != work["id"]
    ]
    sent = [
        (
            "",
            loc(_STATES[each["state"]]),
            f"{loc.channel(each['channel'])}  {loc.time(each['at'])}",
        )
        for each in work["deliveries"]
    ]
    yield from table([*facts, *others, *sent])


def _row(work: Json, loc: Localizer) -> tuple[str, ...]:
    state = loc(_STATES[work["delivery"]] if work["complete"] else _INCOMPLETE)
    return work["id"], loc.time(work["made_at"]), state, f"v{work['version']}", work["name"]
