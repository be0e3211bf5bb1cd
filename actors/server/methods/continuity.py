"""Serves the methods for segments and the continuity manifest."""

from actors.runtime.payloads import Compact, Recompact
from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.memory import continuity, manifest
from actors.services.mind.writer import MindWriter
from kind.jobs import ALIVE
from kind.mind.continuity import Handover, Segment, total_tokens
from kind.mind.history import HOST
from kind.protocol import continuity as p
from kind.protocol.method import Nothing


@writes(p.REPORT)
def report(request: p.FillRequest, world: World) -> p.Fill:
    full = world.settings.continuity.is_full(request.used_tokens, request.window_tokens)
    if full:
        world.enqueue_once(Compact(for_host=True))
    return p.Fill(segment_id=continuity.current_segment(world).id, compact=full)


@writes(p.MANIFEST)
def hand_over(request: Nothing, world: World) -> p.Handed:
    segment, here = continuity.current_segment(world), continuity.position(world)
    handover = continuity.new_handover(here, segment, world, to_host=True)
    world.store.segments.handovers.put(handover)
    return p.Handed(
        manifest_id=handover.id,
        segment_id=segment.id,
        pending=world.store.jobs.exist(Compact, Recompact, states=ALIVE),
        **dict(manifest.read(here.compactions, world)),
    )


@writes(p.ACKNOWLEDGE)
def acknowledge(request: p.AcknowledgeRequest, world: World) -> Handover:
    handovers = world.store.segments.handovers
    handover = handovers.get(request.manifest_id)
    handover = handover.replace(taken_in_at=handover.taken_in_at or world.now())
    handovers.put(handover)
    return handover


@writes(p.ADVISE)
def advise(request: p.AdviseRequest, world: World) -> p.Advised:
    """Starts a new segment. Advice about an ended segment is ignored, so a retry is harmless."""
    blamed = world.store.segments.get(request.segment_id)
    current = continuity.current_segment(world)
    if blamed.id == current.id:
        current = MindWriter(world, HOST).segment(request)
    return p.Advised(segment_id=current.id)


@reads(p.LIST)
def list_segments(request: p.ListRequest, world: World) -> p.Listed:
    segments = world.store.segments

    def view(segment: Segment) -> p.SegmentView:
        compactions = [
            p.CompactionView(
                **dict(each), taken_in=segments.handovers.taken_in(segment.id, each.id)
            )
            for each in segments.compactions.of(segment.id, request.limit)
        ]
        opening = segments.handovers.taken_in(segment.id, None)
        return p.SegmentView(**dict(segment), compactions=compactions, taken_in=opening)

    return p.Listed(
        used_tokens=total_tokens(continuity.window(world).messages),
        window_tokens=world.settings.continuity.window_tokens,
        segments=[view(each) for each in segments.latest(request.limit)],
    )
