"""Serves the methods for the bond."""

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.bond import merge, sessions, views, xp
from kind.mind.bond import figure, titles
from kind.protocol import bond as p
from kind.protocol.method import Nothing


@reads(p.BOND)
def read(_: Nothing, world: World) -> p.BondView:
    return views.bond(world)


@reads(p.TITLES)
def list_titles(_: Nothing, world: World) -> p.TitleList:
    store, language = world.store, world.settings.language
    counts = store.bond.tally()
    earned = titles.earned(counts, store.bond.titles())
    return p.TitleList(
        titles=[
            p.TitleView(
                id=key,
                label=title.label.say(language),
                held=key in earned,
                count=title.measure,
                reached=title.needs if key in earned else title.reached(counts),
                needs=title.needs,
                look=title.look,
            )
            for key, title in titles.TITLES.items()
        ]
    )


@reads(p.MOMENTS)
def list_moments(request: p.MomentsRequest, world: World) -> p.MomentPage:
    limit, moments = request.limit, world.store.bond.moments
    before = None if request.before is None else moments.get(request.before)
    found = moments.page(limit + 1, before)
    return p.MomentPage(
        moments=views.moment_views(found[:limit], world),
        next=found[limit - 1].id if len(found) > limit else None,
        total=moments.count(),
    )


@reads(p.FIGURE)
def read_figure(_: Nothing, world: World) -> p.Figure:
    return views.current_figure(world)


@writes(p.TOUCH)
def touch(request: p.TouchRequest, world: World) -> p.Touched:
    xp.show_emotes([figure.TOUCHES[request.action], figure.State.JOY], world)
    line = world.random.choice(figure.pool(request.action, world.settings))
    return p.Touched(**dict(read_figure(Nothing(), world)), line=line)


@writes(p.SESSION_START)
def start(request: p.StartRequest, world: World) -> p.BondView:
    sessions.start(request.id, request.source == "startup", world)
    return read(Nothing(), world)


@writes(p.SESSION_REPORT)
def report(request: p.SessionReport, world: World) -> p.Figure:
    sessions.report(request.id, request.session, request.state, request.tokens, world)
    return read_figure(Nothing(), world)


@writes(p.IMPORT)
def take_saved(request: p.SavedBond, world: World) -> p.BondImported:
    return merge.import_saved(request, world)
