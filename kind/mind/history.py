"""The records of a ledger's history: every write is a `Change` with a `Cause`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import JsonValue

from kind.mind.sources import Source
from kind.records import Record, Time

# The judge named on changes that follow from the rules alone, such as an expiry.
DAEMON = "daemon"
RULES = "rules"
HOST = "host"  # a caller of the socket
OWNER = "owner"  # the owner, acting directly


@dataclass(frozen=True)
class Cause:
    action: str
    reason: str
    now: datetime
    evidence: Sequence[Source] = ()
    judge: str = DAEMON
    agent_version: str | None = None
    origin: str | None = None


class Change(Record):
    """One revision of one entry. It holds the fields that changed, not a snapshot."""

    revision: int
    ledger: str
    entry_id: str
    action: str
    changed: dict[str, JsonValue]
    reason: str
    judge: str
    agent_version: str | None
    origin: str | None
    at: Time
    recorded_at: Time
    evidence_ids: tuple[str, ...] = ()
