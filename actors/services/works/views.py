"""Read-only views of works, with their versions and deliveries, found by id or by file."""

from collections.abc import Iterable

from actors.runtime.world import World
from actors.services.outbox import attachments
from kind.mind.works import Work
from kind.protocol.works import Traced, Version, WorkView
from kind.records import BLANK
from kind.work_files import Fingerprint

_RELATED = 10


def trace(fingerprint: Fingerprint, world: World) -> Traced:
    made = world.store.works.made
    same = made.with_content(fingerprint.content_id)
    related = [] if same else made.sharing(fingerprint.part_ids, _RELATED)
    return Traced(works=views(same, world), related=views(related, world))


def views(works: Iterable[Work], world: World) -> list[WorkView]:
    return [view(work, world) for work in works if work.name != BLANK]


def view(work: Work, world: World) -> WorkView:
    store = world.store.works
    return WorkView(
        **dict(work),
        maker=attachments.maker(work),
        path=str(attachments.path_of(work, world)),
        delivery=attachments.status(work, world),
        deliveries=store.deliveries.of(work.id),
        versions=[
            Version(id=each.id, version=each.version, name=each.name, made_at=each.made_at)
            for each in store.made.of_line(work.line_id)
            if each.name != BLANK
        ],
    )
