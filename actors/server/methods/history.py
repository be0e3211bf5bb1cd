"""Serves the methods that import an uploaded file."""

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import controls, reads
from kind.mind.sources import ENDPOINT, Role
from kind.mind.text.transcript import words_id
from kind.protocol import history as p
from kind.protocol.memory import MAX_BATCH
from kind.protocol.method import Nothing


@controls(p.STATUS)
def status(_: Nothing, daemon: Control) -> p.Progress:
    return daemon.history.progress


@controls(p.OPEN)
def open_upload(request: p.OpenRequest, daemon: Control) -> p.Progress:
    return daemon.history.open(daemon.web.uploads.take(request.upload, "history"), request.name)


@controls(p.CONTINUE)
def go_on(request: p.ContinueRequest, daemon: Control) -> p.Progress:
    return daemon.history.run(request.answers, save=request.save)


@controls(p.CLOSE)
def close(_: Nothing, daemon: Control) -> p.Progress:
    return daemon.history.close()


@reads(p.RELAYED)
def relayed(request: p.RelayedRequest, world: World) -> p.RelayedPage:
    messages = [
        p.RelayedMessage(
            seq=each.seq,
            source_id=each.id,
            by_owner=each.role in (Role.OWNER, Role.OWNER_IN_STORY),
            story=each.is_fiction,
            at=each.at,
            words=words_id(each.text),
        )
        for each in world.store.sources.page_of_channel(ENDPOINT, request.after_seq, MAX_BATCH)
    ]
    return p.RelayedPage(messages=messages)


@reads(p.FORGOTTEN)
def forgotten(request: p.ForgottenRequest, world: World) -> p.ForgottenIds:
    tombstones = world.store.tombstones
    found = sorted(tombstones.among(request.source_ids))
    return p.ForgottenIds(source_ids=found, any=bool(tombstones.all()))
