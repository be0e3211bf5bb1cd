"""`kin facts`: what Kin has learned, now or as of a date."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import UNDER_REVIEW, Json, Localizer, show, table

_NONE = Phrase(
    "没有找到事实。要搜索原话，请用 `kin recall`。",
    "No facts found. To search your own words, use `kin recall`.",
)
_STATES = {
    "current": Phrase("", ""),
    "superseded": Phrase("已过去", "past"),
    "corrected": Phrase("已更正", "corrected"),
    "withdrawn": Phrase("已撤回", "withdrawn"),
}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "query",
        metavar="WORDS",
        nargs="*",
        help=Phrase("只列出含有这些词的事实", "only facts that hold these"),
    )
    parser.add_argument(
        "--as-of",
        metavar="DATE",
        help=Phrase(
            "当时成立的事实，如 2023、2023-05 或 2023-05-24",
            "what held in 2023, 2023-05 or 2023-05-24",
        ),
    )
    parser.add_argument(
        "--history",
        action="store_true",
        help=Phrase(
            "连已过去的、记错的和有争议的也列出", "also what has ended, was wrong or is disputed"
        ),
    )
    parser.add_limit(100, Phrase("条事实", "facts"))


def run(options: Namespace) -> None:
    params = {name: getattr(options, name) for name in ("as_of", "history", "limit")}
    show(options, "facts.list", _render, query=" ".join(options.query), **params)


def _render(result: Json, loc: Localizer) -> list[str]:
    rows = [
        (
            fact["id"],
            (fact["since"] or "") + (f" → {fact['until']}" if fact["until"] else ""),
            loc(UNDER_REVIEW if fact["needs_review"] else _STATES[fact["state"]]),
            fact["text"],
        )
        for fact in result["facts"]
    ]
    return list(table(rows)) or [loc(_NONE)]
