"""`kin explorations`: what Kin has looked into or made, and what it found."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind import job_names
from kind.cli.parser import Parser
from kind.cli.terminal import COMMA, Json, Localizer, confirm, one_line, say, show, table
from kind.client import Client, Invalid

_NONE = Phrase(
    "还没有探索过。`kin why` 会说明在等什么。", "Nothing explored yet. `kin why` says what waits."
)
_STATES = {
    "running": Phrase("进行中", "running"),
    "finished": Phrase("已完成", "finished"),
    "partial": Phrase("中途停下", "partial"),
    "failed": Phrase("失败", "failed"),
    "crashed": Phrase("意外中断", "crashed"),
}
_DECISIONS = {
    "share": Phrase("想告诉你", "to share"),
    "defer": Phrase("以后再说", "deferred"),
    "keep": Phrase("自己留着", "kept"),
}
_TOLD = Phrase("说过 {told}/{count}", "{told}/{count} told")
_SAID = Phrase("（说过了）", " (told)")
_UNVERIFIED = Phrase("（未核实）", " (unverified)")
_UNRESOLVED = {
    "open_questions": Phrase("还想知道：", "Still open: "),
    "unknown": Phrase("没能查到：", "Could not be reached: "),
}
_PLAN_LOST = Phrase(
    "停下就等于放弃整个计划「{title}」。", "Stopping gives up the whole plan “{title}”."
)
_STEPS_LOST = Phrase(
    "停下会放弃计划「{title}」的第 {steps} 步，其余的照常。",
    "Stopping gives up these steps of the plan “{title}”: {steps}. The rest go on.",
)
_INSTEAD = Phrase(
    "想推迟一天，什么都不放弃：kin explorations postpone {id}",
    "To put it off for a day, and give up nothing: kin explorations postpone {id}",
)
_SURE = Phrase("还是要停下吗？", "Stop it anyway?")
_MAX_CHARS = 2_000


def configure(parser: Parser) -> None:
    parser.add_action("list", "show", "stop", "postpone")
    parser.add_argument(
        "id",
        metavar="ID",
        nargs="?",
        help=Phrase(
            "配合 show（查看）、stop（停下）或 postpone（推迟一天）：探索的编号",
            "with show, stop or postpone (for a day): the run",
        ),
    )
    parser.add_limit(20, Phrase("次最近的探索", "of the latest runs"))


def run(options: Namespace) -> None:
    if bool(options.id) == (options.action == "list"):
        raise Invalid(
            "use `kin explorations`, or `kin explorations show|stop|postpone ID`",
            zh="请用 `kin explorations`，或 `kin explorations show|stop|postpone 编号`",
        )
    if options.action == "list":
        show(options, "exploration.list", _render_list, limit=options.limit)
    elif options.action == "show":
        show(options, "exploration.read", _render, id=options.id)
    elif options.action == "postpone":
        show(options, "exploration.postpone", _render, id=options.id)
    elif options.json or not sys.stdin.isatty() or _agrees_to_stop(options):
        show(options, "exploration.stop", _render_stopped, id=options.id)


def _agrees_to_stop(options: Namespace) -> bool:
    """Asks first, if part of a plan would go with the run."""
    with Client(options.home) as kin:
        stake = kin.call("exploration.read", id=options.id).get("stake")
        loc = Localizer(kin.call("status"))
    if not stake:
        return True
    say(_loss(stake, loc), loc(_INSTEAD, id=options.id))
    return confirm(loc(_SURE))


def _render_stopped(exploration: Json, loc: Localizer) -> Iterator[str]:
    yield from _render(exploration, loc)
    if stake := exploration.get("stake"):
        yield _loss(stake, loc)


def _loss(stake: Json, loc: Localizer) -> str:
    steps = loc(COMMA).join(map(str, [stake["step"], *stake["later_steps"]]))
    phrase = _PLAN_LOST if stake["ends_plan"] else _STEPS_LOST
    return loc(phrase, title=one_line(stake["title"]), steps=steps)


def _render_list(result: Json, loc: Localizer) -> list[str]:
    return list(table(_row(each, loc) for each in result["explorations"])) or [loc(_NONE)]


def _render(exploration: Json, loc: Localizer) -> Iterator[str]:
    yield from table([_row(exploration, loc)])
    yield f"  {one_line(exploration['reason'], _MAX_CHARS)}"
    executor = job_names.executor(exploration["executor"], loc.language)
    yield f"  {executor} · {exploration['workdir']}"
    for finding in exploration["findings"]:
        yield f"- {one_line(finding['text'], _MAX_CHARS)}{loc(_SAID) if finding['shared'] else ''}"
        for source in finding["sources"]:
            mark = loc(_UNVERIFIED) if source in finding["unverified"] else ""
            yield f"    {one_line(source, _MAX_CHARS)}{mark}"
    for key, label in _UNRESOLVED.items():
        yield from (loc(label) + one_line(each, _MAX_CHARS) for each in exploration[key])


def _row(exploration: Json, loc: Localizer) -> tuple[str, ...]:
    told = [each["shared"] for each in exploration["findings"] if exploration["kind"] == "explore"]
    return (
        exploration["id"],
        loc.time(exploration["started_at"]),
        loc(_STATES[exploration["state"]]),
        loc(_TOLD, told=sum(told), count=len(told)) if told else "",
        loc(_DECISIONS[exploration["decision"]]) if exploration["decision"] else "",
        one_line(exploration["question"], 80),
    )
