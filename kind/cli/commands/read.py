"""`kin read`: an original message, whole, with those around it."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show

_REPLACED = Phrase("这条已被 {source_id} 更正。", "This was corrected by {source_id}.")
_REPLACES = Phrase("更正之前的原文是 {source_id}。", "Its earlier wording is {source_id}.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "source_id",
        metavar="SOURCE",
        help=Phrase("`kin recall` 给出的编号", "an id that `kin recall` gave"),
    )
    parser.add_argument(
        "--around",
        metavar="N",
        type=int,
        default=3,
        help=Phrase("前后各显示 N 条消息（默认 3）", "N messages on each side (default: 3)"),
    )


def run(options: Namespace) -> None:
    show(options, "source.read", _render, source_id=options.source_id, around=options.around)


def _render(result: Json, loc: Localizer) -> Iterator[str]:
    for said in (*result["before"], result["source"], *result["after"]):
        mark = ">" if said is result["source"] else " "
        yield f"{mark} {loc.quote(said)}  {said['source_id']}"
    if correction := result["replaced_by"] or result["corrected_by"]:
        yield loc(_REPLACED, source_id=correction)
    if result["replaces"]:
        yield loc(_REPLACES, source_id=result["replaces"])
