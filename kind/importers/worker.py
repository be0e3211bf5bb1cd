"""A program that reads or imports an upload, so that no parser runs in the daemon.

It takes an `Order` on stdin, and prints the fields of `Progress` that change, as JSON Lines. The
last line has the stage. If the daemon dies, the next line cannot be printed, and so it ends too.
"""

import json
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from typing import IO, Any

from config.language import Language, Phrase
from kind.client import Client
from kind.errors import KinError
from kind.importers.file_import import FileImport
from kind.importers.items import Raw
from kind.importers.questions import Unanswered
from kind.importers.survey import Choices, counted
from kind.protocol.history import MAX_OPTIONS, Answers
from kind.records import Record

_RECORDS_PER_LINE = 500
_WHICH_CHATS = Phrase(
    "只想导入其中几个对话？勾选它们。不勾就全部导入。",
    "Want only some of the chats? Tick them. With none ticked, all are imported.",
)


class Order(Record):
    home: str
    descriptor: int
    language: Language
    answers: Answers
    save: bool


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that a staged copy is removed
    order = Order.model_validate_json(sys.stdin.buffer.read())
    with os.fdopen(order.descriptor, "rb") as file:
        try:
            _tell(**_carry_out(order, file))
        except Unanswered as error:
            text = error.question.say(order.language)
            _tell(stage="asking", question=_question(error.key, text, error.options))
        except KinError as error:
            _tell(stage="failed", lines=[error.say(order.language)])


def _carry_out(order: Order, file: IO[bytes]) -> dict[str, Any]:
    given, language = order.answers, order.language
    choices = Choices(given.owners, given.chats, next(iter(given.date_order), None))
    job = FileImport(file, choices, next(iter(given.encoding), None), language, _watch)
    if not order.save:
        report = job.preview()
        chats = {name: counted(name, n) for name, n in report.chats.most_common()}
        which = _question("chats", _WHICH_CHATS.say(language), chats) if len(chats) > 1 else None
        return {"stage": "ready", "lines": report.lines, "question": which}
    skipped: list[str] = []
    with Client(order.home, timeout_s=None) as kin:
        report = job.save(kin, skipped.append)
    ending = {"lines": report.lines, "skipped": skipped[:MAX_OPTIONS]}
    return {"stage": "done", **ending}


def _question(key: str, text: str, options: dict[str, str]) -> dict[str, Any]:
    listed = [{"value": value, "label": label} for value, label in options.items()]
    many = key in ("owners", "chats")
    return {"key": key, "text": text, "options": listed[:MAX_OPTIONS], "many": many}


def _watch(records: Iterable[Raw], total: int | None) -> Iterator[Raw]:
    for number, record in enumerate(records):
        if number % _RECORDS_PER_LINE == 0:
            _tell(records=number, total=total)
        yield record


def _tell(**news: object) -> None:
    # Half of an emoji in a name would not be valid text.
    line = json.dumps(news, ensure_ascii=False).encode(errors="replace")
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
