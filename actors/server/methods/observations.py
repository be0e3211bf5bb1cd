"""Serves the methods for observations."""

from actors.runtime.world import World
from actors.server.methods.registry import reads
from kind.protocol import observations as p


@reads(p.OBSERVATIONS_LIST)
def list_observations(query: p.ObservationQuery, world: World) -> p.ObservationList:
    ledger = world.store.observations
    found = ledger.at(query.place, query.limit) if query.place else ledger.latest(query.limit)
    return p.ObservationList(observations=found)
