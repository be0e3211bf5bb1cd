"""Keeps and lifts the owner's standing instructions, as their message is saved."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import dropwhile

from actors.runtime.world import World
from actors.services.knowledge import facts
from actors.services.mind.writer import MindWriter
from actors.services.outbox.messages import enqueue_message
from config.language import Phrase
from kind.judge.rules import RulesJudge, matching
from kind.judge.rules import instructions as rules
from kind.mind.knowledge.claims import MAX_CUES
from kind.mind.knowledge.facts import Fact
from kind.mind.outbox import MessageKind
from kind.mind.ranking.forms import form_of, holds_phrase, is_han, plain
from kind.mind.ranking.topics import key_words, topics_of
from kind.mind.sources import Role, Source
from kind.mind.text.words import language_of

_LOOK_BACK = 30
_POINTS_BACK = timedelta(days=1)
_ONE_BREATH = timedelta(minutes=1)  # between two messages of one turn

_KEPT = Phrase("好，记下了：「{text}」", "Noted, and I'll keep to it: “{text}”")
_BAN = Phrase("以后别再提{subjects}", "Don't bring up {subjects} again")
_OR = Phrase("和", " or ")
_LIFTED = Phrase("好，这一条不算了：「{text}」", "All right, this no longer holds: “{text}”")


def on_owner_message(source: Source, confirm: bool, world: World) -> None:
    """Applies what the rules can read, under either judge. A model may add to it with its tool."""
    lifted, found = _lifted_by(source, world), rules.read(source.text)
    for each in lifted:
        facts.lift(each, source, RulesJudge.name, world)
    allowed = rules.lifted(source.text)
    kept = [rest for each in lifted if (rest := _keep_the_rest(each, allowed, world))]
    kept += [_keep_by_rules(each, source, world) for each in found]
    if confirm:
        language = language_of(source.text, world.settings.language)
        for phrase, fact in [(_KEPT, each) for each in kept] or [
            (_LIFTED, each) for each in lifted
        ]:
            cited = [*world.store.sources.current(set(fact.evidence_ids) - {source.id}), source]
            bubbles = [phrase.say(language, text=fact.text)]
            enqueue_message(world, MessageKind.NOTICE, bubbles, "instruction", cited)


def relearn(source: Source, world: World) -> None:
    """Reads an instruction again after what it pointed at was forgotten."""
    for each in rules.read(source.text):
        keep(each.quote, [source], RulesJudge.name, world, each.slot, each.subjects)


def keep(
    text: str,
    evidence: Sequence[Source],
    judge: str,
    world: World,
    slot: str | None = None,
    banned_words: Sequence[str] | None = None,
) -> Fact:
    """Saves an instruction. `evidence` ends with the request, after any messages that it bans."""
    ban = {"is_ban": banned_words is not None, "cues": tuple(banned_words or ())[:MAX_CUES]}
    fact = facts.new_fact(text, evidence[-1], world, slot, kind="instruction", importance=3, **ban)
    return facts.save_fact(fact, "new", None, evidence, MindWriter(world, judge), world)


def with_named_ban(instruction: Fact) -> Fact:
    """Makes a ban of an instruction that reads as one. Cues that it has name the subject too."""
    if bans := [each for each in rules.read(instruction.text) if each.bans is not None]:
        named = (subject for each in bans for subject in each.subjects or ())
        words = tuple(dict.fromkeys((*named, *instruction.cues)))
        return instruction.replace(is_ban=True, cues=words[:MAX_CUES])
    return instruction


def pointed_at(request: Source, world: World) -> list[Source]:
    """Returns what "that" means: the rest of the message, or else the owner's last real turn."""
    if len(key_words(rules.without_requests(request.text))) > 1:
        return [request]
    said = world.store.sources.conversation(request.at, _LOOK_BACK)
    lately = (s for s in reversed(said) if s.id != request.id and request.at - s.at < _POINTS_BACK)

    def is_told(source: Source) -> bool:
        return source.role is Role.OWNER and bool(key_words(rules.without_requests(source.text)))

    # With no model, no reply divides one turn from the next, so a pause must.
    turn = list[Source]()
    for source in dropwhile(lambda each: not is_told(each), lately):
        if not is_told(source) or (turn and turn[0].at - source.at > _ONE_BREATH):
            break
        turn.insert(0, source)
    return turn


