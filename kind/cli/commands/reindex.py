"""`kin reindex`: rebuilds the search index from the messages."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import show

_BEGUN = Phrase(
    "正在重建搜索索引。完成之前，`kin status` 会一直提示。",
    "The search index is being rebuilt. `kin status` says so until it is done.",
)


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--vectors",
        action="store_true",
        help=Phrase(
            "所有向量也重新计算，即使没有损坏", "also compute every vector again, even if sound"
        ),
    )
    parser.epilog = Phrase(
        "重建期间 Kin 照常运行，只是能想起的事少一些。索引损坏时，它会自己重建。",
        "Kin goes on meanwhile, and recalls less. It does this unasked after damage.",
    )


def run(options: Namespace) -> None:
    show(options, "index.rebuild", lambda _, loc: [loc(_BEGUN)], vectors=options.vectors)
