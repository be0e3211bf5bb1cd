"""Saves facts, orders the versions of each, and keeps the search keys up to date."""

from collections.abc import Iterable, Sequence

from actors.runtime.world import World
from actors.services.mind.writer import MindWriter
from config.language import Phrase
from kind.errors import Invalid
from kind.mind.history import Cause
from kind.mind.knowledge import facts
from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from kind.mind.sources import Source

_REASONS = {
    "create": Phrase("对方亲口说的", "The owner said so"),
    "repeat": Phrase("对方又说了一次", "The owner said so again"),
    "correct": Phrase("对方说这不对", "The owner said that this was wrong"),
    "join": Phrase("说的是同一件事", "They are about the same thing"),
    "supersede": Phrase("后来情况变了", "Things have changed since"),
    "restore": Phrase("这是对方最后的说法", "It is the owner's last word on this"),
}


def save_fact(
    fact: Fact,
    relation: str,
    other: Fact | None,
    evidence: Sequence[Source],
    writer: MindWriter,
    world: World,
) -> Fact:
    """Saves a fact that has `relation` to `other`, or adds its evidence to a duplicate."""
    ledger, zone = world.store.knowledge.facts, world.settings.timezone

    def save(entry: Fact, action: str, cited: Sequence[Source] = ()) -> Fact:
        reason = _REASONS[action].say(world.settings.language)
        return ledger.save(entry, writer.cause(action, reason, cited))

    # The owner has said that a disputed fact was wrong, not that it has changed.
    corrects = other and (relation == "corrects" or (other.needs_review and relation != "same"))
    if other and other.state not in TRUE_ONCE:
        raise Invalid("it refers to a fact that has been corrected")
    if other and corrects:
        fact = facts.in_place_of(fact, other)
    alike = ledger.with_text(fact.text)
    if other and relation == "same":
        duplicate = other if facts.repeats(fact, other, zone) else None
    else:
        candidates = [each for each in alike if not corrects or each != other]
        duplicate = facts.duplicate(fact, candidates, zone)

    if duplicate:
        unseen = [source for source in evidence if source.id not in duplicate.evidence_ids]
        saved = duplicate
        if unseen or duplicate.needs_review:
            saved = save(duplicate.replace(needs_review=False), "repeat", unseen)
    else:
        # A superseded fact that is stated again rejoins the same line.
        ended = next((each for each in alike if each.state == "superseded"), None)
        saved = save(fact.replace(line=(other or ended or fact).line), "create", evidence)
    if other and corrects:
        # The old fact does not cite the new message, so that forgetting that one cannot blank it.
        save(other.replace(state="corrected", replaced_by=saved.id, needs_review=False), "correct")
    if other and other.line != saved.line:
        for each in ledger.of_line(other.line):
            save(each.replace(line=saved.line), "join")
    arrange(saved.line, world)
    set_keys([*saved.evidence_ids, *(other.evidence_ids if other else ())], world)
    return saved


def arrange(line: str, world: World) -> None:
    """Makes the owner's latest statement the current fact of a line."""
    store, ledger = world.store, world.store.knowledge.facts
    known = {fact.id: fact for fact in ledger.of_line(line)}
    last_said = {
        fact.id: facts.last_said(fact, store.sources.named(fact.evidence_ids))
        for fact in known.values()
    }
    for fact in facts.arrange(list(known.values()), last_said, world.settings.timezone):
        if fact != known[fact.id]:
            action = "supersede" if fact.replaced_by else "restore"
            reason = _REASONS[action].say(world.settings.language)
            ledger.save(fact, Cause(action, reason, world.now()))


def set_keys(source_ids: Iterable[str], world: World) -> None:
    store = world.store
    sources = store.sources.by_ids(source_ids)
    known = store.knowledge.facts_from(list(sources))
    for source in sources.values():
        texts = [fact.text for fact in known if source.id in fact.evidence_ids]
        store.search.set_keys(source, texts)
