"""`kin reindex`: rebuilds the search index from the messages."""

from argparse import Namespace

from kind.cli.parser import Parser
from kind.cli.terminal import show

_BEGUN = "The search index is being rebuilt. `kin status` says so until it is done."


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--vectors", action="store_true", help="also compute every vector again, even if sound"
    )
    parser.epilog = "Kin goes on meanwhile, and recalls less. It does this unasked after damage."


def run(options: Namespace) -> None:
    show(options, "index.rebuild", lambda *_: [_BEGUN], vectors=options.vectors)
