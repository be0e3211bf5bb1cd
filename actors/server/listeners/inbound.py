"""Saves a platform's messages from the owner, handles pairing, and discards all others."""

import secrets
from hashlib import sha256

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.services.intake import receive
from actors.services.outbox import messages
from config.channels import PlatformName
from config.language import Language, Phrase
from kind.channels.bot import (
    PARSE_ERRORS,
    Attachment,
    Batch,
    ChannelError,
    Incoming,
    Medium,
    Stopped,
)
from kind.errors import Interrupted
from kind.mind.contact import pairing
from kind.mind.contact.pairing import ChannelPairing, Invitation
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source, new_source, source_id
from kind.records import MAX_TEXT_BYTES

_MEDIA: dict[Medium, Phrase] = {
    "picture": Phrase("图片", "picture"),
    "voice": Phrase("语音", "voice message"),
    "video": Phrase("视频", "video"),
    "file": Phrase("文件", "file"),
}
_NOT_FETCHED = Phrase("未能下载", "could not be downloaded")
_UNREAD = Phrase("[Kin 读不了的一种消息]", "[a kind of message that Kin cannot read]")
_CUT = Phrase("\n[后面的内容超出长度上限]", "\n[the rest is past the length limit]")
_PAIRED = Phrase("配对成功，以后在这里聊。", "Paired. We can talk here from now on.")


class InboundHandler:
    def __init__(self, platform: PlatformName, world: World, stopped: Stopped) -> None:
        self._platform, self._world, self._stopped = platform, world, stopped
        self.invitation: Invitation | None = None  # never stored, so no export holds a code

    def invite(self) -> Invitation:
        code = "".join(secrets.choice("0123456789") for _ in range(pairing.CODE_DIGITS))
        self.invitation = Invitation(code=code, expires_at=self._world.now() + pairing.CODE_TTL)
        return self.invitation

    def link(self, account: str) -> ChannelPairing:
        paired = self._world.store.pairings.of(self._platform)
        same = paired.account == account
        return paired if same else ChannelPairing(id=self._platform, account=account)

    def save_batch(self, batch: Batch, account: str) -> None:
        """Saves a batch's messages, read receipts and cursor in one commit."""
        world, store = self._world, self._world.store
        received = [
            (self._source(message), message.reply_token)
            for message in batch.messages
            if not self._try_pairing(message, account) and self._is_new(message, self.link(account))
        ]
        stored = store.pairings.of(self._platform)
        if (
            not received
            and not batch.read
            and (account, batch.cursor) == (stored.account, stored.cursor)
        ):
            return
        with store.write(urgent=bool(received)):
            if self._stopped():  # the channel may have been removed meanwhile
                raise Interrupted
            paired = self.link(account)
            for source, reply_token in received:
                paired = paired.heard(source.at, reply_token)
            # Save the pairing first, since a reply depends on the send window that just opened.
            store.pairings.put(paired.replace(cursor=batch.cursor))
            for source, _ in received:
                receive.receive(world, [source], reply=True)
            for platform_id, at in batch.read.items():
                store.bubbles.mark_read(self._platform, platform_id, at)
            if received:
                store.outbox.make_due(self._platform, world.now())

    def _try_pairing(self, message: Incoming, account: str) -> bool:
        world, invitation, code = self._world, self.invitation, pairing.code_in(message.text)
        if not (code and invitation and invitation.stands(world.now())):
            return False
        if code != invitation.code:
            self.invitation = invitation.replace(wrong_tries=invitation.wrong_tries + 1)
            return False
        with world.store.write():
            paired = self.link(account).replace(
                owner=message.sender, paired_at=message.at, heard_at=None
            )
            world.store.pairings.put(paired.heard(world.now(), message.reply_token))
            greeting = [_PAIRED.say(world.settings.language)]
            messages.enqueue_message(
                world, MessageKind.NOTICE, greeting, "paired", [], channel=self._platform
            )
            world.store.outbox.make_due(self._platform, world.now())
            world.enqueue(Tick())
        self.invitation = None
        return True

    def _is_new(self, message: Incoming, paired: ChannelPairing) -> bool:
        """Whether the message is the owner's, and neither a duplicate nor the pairing code."""
        if message.sender != paired.owner:
            return False
        if pairing.code_in(message.text) and message.at == paired.paired_at:
            return False
        store, key = self._world.store, source_id(self._id(message))
        return not (store.sources.find(key) or store.tombstones.among([key]))

    def _id(self, message: Incoming) -> str:
        return f"{self._platform}:{_truncate(message.id, 200)}"

    def _source(self, message: Incoming) -> Source:
        language = self._world.settings.language
        files = [self._describe(each, language) for each in message.attachments]
        text = "\n".join([*files, message.text]).strip() or _UNREAD.say(language)
        if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
            note = _CUT.say(language)
            text = _truncate(text, MAX_TEXT_BYTES - len(note.encode())) + note
        now = self._world.now()
        at = min(message.at, now)  # the platform's clock may be ahead of this one
        text = _truncate(text, MAX_TEXT_BYTES)
        return new_source(self._id(message), Role.OWNER, text, now, at=at, channel=self._platform)

    def _describe(self, attachment: Attachment, language: Language) -> str:
        try:
            digest = f"sha256:{sha256(attachment.fetch(self._stopped)).hexdigest()}"
        except (ChannelError, *PARSE_ERRORS):
            digest = _NOT_FETCHED.say(language)
        parts = (_MEDIA[attachment.medium].say(language), *attachment.name.split(), digest)
        return f"[{' '.join(parts)}]"


def _truncate(text: str, limit: int) -> str:
    """Truncates text to valid Unicode of at most `limit` bytes."""
    return text.encode(errors="replace")[:limit].decode(errors="ignore")
