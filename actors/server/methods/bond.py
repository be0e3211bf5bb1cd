"""Serves the methods for the bond."""

from actors.daemon import Daemon
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.bond import merge, sessions, views, xp
from kind.mind.bond import figure, titles
from kind.protocol import bond as p
from kind.protocol.method import Nothing


@serves(p.BOND)
def read(_: Nothing, daemon: Daemon) -> p.BondView:
    with daemon.world.store.read():
        return views.bond(daemon.world)


@serves(p.TITLES)
def list_titles(_: Nothing, daemon: Daemon) -> p.TitleList:
    store, language = daemon.world.store, daemon.world.settings.language
    with store.read():
        counts = store.bond.tally()
        held = titles.held(counts, store.bond.titles())
    return p.TitleList(
        titles=[
            p.TitleView(
                id=key,
                label=title.label.say(language),
                held=key in held,
                count=title.measure,
                reached=title.needs if key in held else title.reached(counts),
                needs=title.needs,
                look=title.look,
            )
            for key, title in titles.TITLES.items()
        ]
    )


@serves(p.MOMENTS)
def list_moments(request: p.MomentsRequest, daemon: Daemon) -> p.MomentPage:
    world, limit = daemon.world, request.limit
    moments = world.store.bond.moments
    with world.store.read():
        before = None if request.before is None else moments.get(request.before)
        found = moments.page(limit + 1, before)
        return p.MomentPage(
            moments=views.moment_views(found[:limit], world),
            next=found[limit - 1].id if len(found) > limit else None,
            total=moments.count(),
        )


@serves(p.FIGURE)
def read_figure(_: Nothing, daemon: Daemon) -> p.Figure:
    with daemon.world.store.read():
        return views.current_figure(daemon.world)


@serves(p.TOUCH)
def touch(request: p.TouchRequest, daemon: Daemon) -> p.Touched:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        xp.show_emotes([figure.TOUCHES[request.action], figure.State.JOY], world)
    line = world.random.choice(figure.pool(request.action, world.settings))
    return p.Touched(**dict(read_figure(Nothing(), daemon)), line=line)


@serves(p.SESSION_START)
def start(request: p.StartRequest, daemon: Daemon) -> p.BondView:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        sessions.start(request.id, request.source == "startup", daemon.world)
    return read(Nothing(), daemon)


@serves(p.SESSION_REPORT)
def report(request: p.SessionReport, daemon: Daemon) -> p.Figure:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        sessions.report(request.id, request.session, request.state, request.tokens, daemon.world)
    return read_figure(Nothing(), daemon)


@serves(p.IMPORT)
def take_saved(request: p.SavedBond, daemon: Daemon) -> p.BondImported:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        return merge.import_saved(request, daemon.world)
