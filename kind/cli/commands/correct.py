"""`kin correct`: corrects a message, or an entry derived from one."""

from argparse import Namespace
from collections.abc import Iterator
from uuid import uuid4

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show

_SAVED = Phrase("更正已记下：{id}", "The correction is saved as {id}.")
_REVIEW = Phrase("待复核，Kin 不会照着做：{ids}", "Under review, and not acted on: {ids}")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "subject",
        metavar="ID",
        help=Phrase(
            "你的一条消息、一个事实、一件心事或一种理解的编号",
            "a message of yours, a fact, a concern or an understanding",
        ),
    )
    parser.add_argument(
        "text",
        metavar="TEXT",
        nargs="+",
        help=Phrase("正确的说法，请写完整", "what is true, said in full"),
    )
    parser.epilog = Phrase(
        "编号可以用 `kin recall`、`kin facts` 和 `kin state --json` 查到。"
        "更正后的消息保留原来的时间，所以“明天”之类的说法仍从你当初写下的那天算起。",
        "`kin recall`, `kin facts` and `kin state --json` show ids. A corrected message keeps its "
        "time, so days such as “tomorrow” count from when you first wrote.",
    )


def run(options: Namespace) -> None:
    correction = {"id": f"correction-{uuid4()}", "text": " ".join(options.text)}
    show(options, "source.correct", _render, subject=options.subject, **correction)


def _render(result: Json, loc: Localizer) -> Iterator[str]:
    yield loc(_SAVED, id=result["source_id"])
    if entries := result["under_review"]:
        yield loc(_REVIEW, ids=", ".join(each["id"] for each in entries))
