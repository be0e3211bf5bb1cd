"""The table of sources: what was said, saved before anything else processes it."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

import peewee
from pydantic_core import to_json

from kind.mind.sources import NOTES, TURNS, Role, Source, shown_once
from store.db.database import Database
from store.db.prepared import among, contains_all
from store.db.rows import Rows, unindexed
from store.db.times import unstamp
from store.tables.singletons import LastOwnerMessage, Singleton

SPOKEN = (Role.OWNER, Role.KIN)
_LONGEST_ANSWER = 20
_SAME_TIME = timedelta(milliseconds=1)
_PLAIN = [name for name in Source.model_fields if name not in ("seq", "attachments", "quote")]
_COLUMNS = [*_PLAIN, "attachments", "quote"]
_KNOWN_IDS = """
    SELECT value FROM json_each(?)
    WHERE value IN (SELECT id FROM source) OR value IN (SELECT id FROM tombstone)"""
_CARRYING = "attachments != '[]'"  # as in its index
# Read without parsing, so that a damaged row keeps its files.
_HASH = re.compile(r'"sha256": ?"([0-9a-f]{64})"')
_WORDS_CARRIED = f"""t1.text || CASE WHEN {_CARRYING} AND json_valid(attachments) THEN (
    SELECT group_concat(
        ' ' || json_extract(value, '$.name') || ' ' || json_extract(value, '$.text'))
    FROM json_each(attachments)) ELSE '' END"""
_OWNER_TIMES = f"""
    SELECT at FROM source WHERE at BETWEEN ? AND ? AND +role = '{Role.OWNER}'"""


def _values(source: Source) -> list[object]:
    carried = to_json(source.attachments).decode(), source.quote and source.quote.model_dump_json()
    return [*(getattr(source, name) for name in _PLAIN), *carried]


class Sources(Rows[Source]):
    name = "source"
    record = Source
    nested = ("attachments", "quote")

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._last_owner_message = Singleton(db, "heard", LastOwnerMessage)

    def add(self, source: Source) -> Source | None:
        """Saves a source and returns it with its seq, or None if it is known or forgotten."""
        return next(iter(self.add_all([source])), None)

    def add_all(self, sources: Sequence[Source]) -> list[Source]:
        """Saves sources and returns the new ones. Of several with one id, the first is kept."""
        known = set(self.db.column(_KNOWN_IDS, json.dumps([source.id for source in sources])))
        new: dict[str, Source] = {}
        for source in sources:
            if source.id not in known:
                new.setdefault(source.id, source)
        self.db.check_save(*new.values())
        rows = [_values(source) for source in new.values()]
        last = self.db.insert_all(f"source ({', '.join(_COLUMNS)})", rows)
        return [each.replace(seq=seq) for seq, each in enumerate(new.values(), last - len(new) + 1)]

    def replace(self, old: Source, new: Source) -> None:
        self._update({"id": old.id, "replaced_by": new.id})

    def settle_threads(self, again: Iterable[Source]) -> None:
        """Gives messages that are imported again their real thread, in place of a guessed one."""
        update = "UPDATE source SET thread = ? WHERE id = ? AND +thread GLOB 'guessed:*'"
        for source in (each for each in again if each.thread):
            self.db.execute(update, source.thread, source.id)

    def save_reading(self, source: Source) -> None:
        """Stores what was made of a message's attachments, and its text with any transcript."""
        row = self._row(source)
        self._update({name: row[name] for name in ("id", "text", "attachments")})

    def media_hashes(self) -> set[str]:
        rows = self.db.execute(f"SELECT attachments FROM source WHERE {_CARRYING}")
        return {found for (stored,) in rows for found in _HASH.findall(str(stored))}

    def carrying(self, word: str) -> list[str]:
        """Returns the ids of the messages with an attachment of this hash or state."""
        select = f"SELECT id FROM source WHERE {_CARRYING} AND instr(attachments, ?)"
        return self.db.column(select, json.dumps(word))

    def drop_quotes(self, ids: Collection[str], repeats: Callable[[str], bool]) -> None:
        """Removes the quotations of these sources, and any other that `repeats` their words."""
        for each in self._select(lambda: self._where(peewee.SQL("quote NOTNULL"))):
            if each.quote and (each.quote.source_id in ids or repeats(each.quote.text)):
                self._update({"id": each.id, "quote": None})

    def make_way_after(self, old: Source) -> None:
        """Keeps a correction in its original's place among messages that have the same time.

        It arrived last, so those that followed the original are moved on by a microsecond.
        """
        select = (
            "SELECT id, at FROM source WHERE at BETWEEN ?1 AND ?2 AND (at > ?1 OR seq > ?3) "
            "AND id != (SELECT replaced_by FROM source WHERE seq = ?3)"
        )
        for key, stored in self.db.rows(select, old.at, old.at + _SAME_TIME, old.seq):
            if at := unstamp(stored):
                self._update({"id": key, "at": at + timedelta.resolution})

    def earlier_version(self, source_id: str) -> str | None:
        """Returns the id of the message that this one corrects."""
        earlier = self._filter(replaced_by=source_id)
        return next((each.id for each in earlier if each.role in TURNS), None)

    def owners_after(self, seq: int, limit: int) -> list[Source]:
        """Returns the owner's next messages in order of arrival, imported ones too."""

        def build(seq: object, limit: object) -> object:
            query = self._where(self.c.seq > seq, unindexed(self.c.role) == Role.OWNER)
            return query.order_by(self.c.seq).limit(limit)

        return self._select(build, seq, limit)

    def with_earlier_versions(self, ids: Iterable[str]) -> set[str]:
        """Returns these ids, and those of the sources that they corrected."""

        def build(ids: object) -> object:
            return self.table.select(self.c.id).where(among(self.c.replaced_by, ids))

        found = set(ids)
        while earlier := {each for (each,) in self.db.run(build, found)} - found:
            found |= earlier
        return found

    def containing(self, words: list[str], limit: int) -> list[Source]:
        """Returns the sources that contain all of the words, corrected ones included."""

        def build(words: object, limit: object) -> object:
            query = self._where(self.c.role != Role.INTERNAL, contains_all(_WORDS_CARRIED, words))
            return query.order_by(self.c.seq).limit(limit)

        return self._select(build, words, limit)

    def answers_to(self, source: Source) -> list[Source]:
        """Returns what was said next in the owner's thread, before they spoke again."""

        def build(seq: object, thread: object) -> object:
            same = peewee.Expression(unindexed(self.c.thread), "IS", thread)
            later = self._where(self.c.seq > seq, same, unindexed(self.c.role).in_(TURNS))
            return later.order_by(self.c.seq).limit(_LONGEST_ANSWER)

        later = self._select(build, source.seq, source.thread)
        return list(takewhile(lambda each: each.role is not source.role, later))

    def page(self, after_seq: int, limit: int) -> list[Source]:
        return self._select(
            lambda seq, n: self._where(self.c.seq > seq).order_by(self.c.seq).limit(n),
            after_seq,
            limit,
        )

    def page_of_channel(self, channel: str, after_seq: int, limit: int) -> list[Source]:
        def build(channel: object, seq: object, limit: object) -> object:
            query = self._where(self.c.seq > seq, self.c.channel == channel)
            return query.order_by(self.c.seq).limit(limit)

        return self._select(build, channel, after_seq, limit)

    def make_historical(self) -> None:
        self.keep_last_heard()
        self.db.run(lambda: self.table.update(historical=True).where(self.c.role.in_(SPOKEN)))

    def keep_last_heard(self) -> None:
        """Saves when the owner last wrote, so forgetting it does not lengthen their silence."""
        if heard := self.last_heard():
            blanked = heard.replace(
                text="", message_id="", speaker=None, attachments=(), quote=None
            )
            self._last_owner_message.set(LastOwnerMessage(source=blanked))

    def named(self, ids: Iterable[str]) -> list[Source]:
        """Returns those of the sources that exist, oldest first."""
        return self._select(
            lambda ids: self._where(among(self.c.id, ids)).order_by(self.c.at, self.c.seq),
            list(ids),
        )

    def current(self, ids: Iterable[str]) -> list[Source]:
        """Like `named`, but without those that have been corrected or replaced."""
        return [source for source in self.named(ids) if not source.replaced_by]

    def by_ids(self, ids: Iterable[str]) -> dict[str, Source]:
        return {source.id: source for source in self.named(ids)}

    def by_seqs(self, seqs: Iterable[int]) -> dict[int, Source]:
        found = self._select(lambda seqs: self._where(among(self.c.seq, seqs)), list(seqs))
        return {source.seq: source for source in found}

    def last_seq(self) -> int:
        """Returns the seq of the last source to arrive."""
        return int(self.db.scalar(lambda: self.table.select(peewee.fn.MAX(self.c.seq))) or 0)

    def arrived_after(self, seq: int, limit: int, *roles: Role) -> list[Source]:
        """Returns the latest live sources in order of arrival, so a late one is still new."""

        # A query for each role reads its index in order, past any import.
        def build(role: object, seq: object, limit: object) -> object:
            query = self._where(self.c.role == role, self.c.historical == 0, self.c.seq > seq)
            return query.order_by(self.c.seq.desc()).limit(limit)

        found = (each for role in roles for each in self._select(build, role, seq, limit))
        return sorted(found, key=lambda each: each.seq)[-limit:]

    def last_heard(self) -> Source | None:
        """Returns the owner's last live message to arrive, or the one before if it is corrupt."""

        def build() -> object:
            live = self._where(self.c.role == Role.OWNER, self.c.historical == 0)
            return live.order_by(self.c.seq.desc()).limit(2)

        found = filter(None, (self._first(build), self._last_owner_message.get().source))
        return max(found, key=lambda each: each.seq, default=None)

    def conversation(self, now: datetime, limit: int, thread: str | None = None) -> list[Source]:
        """Returns the latest messages of the live talk, or of a thread, oldest first."""

        def build(now: object, limit: object, thread: object) -> object:
            spoken = unindexed(self.c.role).in_(SPOKEN)
            same = peewee.Expression(self.c.thread, "IS", thread)
            return self._newest(limit, spoken, same, self.c.at <= now, self._is_no_note())

        return shown_once(self._select(build, now, limit, thread)[::-1])

    def last_imported(self, channel: str, speaker: str) -> Source | None:
        """Returns what someone other than the owner last said in one app's imported chats."""

        def build(first: object, last: object, speaker: object) -> object:
            theirs = (unindexed(self.c.role) == Role.KIN, self.c.speaker == speaker)
            return self._newest(1, self.c.thread.between(first, last), *theirs)

        # Their threads begin with the channel and a colon, so the index finds just those.
        return next(iter(self._select(build, f"{channel}:", f"{channel};", speaker)), None)

    def said_by_kin(self, words: str, limit: int) -> list[Source]:
        """Returns Kin's latest messages that contain the words, oldest first."""

        def build(words: object, limit: object) -> object:
            holds = peewee.fn.instr(peewee.fn.lower(self.c.text), peewee.fn.lower(words)) > 0
            return self._newest(limit, self.c.role == Role.KIN, holds, self._is_no_note())

        return self._select(build, words, limit)[::-1]

    def replies_since(self, since: datetime, limit: int) -> list[Source]:
        """Returns Kin's live messages, through a host too, except proactive ones."""

        def build(since: object, limit: object) -> object:
            asked_for = peewee.SQL(
                "NOT EXISTS (SELECT 1 FROM bubble JOIN message ON message.id = bubble.message_id "
                "WHERE bubble.id = t1.message_id AND message.kind = 'proactive')"
            )
            live = (self.c.at >= since, self.c.historical == 0, self._is_no_note())
            return self._newest(limit, *live, unindexed(self.c.role) == Role.KIN, asked_for)

        return self._select(build, since, limit)[::-1]

    def receipts(self, limit: int) -> list[Source]:
        """Returns the latest receipts, oldest first."""
        return self._select(lambda n: self._newest(n, self.c.role == Role.RECEIPT), limit)[::-1]

    def owner_times(self, since: datetime, now: datetime) -> list[datetime]:
        return list(filter(None, map(unstamp, self.db.column(_OWNER_TIMES, since, now))))

    def count(self) -> int:
        """Returns the number of messages, from a counter that triggers maintain."""
        return int(self.db.scalar(lambda: peewee.Table("tally").bind(self.db.sql).select()))

    def _newest(self, limit: object, *conditions: object) -> object:
        current = self._where(*conditions, self.c.replaced_by.is_null())
        return current.order_by(self.c.at.desc(), self.c.seq.desc()).limit(limit)

    def _is_no_note(self) -> object:
        return peewee.Expression(self.c.channel, "IS NOT", NOTES)
