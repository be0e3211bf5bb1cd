"""Serves the methods that open the dashboard and keep it current."""

from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import controls, reads
from actors.services import stored_reasons
from kind.errors import KinError
from kind.protocol import dashboard as p
from kind.protocol.method import Nothing


@controls(p.DASHBOARD_OPEN)
def entrance(_: Nothing, daemon: Control) -> p.Entrance:
    web = daemon.web
    if web.url is None:
        cause = stored_reasons.failure(web.error or "", "zh")
        raise KinError(
            f"the dashboard is not served: {web.error}. Name a free port in {web.address_from}",
            zh=f"面板没能开启：{cause}。请在 {web.address_from} 里换一个空闲的端口",
        )
    return p.Entrance(url=f"{web.url}/?ticket={web.tickets.issue()}")


@reads(p.CHANGES_WAIT, atomic=False)
def wait(request: p.WaitRequest, world: World) -> p.Mark:
    db, stopping = world.store.db, world.stopping
    db.wait_until(lambda: db.mark != request.since or stopping.is_set(), request.wait_s)
    return p.Mark(mark=db.mark)
