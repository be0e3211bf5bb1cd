"""What consolidation makes of the sources: facts, events, volumes and the graph."""

from collections.abc import Iterable, Sequence

from kind.mind.knowledge.events import basis
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import NodeKind
from kind.mind.sources import Role, Source
from store.db.database import Database
from store.db.history import History
from store.tables.knowledge.backlog import Backlog
from store.tables.knowledge.facts import Facts
from store.tables.knowledge.graph import Edges, Edits, Members, Nodes, Summaries
from store.tables.sources import Sources


class Knowledge:
    def __init__(self, db: Database, history: History) -> None:
        self._sources = Sources(db)
        self.facts = Facts(db, history)
        self.nodes = Nodes(db, history)
        self.edges = Edges(db, history)
        self.summaries = Summaries(db, history)
        self.members = Members(db)
        self.edits = Edits(db)
        self.backlog = Backlog(db)

    def facts_from(self, source_ids: list[str]) -> list[Fact]:
        """Returns the sound facts, current or past, that cite any of these sources."""
        return [fact for fact in self.facts.citing(source_ids) if fact.sound]

    def mistakes_in(self, source_ids: list[str]) -> list[Fact]:
        """Returns these sources' facts that the owner corrected, and their replacements."""
        wrong = [fact for fact in self.facts.citing(source_ids) if fact.state == "corrected"]
        lines = dict.fromkeys(fact.line for fact in wrong)
        right = (fact for line in lines for fact in self.facts.of_line(line))
        return [
            *(fact for fact in wrong if not fact.needs_review),
            *(fact for fact in right if fact.state == "current" and fact.sound),
        ]

    def corrections_of(self, source_ids: list[str]) -> dict[str, Source]:
        """Returns, for each source whose fact the owner has corrected, their last word on it."""
        wrong = (fact for fact in self.facts.citing(source_ids) if fact.corrected_by_id)
        return {
            key: correction
            for fact in wrong
            for correction in self.as_corrected([self._last_corrected(fact).corrected_by_id or ""])
            for key in fact.evidence_ids
            if key != correction.id
        }

    def _last_corrected(self, fact: Fact) -> Fact:
        """Follows a mistake through the corrections that proved to be mistakes too."""
        seen = {fact.id}
        while fact.state == "corrected" and (after := self.facts.find(fact.replaced_by or "")):
            if after.id in seen or not after.corrected_by_id:
                break
            fact = after
            seen.add(fact.id)
        return fact

    def messages_of(self, node_id: str) -> list[Source]:
        """Returns a node's messages, oldest first, each replaced by its correction if any."""
        return self.as_corrected(member.source_id for member in self.members.of(node_id))

    def summaries_within(self, stretch: Sequence[Source]) -> list[tuple[str, list[Source]]]:
        """Returns the current summary and messages of each event wholly within `stretch`."""
        ids, found = {source.id for source in stretch}, []
        for node in self.nodes.by_ids(self.members.nodes_of(list(ids))):
            if node.kind is NodeKind.EVENT and node.sound:
                summary, messages = self.summaries.of(node.id), self.messages_of(node.id)
                current = summary and summary.basis == basis(messages) and not summary.needs_review
                if summary and current and ids.issuperset(each.id for each in messages):
                    found.append((summary.text, messages))
        return found

    def as_corrected(self, source_ids: Iterable[str]) -> list[Source]:
        found: dict[str, Source] = {}
        for source in self._sources.named(source_ids):
            latest = self.as_corrected([source.replaced_by]) if source.replaced_by else [source]
            found |= {each.id: each for each in latest if each.role is not Role.INTERNAL}
        return list(found.values())
