"""From a file or an id back to a work's making, versions and deliveries. It only reads."""

from collections.abc import Iterable

from actors.runtime.world import World
from actors.services.outbox import attachments
from kind.mind.works import Work
from kind.protocol.works import Traced, Version, WorkView
from kind.records import BLANK
from kind.work_files import Fingerprint

_RELATED = 10


def trace(known_by: Fingerprint, world: World) -> Traced:
    made = world.store.works.made
    same = made.with_content(known_by.content_id)
    related = [] if same else made.sharing(known_by.part_ids, _RELATED)
    return Traced(works=views(same, world), related=views(related, world))


def views(works: Iterable[Work], world: World) -> list[WorkView]:
    return [view(work, world) for work in works if work.name != BLANK]


def view(work: Work, world: World) -> WorkView:
    kept = world.store.works
    return WorkView(
        **dict(work),
        maker=attachments.maker(work),
        path=str(attachments.path_of(work, world)),
        delivery=attachments.status(work, world),
        deliveries=kept.deliveries.of(work.id),
        versions=[
            Version(id=each.id, version=each.version, name=each.name, made_at=each.made_at)
            for each in kept.made.of_line(work.line_id)
            if each.name != BLANK
        ],
    )
