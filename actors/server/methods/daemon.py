"""Serves the methods about the daemon itself."""

import os
from collections.abc import Collection
from datetime import timedelta
from itertools import pairwise

from actors.indexer import daily_backup, repair
from actors.registry import MODEL_ACTORS, resume_models, retry_models
from actors.runtime import payloads
from actors.runtime.payloads import Reply, Tick
from actors.runtime.token_meter import spend_today
from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import WRITE_TIMEOUT_S, controls, reads, writes
from actors.services import model_health, stored_reasons
from config.models import ModelRole
from kind import __version__, job_names, jobs
from kind.channels import platform_labels
from kind.clock import SimulatedClock
from kind.errors import Busy, Invalid
from kind.jobs import JobState
from kind.mind import budget
from kind.mind.contact.gate import Pause, day_start
from kind.protocol import daemon as p
from kind.protocol.method import Nothing
from store.db import integrity

_ALL = 100_000


@controls(p.STATUS)
def status(_: Nothing, daemon: Control) -> p.Status:
    world = daemon.world
    store, settings, now = world.store, world.settings, world.now()
    paused = store.singletons.model_pauses.get().causes
    endpoints = {role: world.endpoint(role) for role in ModelRole}
    today = spend_today(store, settings, now)
    costs = budget.usd_by_role(store.usage.calls_since(day_start(now, settings)), endpoints)
    backup_error = daily_backup.fault(world)
    backup_faults = [backup_error] if backup_error else []
    mistake = daemon.reloader.error
    return p.Status(
        version=__version__,
        pid=os.getpid(),
        now=now,
        simulated_clock=daemon.simulated,
        name=world.config.persona.name,
        language=settings.language,
        timezone=settings.timezone.key,
        actors={
            name: p.ActorStatus(
                alive=actor.alive, restarts=actor.restarts, **dict(store.jobs.queue(name, now))
            )
            for name, actor in daemon.supervisor.actors.items()
        },
        sources=store.sources.count(),
        settings_error=str(mistake) if mistake else None,
        settings_error_text=mistake.say(settings.language) if mistake else None,
        damaged=sorted(store.db.damaged),
        store_faults=[*repair.store_faults(world, "en"), *backup_faults],
        store_faults_text=[*repair.store_faults(world, settings.language), *backup_faults],
        backup_error=backup_error,
        labels=job_names.labels(settings.language),
        platforms=platform_labels(settings.language),
        models={
            role: p.ModelStatus(
                name=each.name,
                provider=each.provider,
                paused=paused.get(role),
                fault=model_health.fault_of(role, MODEL_ACTORS[role], world),
            )
            if each
            else None
            for role, each in endpoints.items()
        },
        budget=p.BudgetStatus(
            daily_tokens=settings.appraisal.daily_tokens,
            used_tokens=sum(spend.tokens for spend in today.values()),
            spent=budget.is_spent(today.values(), settings.appraisal.daily_tokens),
            roles=today,
            usd=sum(costs.values()) if costs and costs.keys() == today.keys() else None,
            usd_by_role=costs,
        ),
        pause=pause if (pause := store.singletons.pause.get()).is_active(now) else Pause(),
        web=daemon.web.url,
        web_error=daemon.web.error,
        web_error_text=daemon.web.error
        and stored_reasons.failure(daemon.web.error, settings.language),
    )


@reads(p.USAGE_DAYS)
def usage_by_day(request: p.UsageRequest, world: World) -> p.UsageList:
    usage, today = world.store.usage, day_start(world.now(), world.settings)
    midnights = (today + timedelta(days=n) for n in range(1 - request.days, 2))
    return p.UsageList(
        days=[
            p.DayUsage(start=start, tokens=usage.tokens_between(start, end))
            for start, end in pairwise(midnights)
        ]
    )


@reads(p.JOBS_LIST)
def list_jobs(request: p.JobsRequest, world: World) -> p.JobList:
    found = world.store.jobs.listed(request.state, request.limit)
    shown, language = set(p.JobView.model_fields), world.settings.language
    return p.JobList(
        jobs=[
            p.JobView(
                **job.model_dump(include=shown),
                label=job_names.job(job.kind, language),
                error_text=job.error and stored_reasons.failure(job.error, language),
            )
            for job in found
        ]
    )


