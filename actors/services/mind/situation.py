"""Builds the `Situation`: all that a prompt is made from."""

from collections.abc import Sequence
from typing import TypeVar

from actors.runtime.world import World
from actors.services.memory.recall import recall
from actors.services.mind import findings, snapshot
from kind import memory_files
from kind.judge.interface import Situation
from kind.mind.knowledge.facts import Fact
from kind.mind.outbox import ACCEPTED, MessageKind
from kind.mind.sources import Role, Source
from kind.mind.state import Mind
from kind.mind.text import speech
from kind.records import Entry

_RECENT = 20
_MEMORIES = 6
_FACTS = 12
_UNDERSTANDINGS = 5
E = TypeVar("E", bound=Entry)


def facts(world: World, memories: Sequence[Source]) -> list[Fact]:
    """Returns the facts citing the memories, mistakes first, each past one with its successor."""
    knowledge, rank = world.store.knowledge, {source.id: n for n, source in enumerate(memories)}

    def place(fact: Fact) -> int:
        return min(rank.get(cited, len(rank)) for cited in fact.evidence_ids)

    found = {each.id: each for each in knowledge.mistakes_in(list(rank))}
    for fact in sorted(knowledge.facts_from(list(rank)), key=place):
        line = knowledge.facts.of_line(fact.line) if fact.state == "superseded" else []
        successors = (each for each in line if each.state == "current" and each.sound)
        found |= {each.id: each for each in (fact, *successors)}
    return list(found.values())


def build_situation(
    world: World,
    subject: Sequence[Source],
    recent: Sequence[Source] | None = None,
    *,
    recalling: bool = True,
) -> Situation:
    """Builds a judge's input, without entries under review or evidence that it cannot cite.

    After a correction the judge therefore starts clean, and restates the matter.
    """
    store, now = world.store, world.now()
    query = " ".join(source.text for source in subject if source.role is not Role.INTERNAL)
    at_hand = len(subject) + (_RECENT if recent is None else len(recent))
    # Outside the snapshot, which must not stay open during a call to an embedding server.
    found = recall(world, query, _MEMORIES + at_hand) if recalling else []
    with store.read():
        state = snapshot.full_snapshot(world)
        if recent is None:
            recent = store.sources.conversation(now, _RECENT)
        shown = {source.id for source in (*subject, *recent)}
        # Shown again as background, a filtered message would get every later call filtered.
        filtered = store.appraisals.skipped([*shown, *(source.id for source, _ in found)])
        recent = [source for source in recent if source.id not in filtered]
        shown |= filtered
        lately = [
            *(message.gist for message in store.outbox.sent_since(now - speech.RECENT)),
            *(
                bubble.text
                for message in store.outbox.pending(MessageKind.REPLY)
                for bubble in store.bubbles.of(message.id)
                if bubble.state is not ACCEPTED
            ),
        ]
        understandings = store.understandings.latest(_UNDERSTANDINGS)
        memories = [source for source, _ in found if source.id not in shown][:_MEMORIES]
        return Situation(
            settings=world.settings.model_copy(update={"affect": snapshot.effective_affect(world)}),
            persona=world.config.persona,
            mind=_citable(state, world),
            hints=snapshot.hints(world, state),
            rhythm=snapshot.current_rhythm(world),
            subject=list(subject),
            recent=recent,
            memories=memories,
            understandings=[each for each in understandings if not each.needs_review],
            said=lately,
            facts=facts(world, memories)[:_FACTS],
            habits=snapshot.active_habits(world),
            findings=findings.for_prompt(state.desires, [*subject, *memories], world),
            memory_files=memory_files.for_prompt(world.home.memory),
        )


def _citable(mind: Mind, world: World) -> Mind:
    """Drops the concerns and desires under review, and replaced evidence from the rest."""
    cited = {key for entry in (*mind.concerns, *mind.desires) for key in entry.evidence_ids}
    replaced = {key for key, each in world.store.sources.by_ids(cited).items() if each.replaced_by}

    def shown(entries: Sequence[E]) -> tuple[E, ...]:
        return tuple(
            entry.replace(evidence_ids=tuple(k for k in entry.evidence_ids if k not in replaced))
            for entry in entries
            if not entry.needs_review
        )

    return mind.replace(concerns=shown(mind.concerns), desires=shown(mind.desires))
