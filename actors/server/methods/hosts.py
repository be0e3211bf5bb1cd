"""Serves the methods for the host channel."""

import time

from actors.runtime.world import World
from actors.server.methods.context import build_context
from actors.server.methods.registry import WRITE_TIMEOUT_S, writes
from actors.services.outbox import drafts, host_leases, host_offers
from kind.mind.outbox import MessageKind
from kind.protocol import hosts as p
from kind.protocol.context import ContextRequest
from kind.protocol.memory import Said
from store.tables.hosts import Lease


@writes(p.CONTACT_CLAIM, atomic=False)
def claim(request: p.ClaimRequest, world: World) -> p.Claimed:
    deadline = time.monotonic() + request.wait_s

    def claimable() -> object:
        return host_offers.unclaimed(world) or host_offers.expired_leases(world)

    # If another host wins the claim, keep waiting.
    while world.store.db.wait_until(claimable, deadline - time.monotonic()):
        with world.store.write(WRITE_TIMEOUT_S):
            lease = host_leases.claim(request.lease_s, world)
        if lease:
            return p.Claimed(claim=_intent(lease, world))
    return p.Claimed(claim=None)


@writes(p.CONTACT_RECHECK)
def recheck(request: p.RecheckRequest, world: World) -> p.Verdict:
    return host_leases.recheck(request, world)


@writes(p.CONTACT_SETTLE)
def settle(request: p.SettleRequest, world: World) -> p.Settled:
    return host_leases.settle(request, world)


def _intent(lease: Lease, world: World) -> p.Intent:
    store = world.store
    message = store.outbox.find(lease.message_id or "")
    desire = store.desires.find((message.desire_id if message else lease.desire_id) or "")
    entry = desire or message
    cited = drafts.evidence(entry, world) if entry else []
    bubbles = [bubble.text for bubble in store.bubbles.of(lease.message_id or "")]
    query = f"{desire.topic} {desire.content}" if desire else " ".join(bubbles)
    return p.Intent(
        claim_id=lease.id,
        lapses_at=lease.lapses_at,
        kind=message.kind if message else MessageKind.PROACTIVE,
        desire=desire,
        evidence=[Said.of(source) for source in cited],
        context=build_context(ContextRequest(query=query, purpose="proactive"), world),
        bubbles=bubbles,
    )
