"""Saves facts, orders the versions of each, and keeps the search keys up to date."""

from collections.abc import Iterable, Sequence
from typing import Any

from actors.runtime.payloads import ReadStatements, Tick
from actors.runtime.world import World
from actors.services.mind.writer import MindWriter
from config.language import Phrase
from kind.errors import Invalid
from kind.mind.history import OWNER, Cause
from kind.mind.knowledge import facts
from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from kind.mind.ranking import fact_search
from kind.mind.sources import Source

_CHANGES_READ = 50

_REASONS = {
    "create": Phrase("对方亲口说的", "The owner said so"),
    "repeat": Phrase("对方又说了一次", "The owner said so again"),
    "correct": Phrase("对方说这不对", "The owner said that this was wrong"),
    "reweigh": Phrase("对方改了它的分量", "The owner changed its importance"),
    "lift": Phrase("对方收回了这个要求", "The owner lifted it"),
    "join": Phrase("说的是同一件事", "They are about the same thing"),
    "supersede": Phrase("后来情况变了", "Things have changed since"),
    "restore": Phrase("这是对方最后的说法", "It is the owner's last word on this"),
}


def schedule_statements(world: World) -> None:
    """Has the rules read the owner's new messages for facts."""
    if world.store.sources.last_seq() > world.store.knowledge.backlog.progress.get().statements:
        world.enqueue(ReadStatements())


def new_fact(text: str, said: Source, world: World, slot: str | None = None, **fields: Any) -> Fact:
    """Builds an unsaved fact. Those with the same `slot` share a line, and so supersede."""
    key = world.store.knowledge.facts.new_id()
    return Fact(id=key, line=f"slot:{slot}" if slot else key, text=text, said_at=said.at, **fields)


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
        raise Invalid("it refers to a fact that has been corrected", zh="它提到的事实已经被更正了")
    if other and corrects:
        fact = facts.in_place_of(fact, other)
    alike = [each for each in ledger.with_text(fact.text) if each.kind == fact.kind]
    if other and relation == "same":
        duplicate = other if facts.repeats(fact, other, zone) else None
    else:
        candidates = [each for each in alike if not (corrects and other and each.id == other.id)]
        duplicate = facts.duplicate(fact, candidates, zone)

    if duplicate:
        unseen = [source for source in evidence if source.id not in duplicate.evidence_ids]
        saved = facts.repeated(duplicate, fact)
        if unseen or saved != duplicate:
            saved = save(saved, "repeat", unseen)
    else:
        # A superseded fact that is stated again rejoins the same line.
        ended = next((each for each in alike if each.state == "superseded"), None)
        saved = save(fact.replace(line=(other or ended or fact).line), "create", evidence)
    if other and corrects:
        # The old fact does not cite the new message, so that forgetting that one cannot blank it.
        wrong = other.replace(state="corrected", replaced_by=saved.id, needs_review=False)
        save(wrong.replace(corrected_by_id=other.corrected_by_id or evidence[-1].id), "correct")
    if other and other.line != saved.line:
        for each in ledger.of_line(other.line):
            save(each.replace(line=saved.line), "join")
    arrange(saved.line, world)
    same_keys = duplicate and duplicate.sound and duplicate.cues == saved.cues
    cited = [each.id for each in evidence] if same_keys else saved.evidence_ids
    set_keys([*cited, *(other.evidence_ids if other else ())], world)
    return saved


def reweigh(fact: Fact, importance: int, world: World) -> Fact:
    reason = _REASONS["reweigh"].say(world.settings.language)
    cause = Cause("reweigh", reason, world.now(), judge=OWNER)
    return world.store.knowledge.facts.save(fact.replace(importance=importance), cause)


def was_weighed(fact: Fact, world: World) -> bool:
    """Whether the owner or a host chose its importance, which a model then leaves alone."""
    changes = world.store.history.of_entry(world.store.knowledge.facts.name, fact.id, _CHANGES_READ)
    return any(each.action == "reweigh" for each in changes)


def lift(instruction: Fact, said: Source | None, judge: str, world: World) -> None:
    """Withdraws an instruction, with the earlier ones that it superseded.

    The message is named but not cited, so that forgetting it leaves the instruction's words alone.
    """
    ledger, reason = world.store.knowledge.facts, _REASONS["lift"].say(world.settings.language)
    cause = Cause("lift", reason, world.now(), judge=judge, origin=said.id if said else None)
    for each in ledger.of_line(instruction.line):
        ledger.save(each.replace(state="withdrawn"), cause)
        set_keys(each.evidence_ids, world)
    world.enqueue(Tick())  # what a ban held back may be said now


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
            set_keys(fact.evidence_ids, world)


def set_keys(source_ids: Iterable[str], world: World) -> None:
    store = world.store
    sources = store.sources.by_ids(source_ids)
    known = store.knowledge.facts_from(list(sources))
    for source in sources.values():
        resting = [fact for fact in known if source.id in fact.evidence_ids]
        store.search.set_keys(source, fact_search.keys_of(resting))
