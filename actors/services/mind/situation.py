"""Builds the `Situation`: all that a prompt is made from."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, TypeVar

from pydantic import JsonValue

from actors.runtime.world import World
from actors.services.intake import senses
from actors.services.knowledge import profile
from actors.services.memory import continuity, relevant
from actors.services.memory.relevant import Relevant
from actors.services.mind import findings, snapshot
from actors.services.outbox import voice
from actors.services.runs import eligibility
from kind import memory_files
from kind.judge.interface import Situation
from kind.mind.concerns import Concern
from kind.mind.desires import Desire
from kind.mind.knowledge.bans import Bans
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.profile import by_heading
from kind.mind.outbox import ACCEPTED, MessageKind
from kind.mind.sources import Role, Source
from kind.mind.state import Mind
from kind.mind.text import speech

_RECENT = 20
_MEMORIES = 6
_CUE_CHARS = 120
_FACTS = 16
_UNDERSTANDINGS = 5
_SAID = 12
_REMINDERS = 4
_APPRAISALS, _REFUSALS = 10, 3
_INTENTIONS = ("decision", "desire", "concern")
E = TypeVar("E", Concern, Desire)


def facts(world: World, memories: Sequence[Source], bans: Bans) -> list[Fact]:
    """Returns the facts citing the memories, mistakes first, each past one with its successor."""
    knowledge, rank = world.store.knowledge, {source.id: n for n, source in enumerate(memories)}

    def place(fact: Fact) -> int:
        return min(rank.get(cited, len(rank)) for cited in fact.evidence_ids)

    found = {each.id: each for each in knowledge.mistakes_in(list(rank))}
    for fact in sorted(knowledge.facts_from(list(rank)), key=place):
        line = knowledge.facts.current_in(fact.line) if fact.state == "superseded" else []
        successors = (each for each in line if each.sound)
        found |= {each.id: each for each in (fact, *successors)}
    return [f for f in found.values() if f.kind == "fact" and not bans.covers(f.text)]


def build_situation(
    world: World,
    subject: Sequence[Source],
    recent: Sequence[Source] | None = None,
    manifest: dict[str, list[dict[str, Any]]] | None = None,
    *,
    recalling: bool = True,
) -> Situation:
    """Builds a judge's input, without entries under review or evidence that it cannot cite.

    After a correction the judge therefore starts clean, and restates the matter.
    """
    store, now = world.store, world.now()
    query = " ".join(_about(source) for source in subject if source.role is not Role.INTERNAL)
    if recent is None:
        recent = store.sources.conversation(now, _RECENT)
    said = [source for source in subject if source.role is Role.OWNER]
    bans = relevant.bans_for(" ".join(s.text for s in said), [s.id for s in said], recent, world)
    limit = _MEMORIES + len(subject) + len(recent)
    # Outside the snapshot, which must not stay open during a call to an embedding server.
    found = relevant.for_turn(query, recent, bans, limit, world) if recalling else Relevant()
    abilities = _abilities(world) if recalling else {}
    with store.read():
        state = snapshot.full_snapshot(world)
        shown = {source.id for source in (*subject, *recent)}
        # Shown again as background, a filtered message would get every later call filtered.
        filtered = store.appraisals.skipped([*shown, *(source.id for source in found.memories)])
        recent = bans.without_covered(s for s in recent if s.id not in filtered)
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
        compacted_at = last.at if (last := continuity.position(world).last) else None
        settled, new = profile.settled_and_new(compacted_at, world) if recalling else ([], [])
        lines = settled + new
        known = {fact.id: fact for fact in found.facts if not shown.issuperset(fact.evidence_ids)}
        quoted = {line.text for line in lines} | {fact.text for fact in known.values()}
        fresh = (s for s in found.memories if s.id not in shown and s.text not in quoted)
        memories = list(fresh)[:_MEMORIES]
        known = {fact.id: fact for fact in (*known.values(), *facts(world, memories, bans))}
        in_profile = {line.id for line in lines}
        return Situation(
            settings=world.settings.model_copy(update={"affect": snapshot.effective_affect(world)}),
            persona=world.config.persona,
            mind=_citable(state, bans, world),
            hints=snapshot.hints(world, state),
            rhythm=snapshot.current_rhythm(world),
            subject=list(subject),
            recent=recent,
            memories=memories,
            understandings=[
                each
                for each in understandings
                if not (each.needs_review or bans.covers(each.meaning, each.evidence_ids))
            ],
            said=[text for text in lately if not bans.covers(text)][-_SAID:],
            facts=[fact for fact in known.values() if fact.id not in in_profile][:_FACTS],
            profile=by_heading(settled, now),
            new_in_profile=[line.text for line in new],
            manifest=None if manifest is None else _unbanned(manifest, bans),
            habits=snapshot.active_habits(world),
            findings=findings.for_prompt(state.desires, [*subject, *memories], world),
            memory_files=memory_files.for_prompt(world.home.memory),
            reminders=[
                each
                for each in store.reminders.ahead()[:_REMINDERS]
                if not (each.needs_review or bans.covers(each.text))
            ],
            abilities=abilities,
            refused=_refused(bans, world),
        )


def _about(source: Source) -> str:
    """Returns what a message should bring to mind: its words, and the start of what it carried."""
    carried = [each.text for each in (*source.attachments, source.quote) if each]
    return " ".join(
        [source.text, *(text[:_CUE_CHARS] for text in carried if text not in source.text)]
    )


def _abilities(world: World) -> dict[str, str | bool]:
    return {**eligibility.abilities(world), **senses.abilities(world), **voice.ability(world)}


def _refused(bans: Bans, world: World) -> list[str]:
    """Returns the last day's refused intentions. A refused score teaches a judge nothing."""
    since = world.now() - timedelta(days=1)
    lately = (each for each in world.store.appraisals.latest(_APPRAISALS) if each.at >= since)
    refusals = (
        why
        for each in lately
        for why in each.refused
        if why.startswith(_INTENTIONS) and not bans.covers(why, each.evidence_ids)
    )
    return list(dict.fromkeys(refusals))[-_REFUSALS:]


def _unbanned(manifest: dict[str, list[dict[str, Any]]], bans: Bans) -> dict[str, JsonValue]:
    """A summary stays even if it touches on a ban, since it stands for much else."""

    def stays(item: dict[str, Any]) -> bool:
        return item["kind"] == "summary" or not bans.covers(item["text"], item["source_ids"])

    return {name: [item for item in items if stays(item)] for name, items in manifest.items()}


def _citable(mind: Mind, bans: Bans, world: World) -> Mind:
    """Drops concerns and desires under review or banned, and replaced evidence from the rest."""
    cited = {key for entry in (*mind.concerns, *mind.desires) for key in entry.evidence_ids}
    replaced = {key for key, each in world.store.sources.by_ids(cited).items() if each.replaced_by}

    def is_banned(entry: Concern | Desire) -> bool:
        return entry.id in mind.contact.banned_ids and bans.covers_entry(entry)

    def shown(entries: Sequence[E]) -> tuple[E, ...]:
        return tuple(
            entry.replace(evidence_ids=tuple(k for k in entry.evidence_ids if k not in replaced))
            for entry in entries
            if not (entry.needs_review or is_banned(entry))
        )

    return mind.replace(concerns=shown(mind.concerns), desires=shown(mind.desires))
