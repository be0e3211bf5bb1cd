"""One file's import, for `kin import` and the dashboard alike: a chat, a bond or Kin's export."""

import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from typing import IO, Any
from zoneinfo import ZoneInfo

from config.language import Language
from kind import importers
from kind.client import Busy, Client
from kind.importers import bond, sillytavern, summary
from kind.importers.items import Raw
from kind.importers.messages import messages
from kind.importers.relayed import mark_relayed
from kind.importers.streams import TextFile
from kind.importers.survey import Choices, Survey, survey
from kind.importers.upload import upload
from kind.protocol.archive import SPARE_PERSONA

# Wraps a pass over the records, to show progress. The first pass has no total.
Watch = Callable[[Iterable[Raw], int | None], Iterable[Raw]]

_INDEXING_TIMEOUT_S = 60
_LARGE = 100
_EXPORT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"kin_export"\s*:')


@dataclass
class Report:
    facts: dict[str, Any]  # for programs
    lines: list[str]  # for the owner
    chats: Counter[str] = field(default_factory=Counter)


class FileImport:
    def __init__(
        self,
        binary: IO[bytes],
        choices: Choices,
        encoding: str | None,
        language: Language,
        watch: Watch,
    ) -> None:
        binary.seek(0)
        self.is_export = bool(_EXPORT.match(binary.read(4096)))
        self._file = TextFile(binary, encoding)
        self._choices, self._language, self._watch = choices, language, watch

    def preview(self) -> Report:
        """Says what the file holds. It needs no daemon, and saves nothing."""
        language = self._language
        if self.is_export:
            return Report({}, [summary.EXPORT_FOUND.say(language)])
        if bond.recognises(self._file.head()):
            saved = bond.read(self._file, UTC, self._choices.date_order)
            facts = {"format": bond.NAME, "xp": saved.xp, "moments": len(saved.memory)}
            return Report(facts, [summary.BOND_FOUND.say(language, **facts)])
        reader, found = self._survey()
        counts = {"records": found.records, "chats": found.chats, "others": found.others}
        lines = summary.of_survey(reader.NAME, found, language)
        return Report({"format": reader.NAME} | counts, [*lines], found.chats)

    def save(self, kin: Client, warn: Callable[[str], None]) -> Report:
        """Imports the file. `warn` is told of faulty records."""
        if self.is_export:
            return self._save_export(kin)
        zone = ZoneInfo(kin.call("status")["timezone"])
        if bond.recognises(self._file.head()):
            saved = bond.read(self._file, zone, self._choices.date_order)
            result = kin.call("bond.import", **saved.model_dump(mode="json"))
            return Report(result, [*summary.of_bond(result, self._language)])
        reader, found = self._survey()
        faults = summary.SkipReporter(warn, self._language)
        records = self._watch(reader.read(self._file), found.records)
        items = messages(records, self._choices, found, zone)
        if reader is sillytavern:
            log = messages(reader.read(self._file), self._choices, found, zone)
            items = mark_relayed(log, items, kin)
        tally = upload(items, kin, faults.report)
        faults.summarise()
        _await_index(kin)
        estimate = kin.call("consolidation.estimate") if tally.added >= _LARGE else None
        lines = summary.of_tally(tally, found, zone, self._language)
        return Report(vars(tally) | {"estimate": estimate}, [*lines])

    def _survey(self) -> tuple[importers.Format, Survey]:
        reader = importers.format_of(self._file)
        return reader, survey(self._watch(reader.read(self._file), None), self._choices)

    def _save_export(self, kin: Client) -> Report:
        staged = kin.home.new_staged()
        try:
            self._file.binary.seek(0)
            with staged.open("wb") as copy:
                shutil.copyfileobj(self._file.binary, copy)
            result = kin.call("archive.import", name=staged.name)
        finally:
            staged.unlink(missing_ok=True)
        _await_index(kin)
        spare = kin.home.path / SPARE_PERSONA
        return Report(result, [*summary.of_export(result, spare, self._language)])


def _await_index(kin: Client) -> None:
    with suppress(Busy):  # all is saved, and the rest becomes searchable in the background
        kin.call("settle", actors=["indexer"], timeout_s=_INDEXING_TIMEOUT_S)
