"""The daily token budget, which pauses background work and never a reply, and what calls cost."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime

from config.models import Endpoint, ModelRole, Price
from kind.records import Record, Time

# DeepSeek's, in UTC, from Monday to Friday. Chinese public holidays are off-peak too, but are
# priced here as any weekday.
_PEAK_HOURS = (*range(1, 4), *range(6, 10))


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


def usd(price: Price, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0) -> float:
    """What tokens cost. The cached ones are a part of the prompt's."""
    cached = 0 if price.cached is None else min(cached_tokens, prompt_tokens)
    read = (prompt_tokens - cached) * price.input + cached * (price.cached or 0)
    return (read + completion_tokens * price.output) / 1e6


def usd_by_role(
    calls: Iterable[ModelCall], endpoints: Mapping[ModelRole, Endpoint | None]
) -> dict[str, float]:
    """What each role's calls cost. A role is left out if any of its calls has no known price."""
    costs, unknown = defaultdict[str, float](float), set[str]()
    for call in calls:
        endpoint = endpoints.get(call.role)
        # Only today's settings are known, and they do not price a model that has been replaced.
        if endpoint is None or endpoint.price is None or endpoint.name != call.model:
            unknown.add(call.role)
            continue
        full = usd(endpoint.price, call.prompt_tokens, call.completion_tokens, call.cached_tokens)
        halved = endpoint.half_price_off_peak and not _is_peak(call.at)
        costs[call.role] += full / 2 if halved else full
    return {role: cost for role, cost in costs.items() if role not in unknown}


def _is_peak(at: datetime) -> bool:
    at = at.astimezone(UTC)
    return at.isoweekday() <= 5 and at.hour in _PEAK_HOURS
