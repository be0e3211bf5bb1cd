"""Finds all that quotes or depends on some sources, for `RowDeleter` to remove.

It knows the ledgers only by what they declare (see `Ledger`), so a new one needs nothing here.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from kind.mind.sources import FORGOTTEN, Role, Source, source_id
from store.db.prepared import AMONG
from store.forget.delete_rows import RowDeleter
from store.forget.quotations import Key, Quotations, ids_in

if TYPE_CHECKING:
    from store import Store


@dataclass
class Affected:
    """The sources and entries that forgetting would delete or blank."""

    sources: dict[str, Source]
    ids: set[str]  # to be tombstoned: those too that are damaged, or are bubbles still in flight
    deleted: set[Key] = field(default_factory=set)
    blanked: set[Key] = field(default_factory=set)


def hide(store: "Store", source_ids: Collection[str]) -> None:
    """Hides sources from every search and conversation, keeping their text for the survey.

    A paragraph is not flagged, or it would be reimported from the memory file that still has it.
    """
    for source in store.sources.named(source_ids):
        store.search.remove(source)
    store.sources.drop_quotes(source_ids, lambda _: False)
    update = (
        f"UPDATE source SET replaced_by = ? WHERE replaced_by ISNULL AND +role != ? AND id {AMONG}"
    )
    store.db.rows(update, FORGOTTEN, Role.DOCUMENT, source_ids)


def hidden(store: "Store") -> set[str]:
    """Returns hidden sources, as in a copy made midway through forgetting. It scans them all."""
    return set(store.db.column("SELECT id FROM source WHERE replaced_by = ?", FORGOTTEN))


class ForgetPlan:
    """A plan to forget some sources. Its first survey is slow, and may run in a read."""

    def __init__(self, store: "Store", source_ids: Collection[str]) -> None:
        self._store, self._db = store, store.db
        self._ids = store.sources.with_earlier_versions(source_ids)
        self.asked = store.sources.named(self._ids)
        self._quotations = [Quotations(store, self.asked)]
        hashes = filter(None, (a.sha256 for each in self.asked for a in each.attachments))
        sent_again = {key for each in hashes for key in store.sources.carrying(each)} - self._ids
        self.repeated_in = [*self._quotations[0].repeated_in, *sorted(sent_again)]

    def quotes(self, text: str) -> bool:
        return any(each.wording.is_quoted_in(text) for each in self._quotations)

    def echoes(self, text: str) -> bool:
        return any(each.wording.is_echoed_in(text) for each in self._quotations)

    def find_affected(self) -> Affected:
        """Finds all that is affected. A finding goes whole, since it reveals its question."""
        survey = self._survey()
        while found := self._findings(survey.deleted | survey.blanked) - self._ids:
            answers = self._store.sources.named(found)
            self._quotations.append(Quotations(self._store, answers, self._quotations[-1]))
            self._ids |= found
            survey = self._survey()
        return survey

    def echoing_changes(self) -> set[int]:
        """Returns the revisions that repeat the forgotten words. The first call is slow."""
        return set[int]().union(*(each.changes() for each in self._quotations))

    def erase(self, survey: Affected, now: datetime) -> None:
        """Deletes and blanks what the survey found, in the caller's transaction."""
        store, deleter = self._store, RowDeleter(self._store, survey.ids, now)
        store.sources.keep_last_heard()
        store.tombstones.add(survey.ids)
        for source in survey.sources.values():
            store.search.remove(source)
        store.sources.drop_quotes(survey.ids, self.quotes)
        deleter.blank_echoes(self.echoing_changes(), self.echoes)
        deleter.blank(survey.blanked)
        deleter.delete(survey.deleted)

    def _survey(self) -> Affected:
        ids = self._ids.union(self._echoing_answers(), *(q.sources() for q in self._quotations))
        tainted = set[Key]().union(*(each.entries() for each in self._quotations))
        while True:
            touched = self._store.history.entries_citing(ids) | tainted
            touched |= self._store.history.dependents(touched)
            # What Kin said of it is a source too, on which more may rest.
            said, messages = self._spoken_sources(touched), self._messages_of(ids)
            if said <= ids and messages <= touched:
                break
            ids, tainted = ids | said, tainted | messages
        deleted = {key for key in touched if self._rests_only_on(ids, *key)}
        return Affected(self._store.sources.by_ids(ids), ids, deleted, touched - deleted)

    def _echoing_answers(self) -> Iterator[str]:
        for source in self.asked:
            if source.role in (Role.OWNER, Role.OWNER_IN_STORY):
                answers = self._store.sources.answers_to(source)
                yield from (answer.id for answer in answers if self.echoes(answer.text))

    def _spoken_sources(self, entries: set[Key]) -> set[str]:
        select = f"SELECT id FROM bubble WHERE message_id {AMONG}"
        bubbles = self._db.rows(select, ids_in(entries, self._store.outbox.name))
        select = f"SELECT source_id FROM share WHERE source_id NOTNULL AND id {AMONG}"
        through_hosts = self._db.rows(select, ids_in(entries, self._store.shares.name))
        return {source_id(key) for (key,) in bubbles} | {key for (key,) in through_hosts}

    def _findings(self, entries: set[Key]) -> set[str]:
        findings = ids_in(entries, self._store.explorations.findings.name)
        select = f"SELECT source_id FROM finding WHERE id {AMONG}"
        return {key for (key,) in self._db.rows(select, findings)}

    def _messages_of(self, ids: set[str]) -> set[Key]:
        select = (
            "SELECT bubble.message_id FROM source JOIN bubble ON bubble.id = source.message_id "
            f"WHERE source.id {AMONG}"
        )
        return {(self._store.outbox.name, key) for (key,) in self._db.rows(select, ids)}

    def _rests_only_on(self, ids: set[str], name: str, key: str) -> bool:
        """Whether an entry has no evidence but `ids`. Internal events do not count as any."""
        select = (
            "SELECT source.id FROM change JOIN evidence USING (revision) "
            "JOIN source ON source.id = source_id WHERE ledger = ? AND entry_id = ? AND role != ?"
        )
        cited = {each for (each,) in self._db.rows(select, name, key, Role.INTERNAL)}
        return bool(cited) and cited <= ids and not self._store.ledgers[name].lasting
