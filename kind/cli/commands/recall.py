"""`kin recall`: searches the original messages, best match first."""

from argparse import Namespace

from config.language import Phrase
from kind.cli import times
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show

_NOTHING = Phrase("没有找到。", "Nothing found.")
_CORRECTED = Phrase("（已被 {source_id} 更正）", " (corrected by {source_id})")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "query",
        metavar="QUERY",
        nargs="+",
        help=Phrase("要找的词，中英文都行", "words, in Chinese or English"),
    )
    parser.add_limit(10, Phrase("条消息", "messages"))
    parser.add_argument(
        "--as-of",
        metavar="DATE",
        help=Phrase(
            "当作是在那一天结束时问的，如 2025-06-30",
            "as if asked at the end of that day, such as 2025-06-30",
        ),
    )
    parser.add_argument(
        "--deep",
        action="store_true",
        help=Phrase("顺着找到的内容再往下找", "also follow what the hits bring up"),
    )


def run(options: Namespace) -> None:
    params = {"query": " ".join(options.query), "limit": options.limit, "deep": options.deep}
    if options.as_of is not None:
        params["as_of"] = times.end_of(options.as_of, times.home_now(options)).isoformat()
    show(options, "recall", _render, **params)


def _render(result: Json, loc: Localizer) -> list[str]:
    return [_line(hit, loc) for hit in result["hits"]] or [loc(_NOTHING)]


def _line(hit: Json, loc: Localizer) -> str:
    note = loc(_CORRECTED, source_id=hit["corrected_by"]) if hit["corrected_by"] else ""
    return f"{loc.quote(hit)}  {hit['source_id']}{note}"
