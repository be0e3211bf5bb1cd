"""Offers and leases of messages for hosts, and the turns that chat clients have sent."""

import peewee

from kind.mind.outbox import MessageKind, MessageState
from kind.mind.text.held import Doubts
from kind.records import Record, Time
from store.db.database import Database
from store.db.rows import PlainTable, unindexed
from store.tables.singletons import Singleton

_MAX_SAME_HISTORY = 50


class Offer(Record):
    id: str  # of its desire
    heard_seq: int
    offered_at: Time
    redrafted: bool = False  # a first draft repeated something
    passed_on: bool = False  # no host came, so Kin drafts it for the next channel


class Lease(Record):
    id: str
    desire_id: str | None = None
    desire_revision: int = 0
    message_id: str | None = None
    lease_s: float
    lapses_at: Time
    held: bool = True


class Turn(Record):
    id: str  # of the owner's message
    history_id: str
    exchange_id: str
    place_id: str
    # How many messages the client put after it when it first came, in each role.
    appended: int
    prefills: int
    reply_id: str | None = None
    unfinished: bool = False  # its latest reply was begun, and never ended


class Offers(PlainTable[Offer]):
    name = "offer"
    record = Offer


class Leases(PlainTable[Lease]):
    name = "claim"
    record = Lease

    def held(self) -> list[Lease]:
        return self._select(lambda: self._where(self.c.held == 1))


class Turns(PlainTable[Turn]):
    name = "chat_turn"
    record = Turn

    def with_history(self, history_id: str) -> list[Turn]:
        """Returns matching turns, newest first: several only if chats open with the same words."""
        return self._filter_latest(_MAX_SAME_HISTORY, history_id=history_id)[::-1]


class Hosts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.offers, self.leases, self.turns = Offers(db), Leases(db), Turns(db)
        self.doubts = Singleton(db, "chat_doubts", Doubts)

    def in_flight(self) -> bool:
        """Whether a proactive message is waiting for a host, or is leased to one."""

        def build() -> object:
            offer, message = peewee.Table("offer"), peewee.Table("message")
            drafted = message.select(message.c.id).where(
                message.c.state == MessageState.PENDING,
                message.c.channel == "host",
                unindexed(message.c.kind) == MessageKind.PROACTIVE,
            )
            return offer.select(offer.c.id).where(offer.c.passed_on == 0).union_all(drafted)

        return self._db.scalar(build) is not None
