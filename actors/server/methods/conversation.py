"""Serves the methods for talking with Kin, and for what it sends."""

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.server.methods.memory import receive_carrying
from actors.server.methods.registry import reads, writes
from actors.services import stored_reasons
from kind.errors import Invalid
from kind.mind.contact.gate import Pause
from kind.mind.outbox import Bubble, MessageKind
from kind.mind.sources import Role, new_source
from kind.protocol import conversation as p
from kind.protocol.memory import Added
from kind.protocol.method import Nothing

_INBOX_PAGE = 200


@writes(p.CHAT_SEND, atomic=False)
def send(request: p.ChatRequest, world: World) -> Added:
    source = new_source(request.id, Role.OWNER, request.text, world.now(), channel="local")
    added = receive_carrying(request, source, world, reply=True)
    return Added(source_id=source.id, duplicate=not added)


@reads(p.CHAT_INBOX, atomic=False)
def inbox(request: p.InboxRequest, world: World) -> p.Inbox:
    store = world.store
    store.db.wait_until(lambda: store.bubbles.unshown(1), request.wait_s)
    return p.Inbox(
        bubbles=[
            p.Arrived(
                # A damaged message must not block the inbox for every bubble behind it.
                kind=getattr(store.outbox.find(bubble.message_id), "kind", MessageKind.REPLY),
                **bubble.non_null("id", "message_id", "text", "sent_at"),
            )
            for bubble in store.bubbles.unshown(_INBOX_PAGE)
        ]
    )


@writes(p.CHAT_SHOWN)
def shown(request: p.ShownRequest, world: World) -> Nothing:
    world.store.bubbles.mark_shown(request.ids, world.now())
    return Nothing()


@reads(p.OUTBOX_LIST)
def list_outbox(request: p.OutboxRequest, world: World) -> p.OutboxList:
    store, language = world.store, world.settings.language

    def view(bubble: Bubble) -> p.BubbleView:
        text = bubble.note and stored_reasons.failure(bubble.note, language)
        return p.BubbleView(**dict(bubble), note_text=text)

    return p.OutboxList(
        messages=[
            p.MessageView(**dict(message), bubbles=[*map(view, store.bubbles.of(message.id))])
            for message in store.outbox.latest(request.limit)
        ]
    )


@writes(p.CONTACT_PAUSE)
def pause(request: p.PauseRequest, world: World) -> Pause:
    if request.until and request.until <= world.now():
        raise Invalid("until has already passed", zh="暂停的结束时间已经过去了")
    return _set(Pause(paused=True, until=request.until), world)


@writes(p.CONTACT_RESUME)
def resume(_: Nothing, world: World) -> Pause:
    return _set(Pause(), world)


def _set(pause: Pause, world: World) -> Pause:
    world.store.singletons.pause.set(pause)
    world.enqueue(Tick())
    return pause
