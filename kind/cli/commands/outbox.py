"""`kin outbox`: what Kin wrote, and the receipt of each bubble."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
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
        yield "  ".join([at, *(message[key] for key in ("id", "kind", "channel", "state"))])
        for bubble in message["bubbles"]:
            state = ": ".join(filter(None, (bubble["state"], bubble["note"])))
            yield f"  [{one_line(state)}] {one_line(bubble['text'])}"
