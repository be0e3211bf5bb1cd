"""Serves the methods that open the dashboard and keep it current."""

from actors.daemon import Daemon
from actors.server.methods.registry import serves
from kind.errors import KinError
from kind.protocol import dashboard as p
from kind.protocol.method import Nothing


@serves(p.DASHBOARD_OPEN)
def entrance(_: Nothing, daemon: Daemon) -> p.Entrance:
    web = daemon.web
    if web.url is None:
        raise KinError(f"the dashboard is not served: {web.error}. Name a free port in kin.toml")
    return p.Entrance(url=f"{web.url}/?ticket={web.tickets.issue()}")


@serves(p.CHANGES_WAIT)
def wait(request: p.WaitRequest, daemon: Daemon) -> p.Mark:
    db, stopping = daemon.world.store.db, daemon.world.stopping
    db.wait_until(lambda: db.mark != request.since or stopping.is_set(), request.wait_s)
    return p.Mark(mark=db.mark)
