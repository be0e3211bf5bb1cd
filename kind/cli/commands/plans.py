"""`kin plans`: what Kin means to do over the coming days."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import UNDER_REVIEW, Json, Localizer, one_line, show, table
from kind.client import Invalid

_NONE = Phrase("没有计划。", "No plans.")
_WORDS = {
    "active": Phrase("进行中", "active"),
    "completed": Phrase("已完成", "completed"),
    "abandoned": Phrase("已放弃", "abandoned"),
    "pending": Phrase("未开始", "pending"),
    "running": Phrase("进行中", "running"),
    "done": Phrase("已完成", "done"),
    "explore": Phrase("探索", "explore"),
    "create": Phrase("创作", "create"),
    "contact": Phrase("告诉你", "tell you"),
    "owner": Phrase("请你做", "ask you"),
}
_AFTER = Phrase("在第 {steps} 步之后", "after step {steps}")
_TIMES = {
    "opens_at": Phrase("{at} 起", "from {at}"),
    "closes_at": Phrase("{at} 止", "until {at}"),
    "review_at": Phrase("{at} 再看", "next review {at}"),
}
_DONE_WHEN = Phrase("完成条件：{completion}", "done when: {completion}")


def configure(parser: Parser) -> None:
    parser.add_action("list", "show", "abandon")
    parser.add_argument(
        "id",
        metavar="ID",
        nargs="?",
        help=Phrase(
            "配合 show（查看）或 abandon（放弃）：计划或其中一步的编号",
            "a plan, or one of its steps",
        ),
    )
    parser.add_argument(
        "--history",
        action="store_true",
        help=Phrase("连已结束的计划也列出", "also list plans that have ended"),
    )


def run(options: Namespace) -> None:
    if bool(options.id) == (options.action == "list"):
        raise Invalid(
            "use `kin plans`, or `kin plans show|abandon ID`",
            zh="请用 `kin plans`，或 `kin plans show|abandon 编号`",
        )
    match options.action:
        case "list":
            show(options, "plan.list", _render_list, history=options.history)
        case "show":
            show(options, "plan.read", _render_whole, id=options.id)
        case "abandon":
            show(options, "plan.abandon", _render, id=options.id)


def _render_list(result: Json, loc: Localizer) -> list[str]:
    return [line for plan in result["plans"] for line in _render(plan, loc)] or [loc(_NONE)]


def _render(plan: Json, loc: Localizer) -> Iterator[str]:
    yield _heading(plan, loc)
    yield from table(("", *_row(step, loc, 80)) for step in plan["steps"])


def _render_whole(plan: Json, loc: Localizer) -> Iterator[str]:
    yield _heading(plan, loc)
    yield f"  {one_line(plan['reason'])}"
    for step in plan["steps"]:
        yield "  " + "  ".join(_row(step, loc))
        notes = [loc(_DONE_WHEN, completion=one_line(step["completion"]))]
        if step["after"]:
            notes.append(loc(_AFTER, steps=", ".join(map(str, step["after"]))))
        if step["state"] in ("pending", "running"):
            notes += [loc(_TIMES[at], at=loc.time(step[at])) for at in _TIMES if step[at]]
        if step["reason"] != plan["reason"]:
            notes.append(one_line(step["reason"]))
        yield from (f"     {note}" for note in notes)


def _heading(plan: Json, loc: Localizer) -> str:
    return f"{plan['id']}  {_state(plan, loc)}  {one_line(plan['title'])}"


def _row(step: Json, loc: Localizer, limit: int | None = None) -> tuple[str, ...]:
    kind, content = loc(_WORDS[step["kind"]]), one_line(step["content"], limit)
    return f"{step['number']}.", step["id"], _state(step, loc), kind, content


def _state(entry: Json, loc: Localizer) -> str:
    return loc(UNDER_REVIEW if entry["needs_review"] else _WORDS[entry["state"]])
