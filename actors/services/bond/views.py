"""Reads the bond and its figure, within the caller's snapshot."""

from collections.abc import Sequence

from actors.runtime.payloads import Reply
from actors.runtime.world import World
from actors.services.bond.sessions import is_own
from actors.services.mind import snapshot
from kind.jobs import JobState
from kind.mind.affect.rhythm import Phase
from kind.mind.bond import figure, moments, tally, titles
from kind.mind.bond.moments import Moment
from kind.mind.sources import Role
from kind.protocol import bond as p


def bond(world: World) -> p.BondView:
    store = world.store
    counts, dates = store.bond.tally(), store.bond.dates.get()
    born_at = store.singletons.life.get().born_at or world.now()
    earned = titles.earned(counts, store.bond.titles())
    return p.BondView(
        level=counts.level,
        xp=counts.xp,
        stats=p.Stats(
            tasksDone=counts.tasks_done,
            failures=counts.failures,
            sessions=counts.sessions,
            activeMs=counts.active_ms,
            firstSeenAt=min(born_at, dates.first_seen_at or born_at),
        ),
        titles=earned,
        memory=latest(moments.SHOWN, world)[::-1],
        updatedAt=dates.updated_at or born_at,
        levelXp=tally.xp_for(counts.level),
        nextLevelXp=tally.xp_for(counts.level + 1),
        look=titles.look(earned),
        tokens=p.Tokens(hosts=counts.host_tokens, kin=store.bond.own_tokens()),
    )


def latest(limit: int, world: World) -> list[str]:
    return [each.text for each in moment_views(world.store.bond.moments.page(limit), world)]


def moment_views(found: Sequence[Moment], world: World) -> list[p.MomentView]:
    return [
        p.MomentView(**dict(each), text=moments.line(each, _words(each, world), world.settings))
        for each in found
    ]


def _words(moment: Moment, world: World) -> str:
    if moment.source_id and (source := world.store.sources.find(moment.source_id)):
        return source.text
    task = world.store.tasks.find(moment.task_id) if moment.task_id else None
    return task.title if task and not task.needs_review else ""


def current_figure(world: World) -> p.Figure:
    store, settings, now = world.store, world.settings, world.now()
    stage, counts = store.bond.stage.get(), store.bond.tally()
    rest = figure.at_rest(
        replying=store.jobs.exist(Reply, states=(JobState.QUEUED, JobState.RUNNING), due_by=now),
        working=bool(store.bond.stopwatches.running()),
        asleep=snapshot.current_rhythm(world).phase is Phase.RESTING,
    )
    pose, *then = figure.poses(stage, rest, now)
    last = store.sources.conversation(now, 1)
    answered = (said.at for said in last if said.role is Role.KIN and is_own(said, world))
    until = figure.bubble_until([*filter(None, [stage.finished_at]), *answered], settings.bond, now)
    finished = figure.FINISHED.say(settings.language)
    return p.Figure(
        now=now,
        state=pose.state,
        until=pose.until,
        then=then,
        bubble=p.Bubble(text=finished, until=until) if until else None,
        hidden=not (world.home.settings.exists() or last or counts.xp),
        look=titles.look(titles.earned(counts, ())),
        moment=next(iter(latest(1, world)), None),
    )
