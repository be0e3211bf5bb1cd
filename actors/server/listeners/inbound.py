"""Saves a platform's messages from the owner, handles pairing, and discards all others."""

import secrets
from collections.abc import Callable

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.services.intake import media, supersede
from actors.services.intake.media import Upload
from actors.services.outbox import messages
from config.channels import PlatformName
from config.language import Phrase
from kind.channels.bot import (
    PARSE_ERRORS,
    Attachment,
    Audience,
    Batch,
    ChannelError,
    Incoming,
    Stopped,
)
from kind.errors import Interrupted
from kind.mind import chat_commands
from kind.mind.contact import pairing
from kind.mind.contact.pairing import ChannelPairing, Invitation
from kind.mind.media import MAX_ATTACHMENTS, MAX_BYTES, MediaState, Medium, Quote
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source, new_source, source_id
from kind.records import MAX_TEXT_BYTES

_HELD_BYTES = 3 * MAX_BYTES  # of downloads, before they are saved ahead of their batch

_UNREAD = Phrase("[Kin 读不了的一种消息]", "[a kind of message that Kin cannot read]")
_CUT = Phrase("\n[后面的内容超出长度上限]", "\n[the rest is past the length limit]")
_PAIRED = Phrase("配对成功，以后在这里聊。", "Paired. We can talk here from now on.")


