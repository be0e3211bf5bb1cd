"""Counts each model call, and stops them when the budget is spent or the key is refused."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from actors.runtime.metrics import Metrics
from config.models import Endpoint, ModelRole
from config.settings import Settings
from kind.clock import Clock
from kind.judge.completions import Tokens
from kind.judge.errors import ModelPaused
from kind.judge.faults import Fault
from kind.mind import budget
from kind.mind.contact.gate import day_start
from store import Store
from store.tables.singletons import ModelPauses

log = logging.getLogger(__name__)


def spend_today(store: Store, settings: Settings, now: datetime) -> dict[str, budget.Spend]:
    start = day_start(now, settings)
    return store.usage.between(start, start + timedelta(days=1))


def budget_is_spent(store: Store, settings: Settings, now: datetime) -> bool:
    today = spend_today(store, settings, now)
    return budget.is_spent(today.values(), settings.appraisal.daily_tokens)


@dataclass(frozen=True)
class RoleMeter:
    store: Store
    clock: Clock
    settings: Settings
    metrics: Metrics
    role: ModelRole
    endpoint: Endpoint
    budgeted: bool
    faults: dict[ModelRole, Fault]

    def admit(self) -> None:
        if cause := self.store.singletons.model_pauses.get().causes.get(self.role):
            raise ModelPaused(cause, self.faults.get(self.role))
        if self.budgeted and budget_is_spent(self.store, self.settings, self.clock.now()):
            raise ModelPaused("today's token budget is spent")

    def record(self, result: str, tokens: Tokens) -> None:
        call = budget.ModelCall(
            at=self.clock.now(),
            role=self.role,
            model=self.endpoint.name,
            prompt_tokens=tokens.prompt_tokens,
            cached_tokens=tokens.prompt_cache_hit_tokens,
            completion_tokens=tokens.completion_tokens,
        )
        self.metrics.count_call(call, result)
        with self.store.write():
            self.store.usage.add(call)

    def report(self, fault: Fault | None) -> None:
        if fault:
            self.faults[self.role] = fault
        else:
            self.faults.pop(self.role, None)

    def pause(self, cause: str) -> None:
        if self.endpoint.api_key_env and self.endpoint.api_key is None:
            cause += f" ({self.endpoint.api_key_env} is not set for the daemon)"
        log.error(
            "the %s model is paused until the owner writes, or `kin resume`: %s", self.role, cause
        )
        with self.store.write():
            causes = self.store.singletons.model_pauses.get().causes | {self.role: cause}
            self.store.singletons.model_pauses.set(ModelPauses(causes=causes))
