"""Validates each of a model's claims, and saves those that their evidence supports."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from actors.consolidator import summaries
from actors.runtime.world import World
from actors.services.knowledge import corrections
from actors.services.knowledge.editor import Editor
from actors.services.knowledge.facts import new_fact, save_fact
from actors.services.mind.writer import MindWriter
from kind.errors import Invalid
from kind.judge.consolidation import Answer, Batch
from kind.mind.knowledge import facts
from kind.mind.knowledge.claims import (
    Claim,
    EdgeClaim,
    EventClaim,
    FactClaim,
    NodeClaim,
    PersonClaim,
    VolumeClaim,
)
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Role, Source, has_owner

C = TypeVar("C", bound=Claim)


class Validator:
    """Saves one answer in the caller's transaction. Refusals never quote the model's words."""

    def __init__(self, world: World, judge: str, batch: Batch, historical: bool) -> None:
        self._world, self._knowledge = world, world.store.knowledge
        self._judge, self._corrected = judge, list[tuple[Fact, Fact]]()
        self._zone = world.settings.timezone
        self._writer = MindWriter(world, judge)
        self._editor = Editor(world, "consolidate", judge, historical)
        self._binder = Editor(world, "bind", judge, historical)
        self._new = {source.id for source in batch.new}
        self._shown = {source.id: source for source in (*batch.earlier, *batch.new)}
        # What a claim may refer to: everything shown, and the keys of claims already saved.
        self._facts = {fact.id: fact.id for fact in batch.facts}
        self._nodes = {node.id: node.id for node in batch.nodes}

    def file(self, answer: Answer, facts_only: bool) -> None:
        claims, switches = answer.claims, self._world.settings.consolidation
        self._each("fact", claims.facts, self._fact)
        if not facts_only:
            self._each("person", claims.people, self._person)
            if switches.events:
                self._each("event", claims.events, self._event)
            self._each("edge", claims.edges, self._edge)
            if switches.events and switches.volumes:
                self._each("volume", claims.volumes, self._volume)
        for wrong, right in self._corrected:
            corrections.drop_misnamed(wrong, right, self._judge, self._world)
        self._editor.refuse([*answer.malformed, *self._writer.refused])

    def _each(
        self, name: str, claims: Sequence[C], save: Callable[[C, list[Source]], None]
    ) -> None:
        for number, claim in enumerate(claims, start=1):
            with self._writer.section(f"{name} {number}"):
                cited = dict.fromkeys(claim.evidence_ids)
                if not cited.keys() <= self._shown.keys():
                    raise Invalid("it cites a message that was not shown")
                if not cited.keys() & self._new:
                    raise Invalid("it cites nothing new")
                save(claim, [self._shown[source_id] for source_id in cited])

    def _fact(self, claim: FactClaim, cited: list[Source]) -> None:
        ledger, zone = self._knowledge.facts, self._zone
        evidence = [source for source in cited if source.role is Role.OWNER]
        said = facts.quoted_source(claim, evidence)
        fields = claim.non_null("lasting", "kind", "subject", "importance", "cues")
        fact = new_fact(
            claim.text, said, self._world, since=facts.dated(claim, said, zone), **fields
        )
        if claim.kind == "instruction":
            if said.historical:
                raise Invalid("an imported message is no instruction to Kin")
            if any(each.kind == "instruction" for each in ledger.citing([said.id])):
                return  # it was kept when it was said, and may have been lifted since
            fact = fact.replace(lasting=True, is_ban=bool(claim.banned), cues=claim.banned)
        relation = claim.relation
        if relation == "new" or (relation == "supersedes" and facts.adds_a_role(claim)):
            other = None
        elif claim.fact in self._facts:
            other = ledger.get(self._facts[claim.fact])
        else:
            raise Invalid("it refers to a fact that was not shown")
        saved = save_fact(fact, relation, other, evidence, self._writer, self._world)
        if other and ledger.get(other.id).state == "corrected":
            self._corrected.append((other, saved))
        if claim.key:
            self._facts.setdefault(claim.key, saved.id)

    def _person(self, claim: PersonClaim, evidence: list[Source]) -> None:
        named = any(claim.name and claim.name in source.text for source in evidence)
        if claim.id not in self._nodes and not named:
            raise Invalid("the name stands in no cited message")
        self._upsert_node(claim, NodeKind.PERSON, evidence, self._editor, note=claim.note)

    def _event(self, claim: EventClaim, evidence: list[Source]) -> None:
        is_new = claim.id not in self._nodes
        event = self._upsert_node(claim, NodeKind.EVENT, evidence, self._editor, claim.corrects)
        if is_new and claim.summary:
            messages = self._knowledge.messages_of(event.id)
            summaries.save(event, claim.summary, messages, messages, self._judge, self._world)
        else:
            self._editor.summarise(event)

    def _edge(self, claim: EdgeClaim, evidence: list[Source]) -> None:
        if claim.kind == "evidenced" and not has_owner(evidence):
            raise Invalid("it cites none of the owner's messages")
        start, end = self._node(claim.from_id), self._node(claim.to_id)
        if start.id == end.id or claim.relation == "part_of":
            raise Invalid("an edge joins two different people or events")
        self._editor.link(start, claim.relation, end, evidence, claim.kind, claim.label)

    def _volume(self, claim: VolumeClaim, evidence: list[Source]) -> None:
        events = [self._node(each, NodeKind.EVENT) for each in dict.fromkeys(claim.events)]
        if claim.id not in self._nodes and len(events) < 2:
            raise Invalid("a volume binds two events or more")
        volume = self._upsert_node(claim, NodeKind.VOLUME, evidence, self._binder)
        for event in events:
            self._binder.link(event, "part_of", volume, evidence)

    def _upsert_node(
        self,
        claim: NodeClaim,
        kind: NodeKind,
        evidence: list[Source],
        editor: Editor,
        corrects: bool = False,
        note: str = "",
    ) -> Node:
        """Creates or extends a claim's node. Matches by id only, so namesakes are never merged."""
        if not has_owner(evidence):
            raise Invalid("it cites none of the owner's messages")
        if claim.id in self._nodes:
            return editor.grow(self._node(claim.id, kind), evidence, corrects)
        if not claim.name:
            raise Invalid("it is neither shown nor named")
        node = editor.grow(editor.blank(kind, claim.name, evidence).replace(note=note), evidence)
        self._nodes[claim.id] = node.id
        return node

    def _node(self, reference: str, kind: NodeKind | None = None) -> Node:
        if reference not in self._nodes:
            raise Invalid("it refers to something that was neither shown nor kept")
        node = self._knowledge.nodes.get(self._nodes[reference])
        if kind and node.kind is not kind:
            raise Invalid(f"it takes a {node.kind} for a {kind}")
        return node