class InboundHandler:
    def __init__(self, platform: PlatformName, world: World, stopped: Stopped) -> None:
        self._platform, self._world, self._stopped = platform, world, stopped
        self.invitation: Invitation | None = None  # never stored, so no export holds a code
        self._on_paired: Callable[[], object] | None = None

    def invite(self, on_paired: Callable[[], object] | None = None) -> Invitation:
        self._on_paired = on_paired
        code = "".join(secrets.choice("0123456789") for _ in range(pairing.CODE_DIGITS))
        self.invitation = Invitation(code=code, expires_at=self._world.now() + pairing.CODE_TTL)
        return self.invitation

    def link(self, account: str) -> ChannelPairing:
        paired = self._world.store.pairings.of(self._platform)
        same = paired.account == account
        return paired if same else ChannelPairing(id=self._platform, account=account)

    def audience(self, account: str) -> Audience:
        code = self.invitation
        return Audience(self.link(account).owner, bool(code and code.stands(self._world.now())))

    def save_batch(self, batch: Batch, account: str) -> None:
        """Saves a batch's messages, read receipts and cursor in one commit."""
        received: list[tuple[Incoming, list[Upload]]] = []
        for message in batch.messages:
            if not self._try_pairing(message, account) and self._is_new(
                message, self.link(account)
            ):
                received.append((message, self._download(message)))
            if sum(len(each.data) for _, uploads in received for each in uploads) > _HELD_BYTES:
                self._commit(received, Batch(cursor=self.link(account).cursor), account)
                received = []
        stored = self._world.store.pairings.of(self._platform)
        if received or batch.read or (account, batch.cursor) != (stored.account, stored.cursor):
            self._commit(received, batch, account)

    def _commit(
        self, received: list[tuple[Incoming, list[Upload]]], batch: Batch, account: str
    ) -> None:
        world, store = self._world, self._world.store
        with store.write(urgent=bool(received)):
            if self._stopped():  # the channel may have been removed meanwhile
                raise Interrupted
            paired = self.link(account)
            for message, _ in received:
                paired = paired.heard(min(message.at, world.now()), message.reply_token)
            # Save the pairing first, since a reply depends on the send window that just opened.
            store.pairings.put(paired.replace(cursor=batch.cursor))
            for message, uploads in received:
                self._save(message, uploads)
            for platform_id, at in batch.read.items():
                store.bubbles.mark_read(self._platform, platform_id, at)
            if received:
                store.outbox.make_due(self._platform, world.now())

    def _save(self, message: Incoming, uploads: list[Upload]) -> None:
        world, source = self._world, self._source(message)
        if message.edits:
            first = source_id(self._id(message.edits))
            old = supersede.latest_version(first, world)
            if old is None:
                if self._is_known(first):  # an edit must not bring back what was forgotten
                    return
                # Kin never had the original, so this stands for it, and later edits find it.
                source = source.replace(id=first, message_id=self._id(message.edits))
            elif old.role is Role.OWNER and (
                old.attachments or not chat_commands.read(source.text)
            ):
                supersede.edit(old, source, world)
                return
            # A command corrects nothing and cannot be corrected, so this is a new message.
        media.receive_with(world, source.replace(quote=self._quote(message)), uploads, reply=True)

    def _quote(self, message: Incoming) -> Quote | None:
        world, key = self._world, source_id(self._id(message.reply_to))
        bubble = message.reply_to and world.store.bubbles.sent_as(self._platform, message.reply_to)
        if bubble and not self._is_known(key):
            key = source_id(bubble.id)
            if not self._is_known(key):  # a notice is no source
                return Quote(role=Role.KIN, text=bubble.text)
        quoted = supersede.latest_version(key, world)
        is_forgotten = quoted is None and self._is_known(key)
        return (
            None
            if is_forgotten
            else media.quote_of(quoted, _truncate(message.quote, MAX_TEXT_BYTES))
        )

    def _try_pairing(self, message: Incoming, account: str) -> bool:
        world, invitation, code = self._world, self.invitation, pairing.code_in(message.text)
        if not (code and invitation and invitation.stands(world.now())):
            return False
        if code != invitation.code:
            paired = self.link(account)
            # A catch-up may bring the last pairing's code again, which is no guess.
            if message.sender != paired.owner or self._is_new(message, paired):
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
        if self._on_paired:
            self._on_paired()
        self.invitation = None
        return True

    def _is_new(self, message: Incoming, paired: ChannelPairing) -> bool:
        """Whether the message is the owner's, and neither a duplicate nor the pairing code."""
        if message.sender != paired.owner:
            return False
        if pairing.code_in(message.text) and message.at == paired.paired_at:
            return False
        return not self._is_known(source_id(self._id(message.id)))

    def _is_known(self, key: str) -> bool:
        store = self._world.store
        return bool(store.sources.find(key) or store.tombstones.among([key]))

    def _id(self, platform_id: str) -> str:
        return f"{self._platform}:{_truncate(platform_id, 200)}"

    def _source(self, message: Incoming) -> Source:
        language, text = self._world.settings.language, message.text.strip()
        if not (text or message.attachments):
            text = _UNREAD.say(language)
        if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
            note = _CUT.say(language)
            text = _truncate(text, MAX_TEXT_BYTES - len(note.encode())) + note
        now = self._world.now()
        at = min(message.at, now)  # the platform's clock may be ahead of this one
        text, name = _truncate(text, MAX_TEXT_BYTES), self._id(message.id)
        return new_source(name, Role.OWNER, text, now, at=at, channel=self._platform)

    def _download(self, message: Incoming) -> list[Upload]:
        if message.edits and self._is_known(first := source_id(self._id(message.edits))):
            old = supersede.latest_version(first, self._world)
            if old is None or old.role is Role.OWNER:
                return []  # the original's are kept, or were forgotten
        return list(map(self._upload, message.attachments[:MAX_ATTACHMENTS]))

    def _upload(self, each: Attachment) -> Upload:
        try:
            data, missing = each.fetch(self._stopped), None
        except (ChannelError, *PARSE_ERRORS):
            data, missing = b"", MediaState.NOT_FETCHED
        transcript = _truncate(each.transcript, MAX_TEXT_BYTES)
        return Upload(each.name, each.media_type, data, Medium(each.medium), transcript, missing)


def _truncate(text: str, limit: int) -> str:
    """Truncates text to valid Unicode of at most `limit` bytes."""
    return text.encode(errors="replace")[:limit].decode(errors="ignore")
