"""The conversation as the owner saw it, paged in either direction from any place in it."""

from datetime import datetime
from typing import NamedTuple

from kind.mind.outbox import ACCEPTED, Bubble, BubbleState, MessageKind
from kind.mind.sources import NOTES, Source
from kind.records import BLANK
from store.db.database import Database
from store.db.prepared import among
from store.db.times import unstamp
from store.tables.outbox import Bubbles
from store.tables.sources import SPOKEN, Sources

# Within one instant, a bubble that is not a source sorts after every source.
_AFTER_SOURCES = 2**40
_NOT_ACCEPTED = ", ".join(f"'{state}'" for state in BubbleState if state is not ACCEPTED)

_SPOKEN = """
    SELECT at, seq, id FROM source
    WHERE (at, seq) {sign} (?, ?) AND +role IN (?, ?) AND channel IS NOT ? AND replaced_by IS NULL
    {within} ORDER BY at {way}, seq {way} LIMIT ?"""
# Bubbles that are not sources. An unsent one sorts after the sent ones of its message.
_LOOSE_BUBBLES = f"""
    SELECT at, turn, id FROM (
        SELECT bubble.id, bubble.text, {_AFTER_SOURCES} + bubble.rowid AS turn, coalesce(
            bubble.sent_at,
            (SELECT max(sent_at) FROM bubble AS other WHERE other.message_id = message.id),
            message.created_at
        ) AS at
        FROM bubble CROSS JOIN message ON message.id = bubble.message_id
        WHERE bubble.rowid IN (
            SELECT rowid FROM bubble WHERE state IN ({_NOT_ACCEPTED})
            UNION ALL
            SELECT bubble.rowid FROM message CROSS JOIN bubble ON bubble.message_id = message.id
            WHERE kind = '{MessageKind.NOTICE}'
        )
    )
    WHERE (at, turn) {{sign}} (?, ?) AND text != ? ORDER BY at {{way}}, turn {{way}} LIMIT ?"""


class Place(NamedTuple):
    at: datetime
    turn: int


class Entry(NamedTuple):
    """A source, a bubble, or a bubble that became a source."""

    place: Place
    source: Source | None
    bubble: Bubble | None


class Timeline(Bubbles):
    def __init__(self, db: Database, sources: Sources) -> None:
        super().__init__(db)
        self._sources = sources

    def before(self, place: Place, limit: int, thread: str | None) -> list[Entry]:
        """Returns the entries just before a place, oldest first.

        They are those of one thread, of the live talk if that is "", or of all if it is None.
        """
        return self._nearest(place, limit, thread, "<", "DESC")[-limit:]

    def onwards(self, place: Place, limit: int, thread: str | None) -> list[Entry]:
        return self._nearest(place, limit, thread, ">=", "ASC")[:limit]

    def _nearest(
        self, place: Place, limit: int, thread: str | None, sign: str, way: str
    ) -> list[Entry]:
        within, named = ("", ()) if thread is None else ("AND thread IS ?", (thread or None,))

        def places(select: str, *params: object) -> dict[str, Place]:
            sql = select.format(sign=sign, way=way, within=within)
            rows = self.db.execute(sql, *place, *params, limit)
            return {key: Place(at, turn) for stored, turn, key in rows if (at := unstamp(stored))}

        spoken = places(_SPOKEN, *SPOKEN, NOTES, *named)
        loose = {} if thread else places(_LOOSE_BUBBLES, BLANK)
        sources = self._sources.named(spoken)
        ids = [*loose, *(source.message_id for source in sources)]
        found = self._select(lambda ids: self._where(among(self.c.id, ids)), ids)
        bubbles = {bubble.id: bubble for bubble in found}
        entries = [Entry(spoken[each.id], each, bubbles.get(each.message_id)) for each in sources]
        entries += [Entry(loose[each.id], None, each) for each in found if each.id in loose]
        return sorted(entries, key=lambda entry: entry.place)
