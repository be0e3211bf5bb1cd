"""Serves the methods for observations."""

from actors.daemon import Daemon
from actors.server.methods.registry import serves
from kind.protocol import observations as p


@serves(p.OBSERVATIONS_LIST)
def list_observations(query: p.ObservationQuery, daemon: Daemon) -> p.ObservationList:
    store = daemon.world.store
    with store.read():
        ledger = store.observations
        found = ledger.at(query.place, query.limit) if query.place else ledger.latest(query.limit)
    return p.ObservationList(observations=found)
