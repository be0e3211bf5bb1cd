"""Serves the methods for the host channel."""

import time

from actors.daemon import Daemon
from actors.server.methods.context import build_context
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.outbox import drafts, host_leases, host_offers
from kind.mind.outbox import MessageKind
from kind.protocol import hosts as p
from kind.protocol.context import ContextRequest
from kind.protocol.memory import Said
from store.tables.hosts import Lease


@serves(p.CONTACT_CLAIM)
def claim(request: p.ClaimRequest, daemon: Daemon) -> p.Claimed:
    world, deadline = daemon.world, time.monotonic() + request.wait_s

    def worth_a_try() -> object:
        return host_offers.unclaimed(world) or host_offers.expired_leases(world)

    # Another host may be quicker, and then this one waits on.
    while world.store.db.wait_until(worth_a_try, deadline - time.monotonic()):
        with world.store.write(WRITE_TIMEOUT_S):
            won = host_leases.claim(request.lease_s, world)
        if won:
            return p.Claimed(claim=_intent(won, daemon))
    return p.Claimed(claim=None)


@serves(p.CONTACT_RECHECK)
def recheck(request: p.RecheckRequest, daemon: Daemon) -> p.Verdict:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        return host_leases.recheck(request, daemon.world)


@serves(p.CONTACT_SETTLE)
def settle(request: p.SettleRequest, daemon: Daemon) -> p.Settled:
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        return host_leases.settle(request, daemon.world)


def _intent(won: Lease, daemon: Daemon) -> p.Intent:
    store = daemon.world.store
    message = store.outbox.find(won.message_id or "")
    desire = store.desires.find((message.desire_id if message else won.desire_id) or "")
    entry = desire or message
    cited = drafts.evidence(entry, daemon.world) if entry else []
    bubbles = [bubble.text for bubble in store.bubbles.of(won.message_id or "")]
    query = f"{desire.topic} {desire.content}" if desire else " ".join(bubbles)
    return p.Intent(
        claim_id=won.id,
        lapses_at=won.lapses_at,
        kind=message.kind if message else MessageKind.PROACTIVE,
        desire=desire,
        evidence=[Said.of(source) for source in cited],
        context=build_context(ContextRequest(query=query, purpose="proactive"), daemon),
        bubbles=bubbles,
    )
