"""The daily token budget, which pauses background work and never a reply."""

from collections.abc import Collection

from config.models import ModelRole
from kind.records import Record, Time


class ModelCall(Record):
    at: Time
    role: ModelRole
    model: str
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int


class Spend(Record):
    calls: int
    tokens: int
    largest_call: int


def is_spent(today: Collection[Spend], daily_tokens: int) -> bool:
    """Whether the budget is used up. It stops one call early, so that no call overshoots it."""
    largest = max((each.largest_call for each in today), default=0)
    return sum(each.tokens for each in today) + largest > daily_tokens
