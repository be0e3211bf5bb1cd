"""`kin context`: the block that a host gives its model."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show


def configure(parser: Parser) -> None:
    parser.add_argument(
        "query",
        metavar="QUERY",
        nargs="+",
        help=Phrase("你刚说的话", "what the owner has just said"),
    )
    parser.add_purpose()
    parser.add_argument(
        "--workspace",
        metavar="DIR",
        help=Phrase("同时带上这个文件夹的记忆文件", "also give this folder's memory file"),
    )


def run(options: Namespace) -> None:
    query = " ".join(options.query)
    workspace = options.workspace and str(Path(options.workspace).absolute())
    show(options, "context", _render, query=query, purpose=options.purpose, workspace=workspace)


def _render(context: Json, loc: Localizer) -> Iterator[str]:
    if context["memory_files"]:
        yield from (context["memory_files"], "")
    yield from filter(None, (context["profile"], context["text"]))
    yield from map(loc.quote, context["recent"])
