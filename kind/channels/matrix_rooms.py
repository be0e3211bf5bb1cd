"""Who is in a Matrix room, and what Kin says in one where it cannot talk."""

from dataclasses import dataclass
from logging import getLogger

from config.language import Language, Phrase
from kind.channels.bot import ChannelError, Refusal, unseen
from kind.channels.matrix_api import Api
from kind.channels.matrix_events import Peer
from kind.mind.contact.receipts import SendOutcome

log = getLogger(__name__)

ENCRYPTION = "m.room.encryption"
NOT_PRIVATE = Refusal(
    Phrase(
        "房间里有别人，或者你已经离开；请让对方离开，或者运行 `kin channel pair matrix`",
        "others are in the room, or you left it; remove them, or run `kin channel pair matrix`",
    ),
    SendOutcome.UNREACHABLE,
)

_ENCRYPTED = Phrase(
    "这个房间是端到端加密的，我读不了这里的消息。",
    "This room is end-to-end encrypted, so I cannot read what you write here.",
)
_OTHERS = Phrase(
    "这个房间里有别人，所以我不在这里说话。对方离开后我再回复。",
    "Someone else is in this room, so I will not talk here until they have left.",
)
_GO_BACK = Phrase(
    "请到我们配对的房间找我：{link}", "Write to me in the room where we paired: {link}"
)
_ACCEPT = Phrase(
    "我开了一个不加密的房间并邀请了你，请到那里把配对码发给我：{link}",
    "I have invited you to a room without encryption. Send me the pairing code there: {link}",
)
_MAKE_ONE = Phrase(
    "请新建一个不加密的私密房间，邀请我，再在那里把配对码发给我。",
    "Make a private room with encryption off, invite me, and send me the pairing code there.",
)
_NEW_CODE = Phrase(
    "要新的配对码，请在面板里点「重新配对」，或者运行 kin channel pair matrix。",
    "For a new code, press Pair again in the dashboard, or run: kin channel pair matrix",
)


@dataclass(frozen=True)
class Rooms:
    api: Api
    account: str

    def others(self, room: str) -> set[str]:
        """Returns who else is in the room, or is invited and so may read it later."""
        with unseen():
            members = self.api.call("GET", "rooms", room, "members").get("chunk", ())
        present = (each for each in members if each["content"]["membership"] in ("join", "invite"))
        return {each["state_key"] for each in present} - {self.account}

    def is_private(self, peer: Peer) -> bool:
        return self.others(peer.room) == {peer.user}

    def explain_others(self, room: str, cause: str, language: Language) -> None:
        self._notify(room, cause, _OTHERS.say(language))

    def explain(self, peer: Peer, owner: Peer | None, cause: str, language: Language) -> None:
        """Says where to write instead: in the `owner`'s room, or else in one to pair in."""
        why = [_ENCRYPTED.say(language)] if self._is_encrypted(peer.room) else []
        if owner and self._is_usable(owner):
            how = _GO_BACK.say(language, link=_link(owner.room))
        elif why and (room := self._plain_room(peer.user)):
            how = _ACCEPT.say(language, link=_link(room))
        else:
            how = _MAKE_ONE.say(language) if why else ""
        self._notify(peer.room, cause, *why, how, _NEW_CODE.say(language) if owner else "")

    def _plain_room(self, user: str) -> str | None:
        """Returns an unencrypted room with only that user, and opens one if there is none."""
        try:
            for room in self._joined():
                if self._is_usable(Peer(user, room)):
                    return room
            asked = {"preset": "trusted_private_chat", "is_direct": True, "invite": [user]}
            room = str(self.api.call("POST", "createRoom", body=asked)["room_id"])
            if not self._is_encrypted(room):
                return room
            self.api.call("POST", "rooms", room, "leave", body={})  # this server encrypts them all
        except ChannelError as fault:
            log.warning("matrix: no unencrypted room was opened: %s", fault)
        return None

    def _is_usable(self, peer: Peer) -> bool:
        return (
            peer.room in self._joined()
            and self.is_private(peer)
            and not self._is_encrypted(peer.room)
        )

    def _joined(self) -> list[str]:
        return list(self.api.call("GET", "joined_rooms")["joined_rooms"])

    def _is_encrypted(self, room: str) -> bool:
        return self.api.has_state(room, ENCRYPTION)

    def _notify(self, room: str, cause: str, *lines: str) -> None:
        """Sends once for the event that is its `cause`. By default, a notice rings no phone."""
        body = "\n".join(filter(None, lines))
        self.api.post(room, f"notice-{cause}", {"msgtype": "m.notice", "body": body})


def _link(room: str) -> str:
    return f"https://matrix.to/#/{room}"
