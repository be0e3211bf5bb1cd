"""`kin shares`: what Kin has found, and what it has told of it."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show

_EXCERPT = 120

_NONE = Phrase("没有这样的发现。", "There are no such findings.")
_UNVERIFIED = Phrase("（未核实）", " (unverified)")
_TOLD = {True: Phrase("说过了", "told"), False: Phrase("还没说", "untold")}
_DECISIONS = {
    "share": Phrase("分享", "share"),
    "defer": Phrase("晚点再说", "defer"),
    "keep": Phrase("自己留着", "keep"),
    None: Phrase("还没决定", "undecided"),
}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "words",
        metavar="WORD",
        nargs="*",
        help=Phrase("要找的词（默认列出最近的发现）", "default: the latest findings"),
    )
    parser.add_limit(20, Phrase("个发现", "findings"))


def run(options: Namespace) -> None:
    show(options, "share.list", _render, query=" ".join(options.words), limit=options.limit)


def _render(listed: Json, loc: Localizer) -> Iterator[str]:
    if not listed["findings"]:
        yield loc(_NONE)
    results = groupby(listed["findings"], key=lambda each: (each["question"], each["decision"]))
    for (question, decision), standings in results:
        yield f"{one_line(question, _EXCERPT)}  [{loc(_DECISIONS[decision])}]"
        for each in standings:
            finding, told = each["finding"], loc(_TOLD[each["told"]])
            caveat = "" if each["verified"] else loc(_UNVERIFIED)
            yield f"  {finding['id']}  {told}  {one_line(finding['text'], _EXCERPT)}{caveat}"
            for share in each["shares"]:
                how = (
                    loc.term(terms.SHARE_MODES, share["mode"]),
                    one_line(loc.channel(share["channel"] or "-")),
                    loc.term(terms.DELIVERY, share["receipt"]),
                )
                yield f"    {loc.time(share['at'])}  {'  '.join(how)}"
