"""Builds the continuity manifest. Only its summaries are stored; every status is read live."""

from collections.abc import Iterator, Sequence

from actors.runtime.world import World
from actors.services.mind import findings
from actors.services.outbox import attachments
from kind.mind import continuity
from kind.mind.continuity import MESSAGE_CHARS, Compaction, Item, Manifest
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source, source_id
from kind.mind.text.words import clip

_LOOK_BACK = 100
_PER_SECTION = 10
_CITED = 3
_BRIEF_CHARS = 200
_WORKS, _TITLE_CHARS = 5, 120


def read(compactions: Sequence[Compaction], world: World) -> Manifest:
    with world.store.read():
        latest = world.store.sources.conversation(world.now(), _LOOK_BACK)
        conversation = world.store.appraisals.unfiltered(latest)
        exchanges = continuity.kept(conversation, world.settings.continuity)
        return Manifest(
            summaries=list(_summaries(compactions, world)),
            exchanges=[_said(each, each.author["from"], MESSAGE_CHARS) for each in exchanges],
            tasks=list(_tasks(world))[-_PER_SECTION:],
            awaiting=[*list(_concerns(world))[-_PER_SECTION:], *_question(conversation)],
            sent=[*list(_bubbles(world))[-_PER_SECTION:], *_receipts(world)],
            findings=list(_findings(world)),
            works=_works(world),
        )


def _summaries(compactions: Sequence[Compaction], world: World) -> Iterator[Item]:
    for each in compactions:
        if each.summary and not each.needs_review:
            stretch = world.store.knowledge.as_corrected(each.evidence_ids)
            ends = dict.fromkeys(source.id for source in (*stretch[:1], *stretch[-1:]))
            yield Item(
                id=each.id, kind="summary", text=each.summary, at=each.at, source_ids=tuple(ends)
            )


def _tasks(world: World) -> Iterator[Item]:
    for task in world.store.tasks.open():
        cited = task.evidence_ids[:_CITED]
        yield Item(id=task.id, kind="task", text=task.title, status="open", source_ids=cited)


def _concerns(world: World) -> Iterator[Item]:
    for each in world.store.concerns.in_mind(also=[]):
        if each.needs_review:
            continue
        about = {"id": each.id, "at": each.due_at, "source_ids": each.evidence_ids[-_CITED:]}
        if request := each.owner_request:
            yield Item(kind="request", text=request.action, status=request.status, **about)
        elif each.due_at:
            status = "due" if each.due_at <= world.now() else "ahead"
            yield Item(kind="concern", text=each.content, status=status, **about)


def _question(conversation: Sequence[Source]) -> Iterator[Item]:
    if asked := continuity.last_question(conversation):
        heard = conversation[-1].role is Role.OWNER
        status = "owner_has_written_since" if heard else "unanswered"
        yield _said(asked, "question", _BRIEF_CHARS).replace(status=status)


def _bubbles(world: World) -> Iterator[Item]:
    """Yields recent bubbles. An unconfirmed one has no source, so cites its message's evidence."""
    store = world.store
    consolidated = store.knowledge.backlog.progress.get().live
    for message in store.outbox.latest(_PER_SECTION):
        if message.kind is MessageKind.NOTICE or message.needs_review:
            continue
        for bubble in store.bubbles.of(message.id):
            said = store.sources.find(source_id(bubble.id))
            if said is None or said.seq > consolidated:
                yield Item(
                    id=bubble.id,
                    kind=message.kind,
                    text=clip(bubble.text, _BRIEF_CHARS),
                    at=bubble.sent_at,
                    status=bubble.state,
                    source_ids=(said.id,) if said else message.evidence_ids[-_CITED:],
                )


def _receipts(world: World) -> Iterator[Item]:
    consolidated = world.store.knowledge.backlog.progress.get().live
    for each in world.store.sources.arrived_after(consolidated, _PER_SECTION, Role.RECEIPT):
        if not each.replaced_by:
            yield _said(each, each.role, _BRIEF_CHARS)


def _findings(world: World) -> Iterator[Item]:
    latest = findings.latest(_PER_SECTION, world)
    filtered = world.store.appraisals.skipped([each.finding.source_id for each in latest])
    for each in latest:
        if each.finding.source_id not in filtered:
            yield Item(
                id=each.finding.id,
                kind="finding",
                text=clip(each.finding.text, _BRIEF_CHARS),
                at=next((share.at for share in each.shares if share.counts), None),
                status="told" if each.told else "untold",
                source_ids=(each.finding.source_id,),
            )


def _works(world: World) -> list[Item]:
    """Lists the latest works, with their makers and delivery status."""
    return [
        Item(
            id=work.id,
            kind=f"work_by_{attachments.maker(work)}",
            text=f"{work.name} (v{work.version}): {work.title[:_TITLE_CHARS]}",
            at=work.made_at,
            status=f"delivery_{attachments.status(work, world)}" if work.complete else "incomplete",
            source_ids=work.evidence_ids[:_CITED],
        )
        for work in world.store.works.made.latest(_WORKS)
        if not work.needs_review
    ]


def _said(source: Source, kind: str, chars: int) -> Item:
    text = clip(source.text, chars) or " ".join(f"[{each.medium}]" for each in source.attachments)
    name, cited = source.other_name, (source.id,)
    return Item(id=source.id, kind=kind, name=name, text=text, at=source.at, source_ids=cited)
