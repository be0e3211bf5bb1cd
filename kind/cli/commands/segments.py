"""`kin segments`: how full the conversation's window is, and what has left it."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show


def configure(parser: Parser) -> None:
    parser.add_limit(10, Phrase("段最近的对话", "of the latest segments"))


def run(options: Namespace) -> None:
    show(options, "segment.list", _render, limit=options.limit)


def _render(listed: Json, loc: Localizer) -> Iterator[str]:
    used, size = listed["used_tokens"], listed["window_tokens"]
    yield f"The window is {used / size:.0%} full ({used:,} of {size:,} tokens)."
    for segment in listed["segments"]:
        fault = f" ({segment['fault']})" if segment["fault"] else ""
        yield from ("", f"{segment['id']}  {loc.time(segment['at'])}  {segment['reason']}{fault}")
        for each in segment["compactions"]:
            use = "taken in" if each["taken_in"] else "not yet taken in"
            count = len(each["evidence_ids"])
            yield f"  {each['id']}  {loc.time(each['at'])}  {count} messages, {use}"
            summary = "(under review)" if each["needs_review"] else each["summary"]
            yield from (f"    {line}" for line in summary.splitlines())
