"""Saves reports about tasks and works as sources, so that they can be cited and forgotten."""

from collections.abc import Sequence

from actors.runtime.payloads import Index
from actors.runtime.world import World
from kind.errors import Invalid
from kind.mind import sources
from kind.mind.sources import NOTES, Role, Source, new_source


def record(name: str, role: Role, text: str, world: World) -> Source:
    """Saves a source. `name` derives from the caller's ids, so a retry cannot undo a forget."""
    now = world.now()
    source = new_source(name, role, text, now, channel=NOTES if role is Role.KIN else None)
    saved = world.store.sources.add(source)
    if saved is None:
        raise Invalid(
            "that id belongs to something that has been forgotten: use a new one",
            zh="这个编号属于已经忘掉的内容，请换一个",
        )
    world.enqueue(Index(source_ids=(saved.id,)))
    return saved


def cited_or_own(
    cited: Sequence[str], name: str, role: Role, text: str, world: World
) -> list[Source]:
    if cited:
        return sources.verify(cited, world.store.sources.by_ids(cited), world.now())
    return [record(name, role, text, world)]
