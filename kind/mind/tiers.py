"""Hot, warm and cold memories. Tiers apply only after a trial shows that they lose nothing."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from kind.mind.sources import Source
from kind.records import Record, Time

OBSERVED_DAYS = 7
FEWEST_QUERIES = 5  # with no query to replay, "no loss" would mean nothing


class Tier(StrEnum):
    HOT = "hot"
    WARM = "warm"
    COLD = "cold"


HOT_FOR, WARM_FOR = timedelta(days=30), timedelta(days=90)
# How many matches a context considers, and how far down them it goes for each tier.
CANDIDATES = 30
_MAX_RANK = {Tier.HOT: CANDIDATES, Tier.WARM: 10, Tier.COLD: 3}

Obstacle = Literal["switched_off", "undone", "consent", "days", "queries", "losses"]


class Use(Record):
    source_id: str
    kind: Literal["cited", "read", "reported"]
    at: Time
    evidence_id: str | None = None  # the message in which a host reports that it was used


class Replay(Record):
    at: Time
    queries: int
    losses: int


class Trial(Record):
    started_at: Time | None = None
    day: Time | None = None  # the start of the day that is being observed
    observed_days: int = 0
    replay: Replay | None = None
    undone: bool = False


def tier(source: Source, uses: Iterable[Use], now: datetime) -> Tier:
    """Returns a memory's tier just before `now`. Being said counts as its first use."""
    idle = now - max([source.at, *(use.at for use in uses if use.at < now)])
    return Tier.HOT if idle <= HOT_FOR else Tier.WARM if idle <= WARM_FOR else Tier.COLD


def filter_by_tier(
    matches: Sequence[Source], uses: Mapping[str, Sequence[Use]], now: datetime
) -> list[Source]:
    """Filters `matches`, given best first: the colder a memory, the higher it must rank."""
    return [
        source
        for rank, source in enumerate(matches)
        if rank < _MAX_RANK[tier(source, uses.get(source.id, ()), now)]
    ]


def replay_is_due(observed_days: int, setting: str) -> bool:
    """Whether to replay today. It costs dozens of searches, so in trial mode it is weekly."""
    if observed_days < OBSERVED_DAYS:
        return False
    return setting != "trial" or observed_days % OBSERVED_DAYS == 0


def obstacles(trial: Trial, setting: str) -> list[Obstacle]:
    """Returns what keeps the tiers from taking effect. With none, they do."""
    replay = trial.replay
    conditions: dict[Obstacle, bool] = {
        "switched_off": setting == "off",
        "undone": trial.undone,
        "consent": setting == "trial",
        "days": trial.observed_days < OBSERVED_DAYS,
        "queries": replay is None or replay.queries < FEWEST_QUERIES,
        "losses": replay is not None and replay.losses > 0,
    }
    return [name for name, applies in conditions.items() if applies]