@writes(p.JOBS_RETRY)
def retry_jobs(request: p.RetryRequest, world: World) -> p.Retried:
    store = world.store
    if request.id is None:
        waiting = store.jobs.failed(Reply.actor, [JobState.QUEUED, JobState.PARKED])
        found = store.jobs.listed(JobState.QUARANTINED, _ALL)
        found += [job for job in waiting if job.kind == Reply.kind]
    else:
        found = [store.jobs.get(request.id)]
    parked = any(job.state is JobState.PARKED for job in found)
    if parked and store.singletons.model_pauses.get().causes:
        resume_models(world)  # or the job would be parked again without a call
    for job in found:
        if job.state is not JobState.RUNNING:
            store.jobs.update(jobs.retried(job, world.now()))
        elif job.kind == Reply.kind:
            store.jobs.invalidated.add(job.id)  # it gives up its call, which may have hung
        else:
            raise Invalid(f"job {job.id} is running", zh=f"工作 {job.id} 正在进行，不用重试")
    return p.Retried(retried=len(found))


@writes(p.MODEL_RESUME)
def resume(_: Nothing, world: World) -> p.Retried:
    return p.Retried(retried=retry_models(world))


@controls(p.SETTLE)
def settle(request: p.SettleRequest, daemon: Control) -> p.Settled:
    known = daemon.supervisor.actors
    if unknown := set(request.actors or ()) - set(known):
        raise Invalid(
            f"no actor is called {min(unknown)}; there are {', '.join(known)}",
            zh=f"没有叫 {min(unknown)} 的后台工作，可选的有 {'、'.join(known)}",
        )
    world, actors = daemon.world, request.actors or known
    # A host's writes take effect at the next tick, so Kin does not act on the first of several.
    if Tick.actor in actors and world.host_wrote.is_set():
        with world.store.write(WRITE_TIMEOUT_S):
            world.host_wrote.clear()
            world.enqueue(Tick())
    _settle(actors, request.timeout_s, daemon)
    return p.Settled(settled=True)


@controls(p.CLOCK_ADVANCE)
def advance(request: p.AdvanceRequest, daemon: Control) -> p.Now:
    world = daemon.world
    if not isinstance(world.clock, SimulatedClock):
        raise Invalid(
            "the clock is real: start the daemon with --simulated-clock",
            zh="现在用的是真实时钟，要拨动时间请用 --simulated-clock 启动",
        )
    with world.store.write(WRITE_TIMEOUT_S):
        world.clock.advance(request.seconds)
        world.enqueue(Tick())
    daemon.supervisor.wake_due()
    _settle([Tick.actor], WRITE_TIMEOUT_S, daemon)
    return p.Now(now=world.now())


@reads(p.DATABASE_CHECK, atomic=False)
def check_database(_: Nothing, world: World) -> p.Examined:
    damaged = integrity.damaged_parts(world.store.db)
    return p.Examined.model_validate({"damaged": sorted(damaged)})


@writes(p.INDEX_REBUILD)
def rebuild_index(request: p.RebuildRequest, world: World) -> Nothing:
    world.enqueue(payloads.RepairIndex(vectors=request.vectors))
    return Nothing()


@controls(p.DAEMON_STOP)
def stop(_: Nothing, daemon: Control) -> Nothing:
    daemon.stop_requested = True
    return Nothing()


def _settle(actors: Collection[str], timeout_s: float, daemon: Control) -> None:
    store = daemon.world.store

    def busy() -> set[str]:
        return store.jobs.busy_actors(daemon.world.now()).intersection(actors)

    if not store.db.wait_until(lambda: not busy(), timeout_s):
        raise Busy(
            f"still working after {timeout_s:g} s: {', '.join(sorted(busy()))}",
            zh=f"等了 {timeout_s:g} 秒还没做完：{'、'.join(sorted(busy()))}",
        )
