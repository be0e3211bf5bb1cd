"""`kin tasks`: the owner's work, and the lock that it holds."""

from argparse import Namespace
from collections.abc import Iterator
from uuid import uuid4

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import UNDER_REVIEW, Json, Localizer, one_line, show, table
from kind.client import Invalid

_NONE = Phrase("没有任务。", "No tasks.")
_HELD = Phrase("有任务在进行，Kin 不会主动闲聊。", "Work is under way, so Kin starts no idle chat.")
_FREE = Phrase("没有任务占着工作锁。", "No task holds the work lock.")
_LOCKED = Phrase("进行中", "holds the lock")
_STATES = {
    "proposed": Phrase("待确认", "proposed"),
    "open": Phrase("未结束", "open"),
    "completed": Phrase("已完成", "completed"),
    "failed": Phrase("失败", "failed"),
    "dismissed": Phrase("作罢", "dismissed"),
}


def configure(parser: Parser) -> None:
    parser.add_action("list", "show", "open", "close")
    parser.add_argument(
        "words",
        metavar="ID|TITLE",
        nargs="*",
        help=Phrase(
            "新任务的标题（open），或者任务的编号（show、close）", "a title to open, or an id"
        ),
    )
    parser.add_argument(
        "--kind",
        metavar="WORD",
        help=Phrase("配合 open：任务的类别", "with open: the sort of work"),
    )
    parser.add_argument(
        "--failed",
        action="store_true",
        help=Phrase("配合 close：任务没有完成", "with close: it was not completed"),
    )
    parser.add_limit(50, Phrase("个最近的任务或步骤", "of the latest tasks or steps"))


def run(options: Namespace) -> None:
    words = " ".join(options.words)
    if bool(words) == (options.action == "list"):
        raise Invalid(
            "use `kin tasks`, `kin tasks open TITLE`, or `kin tasks show|close ID`",
            zh="请用 `kin tasks`、`kin tasks open 标题` 或 `kin tasks show|close 编号`",
        )
    match options.action:
        case "list":
            show(options, "task.list", _render_list, limit=options.limit)
        case "show":
            show(options, "task.read", _render, id=words, limit=options.limit)
        case "open":
            name = f"task-{uuid4().hex[:8]}"
            show(options, "task.open", _render, id=name, title=words, kind=options.kind)
        case "close":
            outcome = "failed" if options.failed else "completed"
            show(options, "task.close", _render, id=words, outcome=outcome)


def _render_list(result: Json, loc: Localizer) -> list[str]:
    lines = list(table(_row(task, loc) for task in result["tasks"]))
    return [*lines, loc(_HELD if result["lock_held"] else _FREE)] if lines else [loc(_NONE)]


def _render(task: Json, loc: Localizer) -> Iterator[str]:
    yield from table([_row(task, loc)])
    yield f"  {one_line(task['reason'])}"
    yield from table(
        (
            "",
            loc.time(step["at"]),
            f"v{step['version']}",
            loc.term(terms.TASK_STEPS, step["kind"]),
            loc.term(terms.TASK_STEPS, step["status"] or ""),
            loc.term(terms.TASK_STEPS, step["name"]),
            one_line(step["text"], 80),
        )
        for step in task.get("steps", [])
    )


def _row(task: Json, loc: Localizer) -> tuple[str, ...]:
    state = _LOCKED if task["locked"] and task["state"] == "open" else _STATES[task["state"]]
    said = loc(UNDER_REVIEW if task["needs_review"] else state)
    return task["id"], loc.time(task["opened_at"]), said, one_line(task["title"], 80)
