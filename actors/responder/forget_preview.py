"""Tells the owner in chat what a request to forget would erase."""

from actors.runtime.payloads import PreviewForget
from actors.runtime.world import World
from actors.services.forget import in_chat, service
from actors.services.knowledge import profile
from actors.services.knowledge.instructions import pointed_at
from actors.services.memory.recall import recall
from actors.services.outbox.messages import enqueue_message
from config.language import Language, Phrase
from kind.jobs import Job
from kind.judge.rules import instructions
from kind.mind.outbox import MessageKind
from kind.mind.ranking.forms import holds_phrase
from kind.mind.ranking.topics import key_words
from kind.mind.sources import Role, Source
from kind.mind.text.words import clip
from kind.records import BLANK
from store.forget.plan import Affected, ForgetPlan
from store.tables.singletons import PendingForget

_MOST_MESSAGES = 12  # of the owner's, since each is shown
_SEARCHED = 500
_GUESSES = 3
_EXCERPT = 80

_NOT_FOUND = Phrase(
    "我没找到你说的那件事，什么都没有抹去。可以告诉我当时的原话里有哪个词。",
    "I can't find what you mean, so nothing was erased. Tell me a word that you used at the time.",
)
_TOO_MANY = Phrase(
    "这涉及太多消息，在这里列不完，什么都没有抹去。请说得具体些，或者用面板或 kin forget 来删。",
    "That takes in more messages than I can list here, so nothing was erased. "
    "Be more specific, or use the dashboard or `kin forget`.",
)
_WOULD_GO = Phrase("如果忘掉，这些会被抹去：", "Forgetting it would erase:")
_QUOTED = Phrase("「{text}」", "“{text}”")
_IN_STORY = Phrase("「{text}」（虚构故事）", "“{text}” (fiction)")
_OTHERS = Phrase(
    "另外 {count} 条回应或提到它的消息", "Other messages that answer or repeat it: {count}"
)
_NAMED = {
    "fact": Phrase("我记下的：{text}", "What I noted: {text}"),
    "node": Phrase("人或事：{text}", "A person or event: {text}"),
    "reminder": Phrase("提醒：{text}", "A reminder: {text}"),
}
_FILE = Phrase("我存着的文件：{name}", "My copy of a file: {name}")
_BAN_GOES = Phrase(
    "你让我别再提的那句话里也有它，所以那条要求会一起抹去",
    "Your request not to bring it up, since that names it too",
)
_ASK = Phrase(
    "抹去之后无法恢复。确定的话，回我「删除」。",
    'This cannot be undone. If you are sure, reply "erase it".',
)


def preview(payload: PreviewForget, job: Job, world: World) -> None:
    store, request = world.store, world.store.sources.get(payload.request_id)
    found = _meant(payload, request, world)
    with store.read():
        affected = ForgetPlan(store, [each.id for each in found]).find_affected() if found else None
    with world.finishing(job):
        if instructions.forgets_all(request.text):
            in_chat.tell(_TOO_MANY, request, world)
        elif affected is None:
            in_chat.tell(_NOT_FOUND, request, world)
        elif len(_owners(affected)) > _MOST_MESSAGES:
            in_chat.tell(_TOO_MANY, request, world)
        else:
            language = in_chat.language_for(request, world)
            bubbles = ["\n- ".join(_lines(affected, language, world)), _ASK.say(language)]
            # It quotes them, so it cites them, and loses its words with them.
            cited = [*(each for each in affected.sources.values() if each != request), request]
            message = enqueue_message(world, MessageKind.NOTICE, bubbles, "forget", cited)
            ids = tuple(each.id for each in found)
            store.singletons.pending_forget.set(
                PendingForget(message_id=message.id, source_ids=ids)
            )


def _meant(payload: PreviewForget, request: Source, world: World) -> list[Source]:
    """Returns the messages to forget. The request is among them if it gives the matter away."""
    sources, words = world.store.sources, payload.words
    found = sources.current(payload.source_ids)
    if words:
        # Only the index knows a word's other forms, and only the table has corrected messages.
        hits = [each for each, _ in recall(world, words, _SEARCHED // 10)]
        holding = [*sources.containing(words.split(), _SEARCHED), *hits]
        found += [each for each in holding if holds_phrase(each.shown, words)]
        if all(each == request for each in found):
            wanted = key_words(words)
            alike = [
                each
                for each in hits
                if each.role is Role.OWNER
                and each != request
                and 2 * sum(holds_phrase(each.shown, word) for word in wanted) >= len(wanted) > 0
            ]
            found = alike[:_GUESSES]
    elif not found:
        return pointed_at(request, world)
    said = {word for each in found for word in key_words(each.shown)}
    has_words = found and request.role is Role.OWNER  # /forget itself is stored without any
    gives_away = has_words and (words or not said.isdisjoint(key_words(request.text)))
    return list({each.id: each for each in (*found, *([request] if gives_away else []))}.values())


def _owners(affected: Affected) -> list[Source]:
    return [s for s in affected.sources.values() if s.role in (Role.OWNER, Role.OWNER_IN_STORY)]


def _lines(affected: Affected, language: Language, world: World) -> list[str]:
    owners = [each.shown for each in _owners(affected)]
    lines = [_WOULD_GO.say(language)]
    for each in _owners(affected):
        quoted = _IN_STORY if each.is_fiction else _QUOTED
        lines.append(quoted.say(language, text=clip(each.shown, _EXCERPT)))
    if others := len(affected.sources) - len(owners):
        lines.append(_OTHERS.say(language, count=others))
    for name, key in sorted(affected.deleted):
        text = service.entry_text(name, key, world) if name in _NAMED else None
        if text and text not in owners:
            lines.append(_NAMED[name].say(language, text=clip(text, _EXCERPT)))
    made = world.store.works.made
    for name, key in sorted(affected.deleted | affected.blanked):
        if name == made.name and (work := made.find(key)) and work.name != BLANK:
            lines.append(_FILE.say(language, name=work.name))
    bans = profile.bans(world).instructions
    if any((world.store.knowledge.facts.name, ban.id) in affected.deleted for ban in bans):
        lines.append(_BAN_GOES.say(language))
    return list(dict.fromkeys(lines))
