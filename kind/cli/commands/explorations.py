"""`kin explorations`: what Kin has looked into or made, and what it found."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show, table
from kind.client import Invalid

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
_LEFT = {
    "open_questions": Phrase("还想知道：", "Still open: "),
    "unknown": Phrase("没能查到：", "Could not be reached: "),
}
_WHOLE = 2_000


def configure(parser: Parser) -> None:
    parser.offer_action("list", "show", "stop")
    parser.add_argument("id", metavar="ID", nargs="?", help="with show or stop: the run")
    parser.offer_limit(20, "of the latest runs")


def run(options: Namespace) -> None:
    if bool(options.id) == (options.action == "list"):
        raise Invalid("use `kin explorations`, or `kin explorations show|stop ID`")
    if options.action == "list":
        show(options, "exploration.list", _render_list, limit=options.limit)
    else:
        method = "exploration.read" if options.action == "show" else "exploration.stop"
        show(options, method, _render, id=options.id)


def _render_list(result: Json, voice: Localizer) -> list[str]:
    return list(table(_row(each, voice) for each in result["explorations"])) or [voice(_NONE)]


def _render(shown: Json, voice: Localizer) -> Iterator[str]:
    yield from table([_row(shown, voice)])
    yield f"  {one_line(shown['reason'], _WHOLE)}"
    yield f"  {shown['executor']} · {shown['workdir']}"
    for finding in shown["findings"]:
        yield f"- {one_line(finding['text'], _WHOLE)}{voice(_SAID) if finding['shared'] else ''}"
        for source in finding["sources"]:
            mark = voice(_UNVERIFIED) if source in finding["unverified"] else ""
            yield f"    {one_line(source, _WHOLE)}{mark}"
    for key, label in _LEFT.items():
        yield from (voice(label) + one_line(each, _WHOLE) for each in shown[key])


def _row(shown: Json, voice: Localizer) -> tuple[str, ...]:
    told = [each["shared"] for each in shown["findings"] if shown["kind"] == "explore"]
    return (
        shown["id"],
        voice.time(shown["started_at"]),
        voice(_STATES[shown["state"]]),
        voice(_TOLD, told=sum(told), count=len(told)) if told else "",
        voice(_DECISIONS[shown["decision"]]) if shown["decision"] else "",
        one_line(shown["question"], 80),
    )
