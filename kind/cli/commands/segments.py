"""`kin segments`: how full the conversation's window is, and what has left it."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import UNDER_REVIEW, Json, Localizer, show

_FULL = Phrase(
    "对话窗口用了 {share:.0%}（{used:,} / {size:,} token）。",
    "The window is {share:.0%} full ({used:,} of {size:,} tokens).",
)
_TAKEN_IN = Phrase("{count} 条消息，已用上", "{count} messages, taken in")
_WAITING = Phrase("{count} 条消息，还没用上", "{count} messages, not yet taken in")


def configure(parser: Parser) -> None:
    parser.add_limit(10, Phrase("段最近的对话", "of the latest segments"))


def run(options: Namespace) -> None:
    show(options, "segment.list", _render, limit=options.limit)


def _render(listed: Json, loc: Localizer) -> Iterator[str]:
    used, size = listed["used_tokens"], listed["window_tokens"]
    yield loc(_FULL, share=used / size, used=used, size=size)
    for segment in listed["segments"]:
        fault = f" ({loc.term(terms.SEGMENT_FAULTS, segment['fault'])})" if segment["fault"] else ""
        yield from ("", f"{segment['id']}  {loc.time(segment['at'])}  {segment['reason']}{fault}")
        for each in segment["compactions"]:
            use = loc(_TAKEN_IN if each["taken_in"] else _WAITING, count=len(each["evidence_ids"]))
            yield f"  {each['id']}  {loc.time(each['at'])}  {use}"
            summary = f"({loc(UNDER_REVIEW)})" if each["needs_review"] else each["summary"]
            yield from (f"    {line}" for line in summary.splitlines())
