"""`kin events`: events and volumes, with their summaries."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show

_NONE = Phrase("没有找到。", "Nothing found.")
_STALE = Phrase("（摘要正在更新）", "(the summary is being refreshed)")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "query",
        metavar="WORDS",
        nargs="*",
        help=Phrase("只列出含有这些词的", "only those that hold these"),
    )
    parser.add_argument(
        "--volumes",
        action="store_true",
        help=Phrase("列出篇章，而不是事件", "list volumes, and not events"),
    )
    parser.add_argument(
        "--read",
        metavar="ID",
        help=Phrase("查看其中一个，连同原话", "show one, with its original messages"),
    )
    parser.add_limit(20, Phrase("个事件", "events"))


def run(options: Namespace) -> None:
    if options.read:
        show(options, "events.read", _render_event, id=options.read)
    else:
        params = {"query": " ".join(options.query), "volumes": options.volumes}
        show(options, "events.list", _render_list, limit=options.limit, **params)


def _render_list(result: Json, loc: Localizer) -> list[str]:
    return [line for each in result["events"] for line in _render_event(each, loc)] or [loc(_NONE)]


def _render_event(event: Json, loc: Localizer) -> Iterator[str]:
    days = dict.fromkeys(f"{loc.local(event[end]):%Y-%m-%d}" for end in ("first_at", "last_at"))
    yield f"{event['id']}  {' → '.join(days)}  {one_line(event['name'])}"
    lines = [*(event["summary"] or "").splitlines(), *event["event_ids"]]
    if event["summary_stale"]:
        lines.append(loc(_STALE))
    lines += [f"{loc.quote(said)}  {said['source_id']}" for said in event.get("messages", ())]
    yield from (f"    {line}" for line in lines)
