"""Counters of what the daemon does. No label ever holds anything that a user wrote."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics

from kind.mind.budget import ModelCall


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        counter = partial(Counter, registry=registry)
        self.jobs = counter(
            "kin_jobs",
            "Job runs, by result: done, failed, quarantined, postponed, parked or interrupted.",
            ["actor", "result"],
        )
        self.job_seconds = Histogram(
            "kin_job_duration_seconds",
            "How long job runs took.",
            ["actor"],
            buckets=(0.005, 0.02, 0.1, 0.5, 2, 10, 30, 120, 600),
            registry=registry,
        )
        self.restarts = counter("kin_actor_restarts", "Restarts of a dead actor.", ["actor"])
        self.model_calls = counter(
            "kin_model_calls",
            "Model calls, by result: ok, malformed, unreachable, abandoned or http_ and a status.",
            ["role", "result"],
        )
        self.model_tokens = counter(
            "kin_model_tokens",
            "Model tokens, by kind: prompt, cached (which are part of prompt) or completion.",
            ["role", "kind"],
        )
        self.bond_xp = counter("kin_bond_xp", "XP earned, without imports.")
        self.bond_moments = counter("kin_bond_moments", "Shared moments, by kind.", ["kind"])

    def count_call(self, call: ModelCall, result: str) -> None:
        self.model_calls.labels(call.role, result).inc()
        self.model_tokens.labels(call.role, "prompt").inc(call.prompt_tokens)
        self.model_tokens.labels(call.role, "cached").inc(call.cached_tokens)
        self.model_tokens.labels(call.role, "completion").inc(call.completion_tokens)
