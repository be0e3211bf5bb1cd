"""Serves the methods that read the mind, and that let a host move it."""

import json
from collections.abc import Callable
from datetime import datetime

from actors.runtime.payloads import Appraise, CommitAppraisal
from actors.runtime.world import World
from actors.server.methods.recall import hits
from actors.server.methods.registry import reads, writes
from actors.services import stored_reasons
from actors.services.mind import snapshot
from actors.services.mind.writer import MindWriter
from config.dimensions import DEFAULTS, Dimension
from config.settings import Settings
from kind.errors import Invalid
from kind.mind.affect import expression
from kind.mind.affect.scores import Curve, Motivation
from kind.mind.history import HOST
from kind.protocol import mind as p
from kind.protocol.method import A

_LATEST = 20


@reads(p.STATE, atomic=False)
def state(request: p.StateRequest, world: World) -> p.State:
    store, settings = world.store, world.settings
    _check_scope(request.scope, settings)
    memories = hits(world, request.query, 10) if request.query else []  # it may wait on a server
    with store.read():
        mind = snapshot.full_snapshot(world)
        now, signals = mind.contact.now, mind.contact.signals
        desires = {each.id: each for each in (*store.desires.latest(_LATEST), *mind.desires)}
        concerns = {each.id: each for each in (*store.concerns.latest(_LATEST), *mind.concerns)}
        return p.State(
            revision=mind.revision,
            as_of=now,
            pending=store.jobs.exist(Appraise, CommitAppraisal),
            scope=p.Scope(**dict(settings.scope)),
            dimensions={key: _view(curve, settings, now) for key, curve in mind.curves.items()},
            desires=list(desires.values()),
            concerns=[
                each.replace(intensity=round(each.intensity_at(now, settings.concerns), 4))
                for each in concerns.values()
            ],
            traits=list(mind.traits),
            grown=list(mind.grown),
            rhythm=snapshot.current_rhythm(world),
            expression=p.Expression(
                hints=snapshot.hints(world, mind),
                suspended=sorted(expression.suspended(signals, settings)),
                intent=mind.stance("intent"),
                choice=mind.stance("choice"),
            ),
            signals=list(signals),
            understandings=store.understandings.latest(5),
            last_appraisal=next(iter(store.appraisals.latest(1)), None),
            history=[
                p.WordedChange(
                    **dict(each), reason_text=stored_reasons.reason(each.reason, settings.language)
                )
                for each in store.history.of_ledgers(store.mind_ledgers, request.history)
            ],
            memories=memories,
        )


def _view(curve: Curve, settings: Settings, now: datetime) -> p.DimensionView:
    drive = curve.drive_at(now)
    return p.DimensionView(
        label=DEFAULTS[Dimension(curve.id)].label.say(settings.language),
        value=round(curve.value(now), 4),
        target=drive.target if drive else curve.baseline,
        half_life_hours=(drive or curve).half_life_hours,
        basis="event_inferred" if curve.revision else "role_default",
        **curve.non_null("baseline", "needs_review", "evidence_ids", "reason"),
    )


@writes(p.AFFECT_RECORD)
def record(request: p.AffectRequest, world: World) -> p.Recorded:
    event = request.event

    def write(writer: MindWriter) -> p.Recorded:
        evidence = writer.evidence(event.evidence_ids)
        cause = writer.cause("move", event.reason, evidence)
        motivations = dict[Dimension, Motivation](event.motivations.items())
        asked, moved = dict.fromkeys([*event.values, *motivations]), []
        for each in asked:
            with writer.section(each):
                writer.score(each, event.values.get(each), motivations.get(each), cause, evidence)
                moved.append(each)
        if asked and not moved:
            raise Invalid("; ".join(writer.refused))
        if event.understanding:
            with writer.section("understanding"):
                writer.understanding(event.understanding, evidence)
        if event.rhythm:
            reason = event.rhythm.reason or event.reason
            writer.phase(event.rhythm, writer.cause("state", reason, evidence))
        if not asked:
            world.enqueue(Appraise(source_ids=tuple(source.id for source in evidence)))
        revision = world.store.revision()
        return p.Recorded(revision=revision, moved=moved, refused=writer.refused, queued=not asked)

    return once(request, event, p.Recorded, write, world, event.origin)


@writes(p.DESIRE_MANAGE)
def manage_desire(request: p.DesireRequest, world: World) -> p.DesireManaged:
    def write(writer: MindWriter) -> p.DesireManaged:
        desire = writer.desire(request.request)
        return p.DesireManaged(desire_id=desire.id, revision=desire.revision, state=desire.state)

    return once(request, request.request, p.DesireManaged, write, world)


@writes(p.CONCERN_MANAGE)
def manage_concern(request: p.ConcernRequest, world: World) -> p.ConcernManaged:
    def write(writer: MindWriter) -> p.ConcernManaged:
        concern = writer.concern(request.request)
        revision = world.store.revision()
        return p.ConcernManaged(concern_id=concern.id, revision=revision, state=concern.state)

    return once(request, request.request, p.ConcernManaged, write, world)


def once(
    caller: p.Caller,
    command: p.Command,
    result: type[A],
    write: Callable[[MindWriter], A],
    world: World,
    origin: str | None = None,
) -> A:
    """Runs a host's command, or returns its first result if it is a repeat."""
    for scope in (caller.scope, command.scope):
        _check_scope(scope, world.settings)
    extras = tuple(p.Caller.model_fields)
    given = caller.non_null(*extras) | command.non_null(*extras)
    # Defaults are left out, so that a field added later changes no stored fingerprint.
    content = command.model_dump(mode="json", exclude=set(extras), exclude_defaults=True)
    asked = json.dumps([result.__name__, content], sort_keys=True)

    def run() -> A:
        writer = MindWriter(
            world,
            HOST,
            read_revision=given.get("expected_revision"),
            agent_version=given.get("agent_version"),
            origin=origin,
        )
        answer = write(writer)
        world.host_wrote.set()
        return answer

    return world.store.commands.once(command.command_id, asked, result, run)


def _check_scope(scope: p.Scope | None, settings: Settings) -> None:
    for name, value in scope or ():
        if value is not None and value != (mine := getattr(settings.scope, name)):
            raise Invalid(
                f"scope.{name} is {value!r}, but this home's is {mine!r} ([scope] in kin.toml)",
                zh=f"scope.{name} 是 {value!r}，但这个主目录的是 {mine!r}（见 kin.toml）",
            )
