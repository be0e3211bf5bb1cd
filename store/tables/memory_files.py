"""The paragraphs of memory files, which are sources whose channel names their file."""

from kind.mind.sources import Role
from store.db.prepared import among
from store.db.rows import unindexed
from store.tables.sources import Sources


def current(sources: Sources, channel: str) -> set[str]:
    """Returns the ids of a file's paragraphs, as it was last read."""
    c = sources.c

    def build(channel: object) -> object:
        query = sources.table.select(c.id).where(c.role == Role.DOCUMENT, c.channel == channel)
        return query.where(c.replaced_by.is_null())

    return {source_id for (source_id,) in sources.db.run(build, channel)}


def set_replaced(sources: Sources, source_ids: list[str], edit_id: str | None) -> None:
    """Marks paragraphs as removed by the internal event `edit_id`, or restores them with None."""

    def build(ids: object, edit_id: object) -> object:
        query = sources.table.update(replaced_by=edit_id)
        return query.where(among(sources.c.id, ids), unindexed(sources.c.role) == Role.DOCUMENT)

    sources.db.run(build, source_ids, edit_id)
