"""Counters of what the daemon does. No label ever holds anything that a user wrote."""

from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics

from kind.mind.budget import ModelCall


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        self.jobs = Counter(
            "kin_jobs",
            "Job runs, by result: done, failed, quarantined, postponed, parked or interrupted.",
            ["actor", "result"],
            registry=registry,
        )
        self.job_seconds = Histogram(
            "kin_job_duration_seconds",
            "How long job runs took.",
            ["actor"],
            buckets=(0.005, 0.02, 0.1, 0.5, 2, 10, 30, 120, 600),
            registry=registry,
        )
        self.restarts = Counter(
            "kin_actor_restarts", "Restarts of a dead actor.", ["actor"], registry=registry
        )
        self.model_calls = Counter(
            "kin_model_calls",
            "Model calls, by result: ok, malformed, unreachable, abandoned or http_ and a status.",
            ["role", "result"],
            registry=registry,
        )
        self.model_tokens = Counter(
            "kin_model_tokens",
            "Model tokens, by kind: prompt, cached (which are part of prompt) or completion.",
            ["role", "kind"],
            registry=registry,
        )
        self.bond_xp = Counter("kin_bond_xp", "XP earned, without imports.", registry=registry)
        self.bond_moments = Counter(
            "kin_bond_moments", "Shared moments, by kind.", ["kind"], registry=registry
        )

    def count_call(self, call: ModelCall, result: str) -> None:
        self.model_calls.labels(call.role, result).inc()
        self.model_tokens.labels(call.role, "prompt").inc(call.prompt_tokens)
        self.model_tokens.labels(call.role, "cached").inc(call.cached_tokens)
        self.model_tokens.labels(call.role, "completion").inc(call.completion_tokens)
