"""Forgetting in chat: Kin says what would go, and only the owner's own live yes erases it.

No model can erase. It can only ask for the preview, which code writes and code hears the yes to.
"""

from datetime import datetime, timedelta

from actors.runtime.payloads import Forget, PreviewForget
from actors.runtime.world import World
from actors.services.outbox.messages import enqueue_message
from config.language import Language, Phrase
from kind.judge.rules import instructions, requests
from kind.mind.outbox import ACCEPTED, Message, MessageKind
from kind.mind.requests import DECLINED
from kind.mind.sources import Role, Source
from kind.mind.text.words import language_of
from store.forget import tombstones
from store.forget.plan import hide
from store.tables.singletons import PendingForget

ANSWER_WITHIN = timedelta(hours=1)
_LOOK_BACK = 10

_KEPT = Phrase("好，什么都没有抹去。", "All right, nothing was erased.")


def hear_answer(source: Source, world: World) -> bool:
    """Hears the answer to a preview. True if the message was only that."""
    stored = world.store.singletons.pending_forget
    pending = stored.get()
    preview = world.store.outbox.find(pending.message_id) if pending.message_id else None
    shown_at = _shown_at(preview, world) if preview else None
    # Only the very next message answers it. One that crossed it on the way is not that.
    if not (preview and shown_at and shown_at.replace(microsecond=0) <= source.at):
        return False
    stored.set(PendingForget())
    return _answers(pending, preview, shown_at, source, world)


def hear_request(source: Source, reply_at: datetime | None, world: World) -> None:
    """Hears a request to forget. Its preview waits for the reply, so that it is said last."""
    if (words := instructions.to_forget(source.text)) is not None:
        ask(PreviewForget(request_id=source.id, words=words), world, reply_at)


def ask(preview: PreviewForget, world: World, due_at: datetime | None = None) -> None:
    """Enqueues a preview, in place of any that waits for the same request."""
    if waiting := world.store.jobs.waiting(PreviewForget, preview.key):
        world.store.jobs.drop(waiting)
    world.enqueue(preview, due_at)


def call_off(event: Source, world: World) -> bool:
    """Drops a preview that waits for a yes, and says so. False if none was the last thing said."""
    stored, last = world.store.singletons.pending_forget, world.store.outbox.last()
    if last is None or stored.get().message_id != last.id:
        return False
    stored.set(PendingForget())
    tell(_KEPT, event, world)
    return True


def has_erased(source: Source, world: World) -> bool:
    """Whether a message was the yes to a preview."""
    answers = world.store.history.citing(source.id, _LOOK_BACK)
    heard = world.store.jobs.exist(Forget) or any(each.reason == "forget" for each in answers)
    return heard and any(instructions.agrees(source.text, explicitly=how) for how in (True, False))


def tell(phrase: Phrase, asked: Source, world: World, **fields: object) -> None:
    text = phrase.say(language_for(asked, world), **fields)
    enqueue_message(world, MessageKind.NOTICE, [text], "forget", [asked])


def language_for(asked: Source, world: World) -> Language:
    """A bare "yes" shows no language, so the owner's messages before it decide."""
    language = world.settings.language
    for source in (*world.store.sources.conversation(asked.at, _LOOK_BACK), asked):
        if source.role is Role.OWNER:
            language = language_of(source.text, language)
    return language


def _shown_at(preview: Message, world: World) -> datetime | None:
    """Returns when the last of the preview reached the owner, if all of it has."""
    bubbles = world.store.bubbles.of(preview.id)
    sent = [each.sent_at for each in bubbles if each.state is ACCEPTED and each.sent_at]
    return max(sent) if sent and len(sent) == len(bubbles) else None


def _answers(
    pending: PendingForget, preview: Message, shown_at: datetime, source: Source, world: World
) -> bool:
    follows = source.channel == preview.channel and source.at <= shown_at + ANSWER_WITHIN
    explicit = instructions.agrees(source.text, explicitly=True)
    firm = world.store.outbox.last() == preview and not instructions.only_nods(source.text)
    if follows and (requests.read(source.text) is DECLINED or instructions.declines(source.text)):
        tell(_KEPT, source, world)
    elif not (explicit or (follows and instructions.agrees(source.text, explicitly=False))):
        return False
    elif follows and not preview.needs_review and (explicit or firm):
        hide(world.store, pending.source_ids)
        world.enqueue(Forget(source_ids=pending.source_ids, answer_id=source.id))
        tombstones.append(world.home.tombstones, set(pending.source_ids))
    else:  # it is late, or weak, or may be meant for something else, so Kin asks again
        ask(PreviewForget(request_id=source.id, source_ids=pending.source_ids), world)
    return True
