"""`kin outbox`: what Kin wrote, and the receipt of each bubble."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show

_NOTHING = Phrase("Kin 还没有发过消息。", "Kin has sent nothing yet.")


def configure(parser: Parser) -> None:
    parser.add_limit(20, Phrase("条最近的消息", "of the latest messages"))


def run(options: Namespace) -> None:
    show(options, "outbox.list", _render, limit=options.limit)


def _render(outbox: Json, loc: Localizer) -> Iterator[str]:
    if not outbox["messages"]:
        yield loc(_NOTHING)
    for message in outbox["messages"]:
        at = loc.time(message["sent_at"] or message["created_at"])
        codes = (
            loc.term(terms.MESSAGE_KINDS, message["kind"]),
            loc.channel(message["channel"]),
            loc.term(terms.DELIVERY, message["state"]),
        )
        yield "  ".join([at, message["id"], *codes])
        for bubble in message["bubbles"]:
            state = ": ".join(
                filter(
                    None, (loc.term(terms.DELIVERY, bubble["state"]), loc.worded(bubble, "note"))
                )
            )
            yield f"  [{one_line(state)}] {one_line(bubble['text'])}"
