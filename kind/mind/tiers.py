"""Memories cool when they go unused. A trial must show that this loses nothing before it acts."""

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
_REACH = {Tier.HOT: CANDIDATES, Tier.WARM: 10, Tier.COLD: 3}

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
    """As it stood just before `now`. Being said is a memory's first use."""
    idle = now - max([source.at, *(use.at for use in uses if use.at < now)])
    return Tier.HOT if idle <= HOT_FOR else Tier.WARM if idle <= WARM_FOR else Tier.COLD


def volunteered(
    matches: Sequence[Source], uses: Mapping[str, Sequence[Use]], now: datetime
) -> list[Source]:
    """The cooler a memory, the better it must match. `matches` are best first."""
    return [
        source
        for rank, source in enumerate(matches)
        if rank < _REACH[tier(source, uses.get(source.id, ()), now)]
    ]


def replay_is_due(observed_days: int, setting: str) -> bool:
    """A replay is dozens of searches. Where nothing hangs on it yet, one a week will do."""
    if observed_days < OBSERVED_DAYS:
        return False
    return setting != "trial" or observed_days % OBSERVED_DAYS == 0


def obstacles(trial: Trial, setting: str) -> list[Obstacle]:
    """What keeps the tiers from acting. With none, they act."""
    replay = trial.replay
    standing: dict[Obstacle, bool] = {
        "switched_off": setting == "off",
        "undone": trial.undone,
        "consent": setting == "trial",
        "days": trial.observed_days < OBSERVED_DAYS,
        "queries": replay is None or replay.queries < FEWEST_QUERIES,
        "losses": replay is not None and replay.losses > 0,
    }
    return [name for name, stands in standing.items() if stands]
