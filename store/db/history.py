"""The append-only history of every ledger, and the evidence behind each change."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

import peewee
from pydantic_core import to_json

from kind.mind.history import Cause, Change
from store.db.database import Database
from store.db.prepared import AMONG, Build, among
from store.db.rows import Rows, unindexed


class History(Rows[Change]):
    name = "change"
    record = Change
    nested = ("changed",)

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self.evidence = peewee.Table("evidence").bind(db.sql)
        self.e = self.evidence.c
        self.ledgers: dict[str, Any] = {}  # each registers itself, by name

    def append(self, ledger: str, entry_id: str, changed: dict[str, Any], cause: Cause) -> int:
        revision = self._insert(
            {
                "ledger": ledger,
                "entry_id": entry_id,
                "action": cause.action,
                "changed": to_json(changed).decode(),
                "reason": cause.reason,
                "judge": cause.judge,
                "agent_version": cause.agent_version,
                "origin": cause.origin,
                "at": max((source.at for source in cause.evidence), default=cause.now),
                "recorded_at": cause.now,
            }
        )
        for cited in dict.fromkeys(source.id for source in cause.evidence):
            self.db.run(lambda r, s: self.evidence.insert(revision=r, source_id=s), revision, cited)
        return revision

    def of_entry(self, ledger: str, entry_id: str, limit: int) -> list[Change]:
        """Returns the latest changes to one entry, oldest first."""
        return self._changes(
            lambda name, key, n: self._latest(n, self.c.ledger == name, self.c.entry_id == key),
            ledger,
            entry_id,
            limit,
        )

    def since(self, ledger: str, entry_id: str, start: datetime) -> list[Change]:
        """Returns an entry's changes from a time on, oldest first and without evidence."""

        def build(ledger: object, entry_id: object, start: object) -> object:
            mine = (self.c.ledger == ledger) & (self.c.entry_id == entry_id)
            # Walking back along the index stops at the first older change.
            older = self._latest(1, mine, self.c.recorded_at < start).select(self.c.revision)
            query = self._where(mine, self.c.revision > peewee.fn.COALESCE(older, 0))
            return query.order_by(self.c.revision)

        return self._select(build, ledger, entry_id, start)

    def before(self, change: Change, fields: Iterable[str]) -> dict[str, Any]:
        """Returns the values that these fields had before a change, omitting unset ones."""

        def build(ledger: object, entry_id: object, revision: object, path: object) -> object:
            mine = (self.c.ledger == ledger) & (self.c.entry_id == entry_id)
            kind = peewee.fn.json_type(self.c.changed, path)
            sets = peewee.Case(None, [(peewee.fn.json_valid(self.c.changed), kind)])
            return self._latest(1, mine, self.c.revision < revision, sets.is_null(False))

        place = (change.ledger, change.entry_id, change.revision)
        found = {field: self._first(build, *place, f"$.{field}") for field in fields}
        return {field: last.changed[field] for field, last in found.items() if last}

    def by_revision(self, revision: int) -> Change | None:
        found = self._changes(lambda n: self._where(self.c.revision == n), revision)
        return found[0] if found else None

    def of_ledgers(self, ledgers: list[str], limit: int) -> list[Change]:
        return self._changes(
            lambda names, n: self._latest(n, among(unindexed(self.c.ledger), names)), ledgers, limit
        )

    def made_at(self, at: datetime, ledgers: list[str]) -> list[Change]:
        """Returns the changes that were made to these ledgers at one instant."""

        def build(at: object, names: object) -> object:
            query = self._where(among(self.c.ledger, names), self.c.recorded_at == at)
            return query.order_by(self.c.revision)

        return self._select(build, at, ledgers)

    def last_revision(self, ledgers: list[str]) -> int:
        select = (
            "SELECT max((SELECT max(revision) FROM change WHERE ledger = value)) FROM json_each(?)"
        )
        return int(self.db.rows(select, ledgers)[0][0] or 0)

    def cited_for(self, action: str, source_ids: list[str]) -> set[str]:
        """Returns those of the sources that some change with this action cites."""

        def build(action: object, source_ids: object) -> object:
            return self._links(
                self.c.revision, self.c.action == action, among(self.e.source_id, source_ids)
            )

        return {cited for _, cited in self.db.run(build, action, source_ids)}

    def citing(self, source_id: str, limit: int) -> list[Change]:
        def build(source_id: object, limit: object) -> object:
            revisions = self.evidence.select(self.e.revision).where(self.e.source_id == source_id)
            return self._latest(limit, self.c.revision.in_(revisions))

        return self._changes(build, source_id, limit)

    def entries_citing(self, source_ids: Collection[str]) -> set[tuple[str, str]]:
        """Returns the ledger and id of each entry that has ever cited one of the sources."""

        def build(ids: object) -> object:
            revisions = self.evidence.select(self.e.revision).where(among(self.e.source_id, ids))
            query = self.table.select(self.c.ledger, self.c.entry_id)
            return query.where(self.c.revision.in_(revisions))

        return set(self.db.run(build, list(source_ids)))

    def dependents(self, entries: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """Returns the entries that depend on these, directly or not, by `Ledger.follows`."""
        found = set[tuple[str, str]]()
        for name, ledger in self.ledgers.items():
            for column, parent in ledger.follows.items():
                named = f'"{column}"' if column in ledger.nested else f'json_array("{column}")'
                select = (
                    f'SELECT entry.id FROM "{name}" AS entry, json_each({named}) AS named '
                    f"WHERE json_valid({named}) AND named.value {AMONG}"
                )
                if ids := [key for of, key in entries if of == parent]:
                    found.update((name, key) for (key,) in self.db.rows(select, ids))
        found -= entries
        return found | self.dependents(entries | found) if found else found

    def already_cited(self, ledger: str, entry_id: str, source_ids: list[str]) -> set[str]:
        def build(ledger: object, entry_id: object, source_ids: object) -> object:
            this_entry = (unindexed(self.c.ledger) == ledger) & (self.c.entry_id == entry_id)
            return self._links(self.c.revision, this_entry, among(self.e.source_id, source_ids))

        return {cited for _, cited in self.db.run(build, ledger, entry_id, source_ids)}

    def evidence_of_entries(self, ledger: str, ids: list[str]) -> dict[str, tuple[str, ...]]:
        def build(ledger: object, ids: object) -> object:
            return self._links(
                self.c.entry_id, self.c.ledger == ledger, among(self.c.entry_id, ids)
            )

        return _grouped(self.db.run(build, ledger, ids))

    def evidence_of_revisions(self, revisions: list[int]) -> dict[int, tuple[str, ...]]:
        return _grouped(
            self.db.run(
                lambda r: self._links(self.c.revision, among(self.c.revision, r)), revisions
            )
        )

    def _links(self, key: Any, *conditions: Any) -> Any:
        query = self.table.select(key, self.e.source_id)
        joined = query.join(self.evidence, on=self.e.revision == self.c.revision)
        return joined.where(*conditions).order_by(self.e.rowid)

    def _latest(self, limit: object, *conditions: Any) -> Any:
        return self._where(*conditions).order_by(self.c.revision.desc()).limit(limit)

    def _changes(self, build: Build, *args: object) -> list[Change]:
        changes = self._select(build, *args)[::-1]
        evidence = self.evidence_of_revisions([change.revision for change in changes])
        return [each.replace(evidence_ids=evidence.get(each.revision, ())) for each in changes]


def _grouped(links: Iterable[tuple[Any, str]]) -> dict[Any, tuple[str, ...]]:
    found: dict[Any, dict[str, None]] = defaultdict(dict)
    for key, source_id in links:
        found[key][source_id] = None
    return {key: tuple(source_ids) for key, source_ids in found.items()}
