"""`kin import`: adds past messages, which Kin can recall and cite but does not react to."""

import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

from kind import importers
from kind.cli import archive
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, report, say, say_json, warn
from kind.client import Busy, Client, Invalid
from kind.home import expanded
from kind.importers import bond
from kind.importers.dates import ORDERS
from kind.importers.items import Skipped
from kind.importers.messages import messages
from kind.importers.streams import TextFile
from kind.importers.survey import Choices, Survey, listed, survey
from kind.importers.upload import Tally, upload
from kind.protocol.archive import SPARE_PERSONA

T = TypeVar("T")

_INDEXING_TIMEOUT_S = 60
_LARGE = 100
_EXPORT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"kin_export"\s*:')
_NAMED_PER_CAUSE = 10


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a chat, a bond, or what `kin export` wrote")
    add(
        "--owner",
        metavar="NAME",
        action="append",
        help="your name in the file, where it does not say; repeat it if you had several",
    )
    add("--chat", metavar="NAME", action="append", help="take only this chat; may be repeated")
    add("--date-order", choices=ORDERS, help="how to read 01/02/2024, if the file leaves it open")
    add("--encoding", metavar="NAME", type=_encoding, help="such as gbk, if it is not Unicode")
    add("--dry-run", action="store_true", help="list the chats and speakers, and save nothing")
    parser.epilog = (
        "Reads ChatGPT, SillyTavern, Telegram, WeChat CSV, Kin JSON Lines and a bond's state.json, "
        "told apart by their content. "
        "A time with no zone is read in the home's. Imported messages can be recalled, "
        "and move no score. An import is safe to repeat. A faulty record is named and skipped, and "
        "the exit status is then 1."
    )


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f'"{name}" is not an encoding such as gbk or big5') from None
    return name


def run(options: Namespace) -> int:
    path = expanded(options.file)
    if path.exists() and not path.is_file():
        raise Invalid(f"{path} is not a plain file; give the export's own file")
    choices = Choices(tuple(options.owner or ()), tuple(options.chat or ()), options.date_order)
    with path.open("rb") as binary:
        if _EXPORT.match(binary.peek()):
            if options.dry_run:
                raise Invalid("what `kin export` wrote has no dry run")
            return _import_export(options)
        file = TextFile(binary, options.encoding)
        if bond.recognises(file.head()):
            return _import_bond(file, options)
        reader = importers.format_of(file)
        found = survey(_with_progress(reader.read(file), "Reading"), choices)
        if options.dry_run:
            facts = {"records": found.records, "chats": found.chats, "others": found.others}
            report(options, {"format": reader.NAME} | facts, *_preview(reader.NAME, found))
            return 0
        with Client(options.home) as kin:
            zone, faults = Localizer(kin.call("status")).zone, _SkipReporter(path.name)
            records = _with_progress(reader.read(file), "Importing", found.records)
            tally = upload(messages(records, choices, found, zone), kin, faults.report)
            faults.summarise()
            _await_index(kin)
            estimate = kin.call("consolidation.estimate") if tally.added >= _LARGE else None
    result = vars(tally) | {"estimate": estimate}
    report(options, result, *_summary(tally, found, zone), *_cost(estimate))
    return 1 if tally.skipped else 0


def _import_export(options: Namespace) -> int:
    with Client(options.home, timeout_s=None) as kin:
        with archive.staged(options.file, kin.home) as name:
            result = kin.call("archive.import", name=name)
        _await_index(kin)
    if options.json:
        say_json(result)
    elif result["whole"]:
        say(f"Imported the whole export: {result['added']:,} messages, and all that rests on them.")
        if (spare := kin.home.path / SPARE_PERSONA).exists():
            say(f"The persona that you wrote here stays. The export's is in {spare}.")
    else:
        say(
            f"Added {result['added']:,}, already there {result['duplicates']:,}.",
            "This home has lived, so only the messages, their attachments and the bond's counts "
            "and titles were taken. An empty home takes it all.",
        )
    return 0


def _import_bond(file: TextFile, options: Namespace) -> int:
    if options.dry_run:
        saved = bond.read(file, UTC, options.date_order)
        facts = {"format": bond.NAME, "xp": saved.xp, "moments": len(saved.memory)}
        line = "{format}, {xp:,} XP, {moments:,} moments. Nothing was saved.".format(**facts)
        report(options, facts, line)
        return 0
    with Client(options.home) as kin:
        saved = bond.read(file, Localizer(kin.call("status")).zone, options.date_order)
        result = kin.call("bond.import", **saved.model_dump(mode="json"))
    standing = "level {level}, with {xp:,} XP".format(**result["bond"])
    if result["changed"]:
        lines = [f"The bond is at {standing}. Moments added: {result['moments_added']:,}."]
    else:
        lines = [f"The file adds nothing. The bond stays at {standing}."]
    if result["dropped_titles"]:
        dropped = ", ".join(result["dropped_titles"])
        lines.append(one_line(f"Titles left out, as unknown or above this level: {dropped}."))
    report(options, result, *lines)
    return 0


def _await_index(kin: Client) -> None:
    with suppress(Busy):  # all is saved, and the rest becomes searchable in the background
        kin.call("settle", actors=["indexer"], timeout_s=_INDEXING_TIMEOUT_S)


def _with_progress(records: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return records
    from rich.console import Console  # slow to import, and of no use in a pipe
    from rich.progress import track

    return track(records, description, total, console=Console(stderr=True), transient=True)


class _SkipReporter:
    """Reports skipped records, up to a limit for each cause."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._counts: Counter[str] = Counter()
        self._last: dict[str, str] = {}

    def report(self, skipped: Skipped) -> None:
        cause = skipped.cause.partition(" (column ")[0]
        self._counts[cause] += 1
        self._last[cause] = skipped.place
        if self._counts[cause] <= _NAMED_PER_CAUSE:
            warn(f"{self._file_name}, {skipped.place}: {skipped.cause}")

    def summarise(self) -> None:
        for cause, count in self._counts.items():
            if (more := count - _NAMED_PER_CAUSE) > 0:
                warn(f"{self._file_name}, {more:,} more up to {self._last[cause]}: {cause}")


def _preview(format_name: str, found: Survey) -> Iterator[str]:
    yield f"{format_name}, {found.records:,} records. Nothing was saved."
    yield from (f"Chat: {one_line(name)} ({count:,})" for name, count in found.chats.most_common())
    if found.others:
        yield one_line(f"Beside you: {listed(found.others)}.")


def _summary(tally: Tally, found: Survey, zone: ZoneInfo) -> Iterator[str]:
    yield f"Added {tally.added:,}, already there {tally.duplicates:,}, skipped {tally.skipped:,}."
    if tally.left_out:
        yield one_line(f"Left out by design: {listed(tally.left_out)}.")
    if tally.zoneless:
        yield f"Times with no zone, read as {zone}: {tally.zoneless:,}."
    if len(found.others) > 1:
        yield one_line(f"Kept under their own names, never as your words: {listed(found.others)}.")


def _cost(estimate: Json | None) -> Iterator[str]:
    if estimate and estimate["model"] and estimate["messages"]:
        price = "" if estimate["usd"] is None else f" (US${estimate['usd']:,.2f})"
        yield (
            f"Learning facts from {estimate['messages']:,} messages would send about "
            f"{estimate['tokens']:,} tokens to {estimate['model']}{price}. "
            "Nothing is sent until you start it with `kin consolidate`."
        )
    elif estimate:
        yield "Consolidating these costs nothing now; see `kin consolidate`."
