"""`kin observations`: what Kin has read on the computer."""

import os
from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show

_HASH_CHARS = 12

_NOTHING = Phrase("没有读取记录。", "No reading is on record.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "place",
        metavar="PLACE",
        nargs="?",
        help=Phrase("只看这个文件；写 `windows` 则只看窗口", "only this file, or `windows`"),
    )
    parser.add_limit(20, Phrase("条最近的记录", "of the latest readings"))


def run(options: Namespace) -> None:
    place = options.place
    if place and place != "windows":
        place = os.path.realpath(place)
    show(options, "observations.list", _render, place=place, limit=options.limit)


def _render(listed: Json, loc: Localizer) -> Iterator[str]:
    if not listed["observations"]:
        yield loc(_NOTHING)
    for each in listed["observations"]:
        read = f"v{each['version']}  {each['sha256'][:_HASH_CHARS]}  {one_line(each['place'])}"
        yield f"{loc.time(each['at'])}  {each['id']}  {read}"
