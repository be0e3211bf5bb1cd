"""Follows a Matrix account's rooms by long polling, and joins those that pairing needs."""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from logging import getLogger

from config.language import Language
from kind.channels import bot, matrix_events
from kind.channels.bot import Audience, Batch, ChannelError, HomeLanguage, Json
from kind.channels.matrix_events import Peer, Reader
from kind.channels.matrix_rooms import ENCRYPTION, Rooms
from kind.mind.contact.pairing import CODE_TTL
from kind.mind.contact.receipts import SendOutcome

log = getLogger(__name__)

_POLL_MS = 30_000
_PAGE = 20  # events of up to 64 KiB each, so that several rooms fit in one answer
_UNREADABLE = (ENCRYPTION, "m.room.encrypted")
_NOTHING = {"not_types": ["*"]}


class Sync:
    def __init__(self, rooms: Rooms, audience: Callable[[], Audience]) -> None:
        self._rooms, self._api, self._audience = rooms, rooms.api, audience
        self._wanted = {
            "types": [*matrix_events.KINDS, *_UNREADABLE],
            "not_senders": [rooms.account],
            "limit": _PAGE,
        }
        self._invites: dict[str, Json] = {}  # by room, the event that invited the bot

    def batches(self, since: str, language: HomeLanguage) -> Generator[Batch, None, None]:
        if since:  # an invitation is reported once, and may have come before the code was made
            self._note_invites(self._sync("", 0, self._wanted | {"limit": 1}))
        wait_ms = 0  # the first poll returns at once, which proves the connection
        while True:
            self._join()
            answer = self._sync(since, wait_ms, self._wanted)
            self._note_invites(answer)
            batch, rooms = Batch(cursor=answer["next_batch"]), answer.get("rooms", {})
            for room, news in (rooms.get("leave", {}) | rooms.get("join", {})).items():
                events = self._heeded(room, news, since, language())
                read = Reader(room, language(), self._api.download)
                batch.messages.extend(bot.parse_all(events, read.message))
                batch.reactions.extend(bot.parse_all(events, read.reaction))
            yield batch
            since, wait_ms = batch.cursor, _POLL_MS

    def _sync(self, since: str, wait_ms: int, timeline: Json) -> Json:
        quiet = {"ephemeral": _NOTHING, "account_data": _NOTHING}
        room = quiet | {"timeline": timeline, "state": {"types": [ENCRYPTION]}}
        wanted = json.dumps({"presence": _NOTHING, "account_data": _NOTHING, "room": room})
        position: Json = {"since": since} if since else {}
        return self._api.call("GET", "sync", filter=wanted, timeout=wait_ms, **position)

    def _note_invites(self, answer: Json) -> None:
        for room, invite in answer.get("rooms", {}).get("invite", {}).items():
            for event in invite.get("invite_state", {}).get("events", ()):
                if event.get("state_key") == self._rooms.account:
                    self._invites[room] = event

    def _join(self) -> None:
        """Joins any room while a code stands, and later only a direct chat of the owner's."""
        audience = self._audience()
        owner = Peer.of(audience.owner)
        for room, invite in list(self._invites.items()):
            is_direct = invite.get("content", {}).get("is_direct") or room == owner.room
            if audience.is_pairing or (is_direct and invite.get("sender") == owner.user):
                with _optional("a room is yet to be joined"):
                    with _unless_refused("a room was not joined"):
                        self._api.call("POST", "rooms", room, "join", body={})
                    del self._invites[room]

    def _heeded(self, room: str, news: Json, since: str, language: Language) -> list[Json]:
        """Returns the events to pass on, and answers those that Kin cannot act on."""
        audience, timeline = self._audience(), {"events": []} | news.get("timeline", {})
        owner = Peer.of(audience.owner)
        missed: list[Json] = []
        if room == owner.room:
            with _unless_refused("older messages were not fetched"):  # as after a ban
                missed.extend(self._gap(room, timeline, since))
        events = [
            event
            for event in (*news.get("state", {}).get("events", ()), *missed, *timeline["events"])
            if event.get("sender") == owner.user or (audience.is_pairing and _is_fresh(event))
        ]
        if not events:
            return []
        peer, cause = Peer(events[-1]["sender"], room), events[-1]["event_id"]
        others: set[str] = set()
        with _unless_refused("a room's members were not given"):
            others = self._rooms.others(room)
        is_private = others == {peer.user}
        is_unreadable = any(event["type"] in _UNREADABLE for event in events)
        is_astray = peer.user == owner.user and peer != owner and not audience.is_pairing
        with _optional("a notice was not sent"):
            if peer == owner and others - {owner.user}:
                self._rooms.explain_others(room, cause, language)
            elif is_private and (is_unreadable or is_astray):
                paired = None if audience.is_pairing else owner
                self._rooms.explain(peer, paired, cause, language)
        return events if is_private or room == owner.room else []

    def _gap(self, room: str, timeline: Json, since: str) -> Iterator[Json]:
        """Yields, oldest first, what a `limited` timeline left out."""
        # A server may leave `prev_batch` out when it has nothing earlier to give.
        while since and timeline.get("limited") and "prev_batch" in timeline:
            span = {"from": since, "to": timeline["prev_batch"], "dir": "f", "limit": _PAGE}
            wanted = json.dumps(self._wanted)
            page = self._api.call("GET", "rooms", room, "messages", filter=wanted, **span)
            yield from page["chunk"]
            since = "" if page.get("end") == since else page.get("end", "")


def _is_fresh(event: Json) -> bool:
    """Whether it could hold the code. An old code would count as a wrong guess."""
    return bool(event.get("unsigned", {}).get("age", 0) < CODE_TTL.total_seconds() * 1000)


@contextmanager
def _optional(what: str) -> Iterator[None]:
    """For a step whose failure must not hold up the owner's messages."""
    try:
        yield
    except ChannelError as fault:
        log.warning("matrix: %s: %s", what, fault)


@contextmanager
def _unless_refused(what: str) -> Iterator[None]:
    """For a step that is given up if the server refuses it, and else must be tried again."""
    try:
        yield
    except ChannelError as fault:
        if fault.outcome is not SendOutcome.REJECTED:
            raise
        log.warning("matrix: %s: %s", what, fault)
