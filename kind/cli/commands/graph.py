"""`kin graph`: shows how people and events are linked, and edits the graph."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show, table
from kind.client import Invalid

_NONE = Phrase("还没有内容。", "Nothing yet.")
_MORE = Phrase("还有更多：请加大 --limit。", "There is more: raise --limit.")
_DONE = Phrase(
    "已完成。撤销：kin graph --undo {id}", "Done. To take it back: kin graph --undo {id}"
)
_UNDONE = Phrase("已撤销。", "Undone.")


def configure(parser: Parser) -> None:
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "around",
        metavar="NAME",
        nargs="?",
        help=parser.said(
            Phrase("名字或编号（默认看最近的）", "a name or id (default: the latest)")
        ),
    )
    mode.add_argument(
        "--merge",
        metavar=("ID", "INTO"),
        nargs=2,
        help=parser.said(Phrase("把两个节点合成一个", "make two nodes one")),
    )
    mode.add_argument(
        "--split",
        metavar="ID",
        help=parser.said(
            Phrase(
                "把 --messages 移到名为 --name 的新节点",
                "move --messages to a new node called --name",
            )
        ),
    )
    mode.add_argument(
        "--retract",
        metavar="ID",
        help=parser.said(Phrase("收回一个节点或一条关联", "take a node or a link out")),
    )
    mode.add_argument(
        "--edits",
        action="store_true",
        help=parser.said(
            Phrase("列出做过的修改，以及没被采纳的内容", "list edits, and what was refused")
        ),
    )
    mode.add_argument(
        "--undo",
        metavar="N",
        type=int,
        help=parser.said(Phrase("撤销第 N 次修改", "take edit N back")),
    )
    parser.add_argument(
        "--messages",
        metavar="ID",
        nargs="+",
        default=[],
        help=Phrase("配合 --split：要移走的消息", "for --split"),
    )
    parser.add_argument(
        "--name", metavar="NAME", help=Phrase("配合 --split：新节点的名字", "for --split")
    )
    parser.add_argument(
        "--depth",
        metavar="N",
        type=int,
        default=1,
        help=Phrase("顺着关联走 N 步，最多 3 步（默认 1）", "follow N links, up to 3 (default: 1)"),
    )
    parser.add_limit(50, Phrase("个节点或修改", "nodes or edits"))


def run(options: Namespace) -> None:
    if edit := _edit(options):
        show(options, "graph.edit", _edited, **edit)
    elif options.edits:
        show(options, "graph.edits", _edits, limit=options.limit)
    else:
        params = {name: getattr(options, name) for name in ("around", "depth", "limit")}
        show(options, "graph.read", _neighbourhood, **params)


def _edit(options: Namespace) -> Json:
    if options.merge:
        return {"action": "merge", "id": options.merge[0], "into": options.merge[1]}
    if options.split is not None:
        if not (options.messages and options.name):
            raise Invalid(
                "--split needs --messages and --name", zh="--split 要配合 --messages 和 --name"
            )
        new = {"source_ids": options.messages, "name": options.name}
        return {"action": "split", "id": options.split, **new}
    if options.retract is not None:
        return {"action": "retract", "id": options.retract}
    return {} if options.undo is None else {"action": "undo", "edit_id": options.undo}


def _edited(edit: Json, loc: Localizer) -> list[str]:
    return [loc(_UNDONE if edit["undone"] else _DONE, id=edit["id"])]


def _edits(result: Json, loc: Localizer) -> Iterator[str]:
    for edit in result["edits"]:
        undone = f"  {loc(_UNDONE)}" if edit["undone"] else ""
        action = loc.term(terms.ACTIONS, edit["action"])
        judge = terms.judge_name(edit["judge"], loc.language)
        yield f"{edit['id']}  {loc.time(edit['at'])}  {action}  {judge}{undone}"
        yield from (f"    ✗ {refusal}" for refusal in loc.worded(edit, "refused"))
    if not result["edits"]:
        yield loc(_NONE)


def _neighbourhood(result: Json, loc: Localizer) -> Iterator[str]:
    names = {node["id"]: one_line(node["name"]) for node in result["nodes"]}
    yield from table(
        (each["id"], loc.term(terms.GRAPH, each["kind"]), each["name"], each["note"])
        for each in result["nodes"]
    )
    for edge in result["edges"]:
        line = "╌╌" if edge["kind"] == "association" else "──"
        arrow = (
            f"{line} {one_line(edge['label']) or loc.term(terms.GRAPH, edge['relation'])} {line}▶"
        )
        yield f"{edge['id']}  {names[edge['from_id']]} {arrow} {names[edge['to_id']]}"
    if result["truncated"] or not names:
        yield loc(_MORE if names else _NONE)
