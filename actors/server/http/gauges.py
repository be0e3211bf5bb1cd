"""Metrics that are read from the store at each scrape."""

from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from actors.runtime.supervisor import Supervisor
from actors.runtime.token_meter import budget_is_spent, spend_today
from actors.runtime.world import World
from actors.services.mind import snapshot
from config.models import ModelRole

# Each with its help and its labels.
GAUGES = {
    "kin_actor_up": ("Whether the actor is alive and not wedged.", ["actor"]),
    "kin_queue_depth": ("Jobs that are waiting or running.", ["actor"]),
    "kin_queue_age_seconds": ("How long the oldest due job has waited.", ["actor"]),
    "kin_queue_quarantined": ("Jobs set aside after repeated failure.", ["actor"]),
    "kin_model_paused": (
        "Whether the role's model is paused by a refused key or an empty balance.",
        ["role"],
    ),
    "kin_bubbles": ("Bubbles, by state.", ["state"]),
    "kin_dimension": ("The score of each dimension, from 0 to 100.", ["dimension"]),
    "kin_budget_used_tokens": ("Tokens used this local day.", []),
    "kin_budget_spent": ("Whether background work is paused by the daily budget.", []),
}


class Gauges(Collector):
    def __init__(self, world: World, supervisor: Supervisor) -> None:
        self._world, self._supervisor = world, supervisor

    def collect(self) -> Iterator[Metric]:
        store, settings, now = self._world.store, self._world.settings, self._world.now()
        actors = self._supervisor.actors
        queues = {name: store.jobs.queue(name, now) for name in actors}
        paused = store.singletons.model_pauses.get().causes
        today = spend_today(store, settings, now)
        curves = snapshot.curves(self._world)
        yield _by("kin_actor_up", {name: each.alive for name, each in actors.items()})
        yield _by("kin_queue_depth", {name: each.queued for name, each in queues.items()})
        yield _by("kin_queue_age_seconds", {name: each.age_s for name, each in queues.items()})
        yield _by("kin_queue_quarantined", {name: q.quarantined for name, q in queues.items()})
        yield _by("kin_model_paused", {role: role in paused for role in ModelRole})
        yield _by("kin_bubbles", store.bubbles.count_by_state())
        yield _by("kin_dimension", {name: curve.value(now) for name, curve in curves.items()})
        yield _single("kin_budget_used_tokens", sum(spend.tokens for spend in today.values()))
        yield _single("kin_budget_spent", budget_is_spent(store, settings, now))


def _by(name: str, values: Mapping[Any, float]) -> Metric:
    meaning, labels = GAUGES[name]
    gauge = GaugeMetricFamily(name, meaning, labels=labels)
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge


def _single(name: str, value: float) -> Metric:
    return GaugeMetricFamily(name, GAUGES[name][0], value)
