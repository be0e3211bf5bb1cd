"""Metrics that are read from the store at each scrape."""

from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from actors import reading
from actors.meter import budget_is_spent, spend_today
from actors.supervisor import Supervisor
from actors.ticker import MODEL_ACTORS
from actors.world import World


class Gauges(Collector):
    def __init__(self, world: World, supervisor: Supervisor) -> None:
        self._world, self._supervisor = world, supervisor

    def collect(self) -> Iterator[Metric]:
        store, settings, now = self._world.store, self._world.settings, self._world.now()
        posts = self._supervisor.posts
        queues = {name: store.jobs.queue(name, now) for name in posts}
        paused = store.marks.model_pauses.get().causes
        today = spend_today(store, settings, now)
        curves = reading.curves(self._world)
        yield _by(
            "actor",
            "kin_actor_up",
            "Whether the actor is alive and not wedged.",
            {name: post.alive for name, post in posts.items()},
        )
        for name, field, meaning in (
            ("kin_queue_depth", "queued", "Jobs that are waiting or running."),
            ("kin_queue_age_seconds", "age_s", "How long the oldest due job has waited."),
            ("kin_queue_quarantined", "quarantined", "Jobs set aside after repeated failure."),
        ):
            yield _by("actor", name, meaning, {a: getattr(q, field) for a, q in queues.items()})
        yield _by(
            "role",
            "kin_model_paused",
            "Whether the role's model is paused by a refused key or an empty balance.",
            {role: role in paused for role in MODEL_ACTORS},
        )
        yield _by("state", "kin_bubbles", "Bubbles, by state.", store.bubbles.count_by_state())
        yield _by(
            "dimension",
            "kin_dimension",
            "The score of each dimension, from 0 to 100.",
            {dimension: curve.value(now) for dimension, curve in curves.items()},
        )
        used = sum(spend.tokens for spend in today.values())
        yield GaugeMetricFamily("kin_budget_used_tokens", "Tokens used this local day.", used)
        yield GaugeMetricFamily(
            "kin_budget_spent",
            "Whether background work is paused by the daily budget.",
            budget_is_spent(store, settings, now),
        )


def _by(label: str, name: str, meaning: str, values: Mapping[Any, float]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge
