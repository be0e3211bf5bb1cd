"""Serves the methods for talking with Kin, and for what it sends."""

from actors.daemon import Daemon
from actors.runtime.payloads import Tick
from actors.server.methods.memory import as_source
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.intake import receive
from kind.errors import Invalid
from kind.mind.contact.gate import Pause
from kind.mind.outbox import MessageKind
from kind.protocol import conversation as p
from kind.protocol.memory import Added, NewMessage
from kind.protocol.method import Nothing

_INBOX_PAGE = 200


@serves(p.CHAT_SEND)
def send(request: p.ChatRequest, daemon: Daemon) -> Added:
    world = daemon.world
    message = NewMessage(id=request.id, role="owner", text=request.text, channel="local")
    source = as_source(message, world.now())
    added = receive.receive(world, [source], reply=True, timeout_s=WRITE_TIMEOUT_S)
    return Added(source_id=source.id, duplicate=not added)


@serves(p.CHAT_INBOX)
def inbox(request: p.InboxRequest, daemon: Daemon) -> p.Inbox:
    store = daemon.world.store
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


@serves(p.CHAT_SHOWN)
def shown(request: p.ShownRequest, daemon: Daemon) -> Nothing:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        daemon.world.store.bubbles.mark_shown(request.ids, daemon.world.now())
    return Nothing()


@serves(p.OUTBOX_LIST)
def list_outbox(request: p.OutboxRequest, daemon: Daemon) -> p.OutboxList:
    store = daemon.world.store
    with store.read():
        return p.OutboxList(
            messages=[
                p.MessageView(**dict(message), bubbles=store.bubbles.of(message.id))
                for message in store.outbox.latest(request.limit)
            ]
        )


@serves(p.CONTACT_PAUSE)
def pause(request: p.PauseRequest, daemon: Daemon) -> Pause:
    if request.until and request.until <= daemon.world.now():
        raise Invalid("until has already passed")
    return _set(Pause(paused=True, until=request.until), daemon)


@serves(p.CONTACT_RESUME)
def resume(_: Nothing, daemon: Daemon) -> Pause:
    return _set(Pause(), daemon)


def _set(pause: Pause, daemon: Daemon) -> Pause:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        daemon.world.store.singletons.pause.set(pause)
        daemon.world.enqueue(Tick())
    return pause