def slot_of(instruction: Fact) -> str | None:
    return instruction.line.removeprefix("slot:") if instruction.line.startswith("slot:") else None


def _lifted_by(source: Source, world: World) -> list[Fact]:
    current = [f for f in world.store.knowledge.facts.instructions() if f.said_at <= source.at]
    allowed = rules.lifted(source.text)
    # "You can talk about it again" means the latest ban.
    bans = sorted((each for each in current if each.is_ban), key=lambda each: each.said_at)
    latest = bans[-1:] if "" in allowed else []
    # Allowing "my sister" ends a ban on just that, before one on "my sister's divorce".
    exact = {w: [ban for ban in bans if form_of(w) in map(form_of, ban.cues)] for w in allowed}

    def is_lifted(fact: Fact) -> bool:
        if (slot := slot_of(fact)) and rules.frees(source.text, slot, fact.text):
            return True
        if slot == "address":  # "you can call me Lin again" only says it once more
            return False
        named = [w for w in allowed if not (fact.is_ban and exact[w]) or fact in exact[w]]
        return any(holds_phrase(text, w) for text in (fact.text, *fact.cues) for w in named)

    return [each for each in current if each in latest or is_lifted(each)]


def _keep_the_rest(ban: Fact, allowed: Sequence[str], world: World) -> Fact | None:
    """Bans anew the other subjects of a ban that was lifted for some of them."""

    def is_allowed(subject: str) -> bool:
        return any(holds_phrase(subject, words) for words in allowed)

    evidence = sorted(world.store.sources.current(ban.evidence_ids), key=lambda each: each.at)
    if not (ban.is_ban and evidence):
        return None
    # Its cues may be several names for one subject, so only the owner's wording can tell.
    wording = ban.text if banned_in(ban.text) else evidence[-1].text
    named = [each for each in banned_in(wording) if any(holds_phrase(c, each) for c in ban.cues)]
    left = [each for each in named if not is_allowed(each)]
    if not left or left == named:
        return None
    language = language_of(wording, world.settings.language)
    subjects = _OR.say(language).join(_as_written(each, wording) for each in left)
    cues = [cue for cue in ban.cues if not is_allowed(cue)]
    return keep(_BAN.say(language, subjects=subjects), evidence, RulesJudge.name, world, None, cues)


def banned_in(text: str) -> list[str]:
    """Returns the subjects that a text bans by name."""
    return [subject for each in rules.read(text) for subject in each.subjects or ()]


def _as_written(subject: str, text: str) -> str:
    pattern = rf"(?:\b(?:my|the|our) |我的?|(?<![a-z])){re.escape(subject)}"
    match = re.search(pattern, matching.plain(text))
    return text[match.start() : match.end()] if match else subject


def _keep_by_rules(found: rules.Instruction, source: Source, world: World) -> Fact:
    meant, words = [], found.subjects
    if found.bans == "":
        meant = pointed_at(source, world)
        words = _particular_words(" ".join(rules.without_requests(each.text) for each in meant))
    return keep(found.quote, [*meant, source], RulesJudge.name, world, found.slot, words)


def _particular_words(text: str) -> list[str]:
    """Leaves out everyday words such as 家里, or any talk of home would count as raising it."""
    rest, words = plain(text), key_words(text)
    for word in words:
        form = form_of(word)
        # A pair such as 伟钱 is no word, though one of its characters has a topic.
        if topics_of(form) and not (is_han(form) and any(map(topics_of, form))):
            rest = re.sub(rf"(?<![a-z]){re.escape(word)}(?![a-z])", " ", rest)
    return key_words(rest) or words
