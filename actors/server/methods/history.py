"""Serves the methods that import an uploaded file."""

from actors.server.control import Control
from actors.server.methods.registry import controls
from kind.protocol import history as p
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
