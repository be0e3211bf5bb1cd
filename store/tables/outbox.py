"""What Kin has said or is about to say, and the receipt for each bubble."""

from collections.abc import Iterable
from datetime import datetime
from types import MappingProxyType
from typing import Any

import peewee

from kind.jobs import Job, JobState
from kind.mind.outbox import (
    ACCEPTED,
    ANSWERS,
    MAX_DOUBTS,
    MOVES,
    UNCONFIRMED,
    Bubble,
    BubbleState,
    Message,
    MessageKind,
    MessageState,
)
from store.db.ledger import Ledger
from store.db.prepared import among
from store.db.rows import COUNT, ROWID, Rows
from store.db.times import is_time, unstamp

_JOB = peewee.Table("job")


class Outbox(Ledger[Message]):
    name = "message"
    record = Message
    id_prefix = "msg"
    prose = ("gist",)
    lasting = True
    follows = MappingProxyType({"desire_id": "desire", "work_id": "work"})

    def pending(self, kind: MessageKind) -> list[Message]:
        return [each for each in self._filter(state=MessageState.PENDING) if each.kind is kind]

    def of_reminder(self, reminder_id: str, limit: int) -> list[Message]:
        """Returns a reminder's latest messages, oldest first."""

        def build(key: object, limit: object) -> object:
            return self._where(self.c.reminder_id == key).order_by(ROWID.desc()).limit(limit)

        return self._select(build, reminder_id, limit)[::-1]

    def last_reminder(self) -> Message | None:
        return self._first(
            lambda: self._where(self.c.reminder_id.is_null(False)).order_by(ROWID.desc()).limit(1)
        )

    def sent_since(self, since: datetime) -> list[Message]:
        return self._select(
            lambda since: self._sent().where(self.c.sent_at >= since).order_by(self.c.sent_at),
            since,
        )

    def count_since(self, since: datetime) -> int:
        def build(since: object) -> object:
            return self._sent(COUNT).where(self.c.sent_at >= since, is_time(self.c.sent_at))

        return int(self.db.scalar(build, since))

    def count_unanswered(self, heard_seq: int) -> int:
        return int(
            self.db.scalar(lambda n: self._sent(COUNT).where(self.c.heard_seq == n), heard_seq)
        )

    def last_sent_at(self) -> datetime | None:
        def build() -> object:
            query = self._sent(self.c.sent_at).where(is_time(self.c.sent_at))
            return query.order_by(self.c.sent_at.desc()).limit(1)

        return unstamp(self.db.scalar(build))

    def answer_ahead_due(self, job: Job, channel: str) -> datetime | None:
        """Returns when the answers queued for a channel before this job are next due."""

        def build(job_id: object, channel: object) -> object:
            ours = self._delivers(channel, self.c.kind.in_(ANSWERS))
            query = _JOB.select(peewee.fn.MAX(_JOB.c.due_at))
            return query.where(ours, _JOB.c.id < job_id, is_time(_JOB.c.due_at))

        return unstamp(self.db.scalar(build, job.id, channel))

    def make_due(self, channel: str, now: datetime) -> None:
        """Makes every delivery job that is queued for a channel due now."""

        def build(channel: object, now: object) -> object:
            return _JOB.update(due_at=now).where(self._delivers(channel), _JOB.c.due_at > now)

        self.db.run(build, channel, now)

    def _delivers(self, channel: object, *conditions: Any) -> Any:
        """Builds the test that a job is queued to deliver a message on this channel."""
        payload = peewee.Case(None, [(peewee.fn.json_valid(_JOB.c.payload), _JOB.c.payload)])
        named = peewee.fn.json_extract(payload, "$.message_id") == self.c.id
        pending = self._where(self.c.state == MessageState.PENDING, self.c.channel == channel)
        queued = (_JOB.c.kind == "deliver") & (_JOB.c.state == JobState.QUEUED)
        return queued & peewee.fn.EXISTS(pending.where(named, *conditions))

    def _sent(self, *columns: Any) -> Any:
        """Builds a query for the proactive messages that may have arrived."""
        proactive = self.c.kind == MessageKind.PROACTIVE
        return self.table.select(*columns).where(proactive, self.c.sent_at.is_null(False))


class Bubbles(Rows[Bubble]):
    name = "bubble"
    record = Bubble

    def add(self, message_id: str, texts: Iterable[str]) -> None:
        for position, text in enumerate(texts, start=1):
            bubble = Bubble(
                id=f"{message_id}-{position}", message_id=message_id, position=position, text=text
            )
            self._insert(self._row(bubble))

    def update(self, bubble: Bubble) -> None:
        """Saves a bubble, but never its text, which may have been forgotten during the send."""
        self._update(self._row(bubble, "shown_at", "read_at", "text"))

    def replace(self, message_id: str, texts: Iterable[str]) -> None:
        """Replaces a message's bubbles. Only for a message of which nothing has been sent."""
        self.db.run(lambda key: self.table.delete().where(self.c.message_id == key), message_id)
        self.add(message_id, texts)

    def sent_as(self, channel: str, platform_id: str) -> Bubble | None:
        def build(channel: object, platform_id: object) -> object:
            return self._tail(1, self.c.platform_id == platform_id, self._on(channel))

        return self._first(build, channel, platform_id)

    def mark_read(self, channel: str, platform_id: str, at: datetime) -> None:
        """Records a read receipt. It needs the channel, as two platforms may share an id."""

        def build(channel: object, platform_id: object, at: object) -> object:
            query = self.table.update(read_at=at).where(self._on(channel))
            return query.where(self.c.platform_id == platform_id, self.c.read_at.is_null())

        self.db.run(build, channel, platform_id, at)

    def give_up_open(self, now: datetime) -> None:
        """Closes open bubbles in a restored copy, as they may have been sent or shown since."""

        def give_up() -> object:
            query = self.table.update(state=UNCONFIRMED, doubts=MAX_DOUBTS)
            return query.where(self.c.state.in_(tuple(MOVES)))

        self.db.run(give_up)
        self.db.run(lambda t: self.table.update(shown_at=t).where(self.c.shown_at.is_null()), now)

    def of(self, message_id: str) -> list[Bubble]:
        return self._select(
            lambda key: self._where(self.c.message_id == key).order_by(self.c.position), message_id
        )

    def unshown(self, limit: int) -> list[Bubble]:
        """Returns the local channel's inbox: accepted bubbles that are not yet shown."""

        def build(limit: object) -> object:
            waiting = self._where(self.c.state == ACCEPTED, self.c.shown_at.is_null())
            return waiting.where(self._on("local")).order_by(ROWID).limit(limit)

        return self._select(build, limit)

    def mark_shown(self, ids: list[str], now: datetime) -> None:
        def build(ids: object, now: object) -> object:
            query = self.table.update(shown_at=now)
            return query.where(among(self.c.id, ids), self.c.shown_at.is_null())

        self.db.run(build, ids, now)

    def count_by_state(self) -> dict[BubbleState, int]:
        counts = dict(
            self.db.run(lambda: self.table.select(self.c.state, COUNT).group_by(self.c.state))
        )
        return {state: counts.get(state, 0) for state in BubbleState}

    def _on(self, channel: object) -> Any:
        message = peewee.Table(Outbox.name)
        its = message.select(message.c.channel).where(message.c.id == self.c.message_id)
        return peewee.Expression(its, "=", channel)
