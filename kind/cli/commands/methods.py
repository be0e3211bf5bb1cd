"""`kin methods`: ways of doing things, and the cases in which they were tried."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import UNDER_REVIEW, Json, Localizer, one_line, show, table
from kind.client import Invalid

_NONE = Phrase("还没有方法。", "No methods.")
_WORKED, _FAILED = Phrase("有效", "worked"), Phrase("无效", "failed")
_STANDINGS = {
    "candidate": Phrase("候选", "candidate"),
    "proven": Phrase("已验证", "proven"),
    "retired": Phrase("已停用", "retired"),
}
_WHEN = Phrase("适用：{text}", "when: {text}")
_SUCCESS = Phrase("成功的标志：{text}", "success: {text}")
_NOT_FOR = Phrase("不适用：{text}", "not for: {text}")


def configure(parser: Parser) -> None:
    parser.add_action("list", "retire")
    parser.add_argument(
        "id", metavar="ID", nargs="?", help=Phrase("要停用（retire）的方法", "the method to retire")
    )
    parser.add_argument(
        "--history",
        action="store_true",
        help=Phrase("连已停用的方法也列出", "also list retired methods"),
    )


def run(options: Namespace) -> None:
    if bool(options.id) == (options.action == "list"):
        raise Invalid(
            "use `kin methods`, or `kin methods retire ID`",
            zh="请用 `kin methods`，或 `kin methods retire 编号`",
        )
    if options.id:
        show(options, "method.retire", _render, id=options.id)
    else:
        show(options, "method.list", _render_list, history=options.history)


def _render_list(result: Json, loc: Localizer) -> list[str]:
    return [line for each in result["methods"] for line in _render(each, loc)] or [loc(_NONE)]


def _render(method: Json, loc: Localizer) -> Iterator[str]:
    standing = loc(UNDER_REVIEW if method["needs_review"] else _STANDINGS[method["standing"]])
    yield f"{method['id']}  {standing}  {one_line(method['title'])}"
    details = (
        loc(_WHEN, text=method["applies_when"]),
        *(f"{number}. {step}" for number, step in enumerate(method["steps"], 1)),
        loc(_SUCCESS, text=method["success"]),
        *(loc(_NOT_FOR, text=each) for each in method["counterexamples"]),
    )
    yield from (f"  {one_line(line)}" for line in details)
    yield from table(
        ("", loc.time(use["at"]), _outcome(use, loc), one_line(use["occasion"], 80))
        for use in method["uses"]
    )


def _outcome(use: Json, loc: Localizer) -> str:
    return loc(UNDER_REVIEW if use["needs_review"] else _WORKED if use["worked"] else _FAILED)
