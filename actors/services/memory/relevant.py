"""Chooses what comes to mind unasked in one turn: facts first, then the owner's own messages."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from actors.runtime.world import World
from actors.services.knowledge import profile
from actors.services.memory import recall
from actors.services.memory.embedding import QueryVector
from kind.errors import Damaged
from kind.mind.knowledge.bans import Bans
from kind.mind.knowledge.facts import Fact
from kind.mind.ranking import fact_search, turn
from kind.mind.ranking import query as queries
from kind.mind.ranking.query import Query
from kind.mind.ranking.scores import rarity
from kind.mind.sources import Role, Source

_FACTS = 12
_FACT_CANDIDATES = 30
_ALL_WITH_FACTS = 20_000
_ONE_TALK = timedelta(minutes=30)


class Relevant(NamedTuple):
    facts: Sequence[Fact] = ()
    memories: Sequence[Source] = ()


def bans_for(text: str, new_ids: Collection[str], recent: Sequence[Source], world: World) -> Bans:
    """Returns the bans, without those whose subject the owner has just raised."""
    talk = [s for s in recent if s.role is Role.OWNER and world.now() - s.at <= _ONE_TALK]
    return profile.bans(world).unless_raised(text, new_ids, talk)


def for_turn(text: str, recent: Sequence[Source], bans: Bans, limit: int, world: World) -> Relevant:
    """Returns nothing where nothing fits. Calls the embedding model, so it opens the snapshot."""
    store, now = world.store, world.now().astimezone(world.settings.timezone)
    talk = [source for source in recent if now - source.at <= _ONE_TALK]
    meant = turn.with_earlier(text, talk)
    query = turn.unasked(queries.read(meant, now), text)
    if not (query.terms or query.spans):
        return Relevant()
    with suppress(Damaged), store.db.translate_errors():  # talk goes on while the index is rebuilt
        vector = QueryVector(meant, world)
        with store.read():
            facts = _search_facts(query, vector, world)
            found = recall.best_sources(
                store, recall.search(store, query, limit, None, vector), limit
            )
        return Relevant(
            [fact for fact in facts if not bans.covers(fact.text, fact.evidence_ids)][:_FACTS],
            turn.owner_first(bans.without_covered(source for source, _ in found), query),
        )
    return Relevant()


def facts_about(text: str, world: World) -> list[Fact]:
    """Returns the current facts that share words with a text, best first."""
    return _search_facts(queries.read(text, world.now()), None, world)


def _search_facts(query: Query, vector: QueryVector | None, world: World) -> list[Fact]:
    store, index = world.store, world.store.search.passages
    among = index.extent()
    total = index.counts(index.sample([fact_search.ANY_FACT], among), among).get(
        fact_search.ANY_FACT
    )
    if not total:
        return []
    wanted = fact_search.wanted(query, queries.lookup_terms(query, int(total)))
    samples = index.sample(wanted, among)
    counts, unit = index.counts(samples, among), rarity(1, total)
    weights = {term: wanted[term] * rarity(n, total) / unit for term, n in counts.items()}
    seqs = index.best(samples, counts, weights, among, _FACT_CANDIDATES)
    if vector and vector.exists:
        seqs += vector.nearest(index.holders([fact_search.ANY_FACT], among, _ALL_WITH_FACTS))[
            :_FACTS
        ]
    leads = vector.leads(seqs) if vector else {}
    sources = store.sources.by_seqs(seqs).values()
    near = {source.id: leads.get(source.seq, 0) for source in sources}
    facts = [fact for fact in store.knowledge.facts_from(list(near)) if fact.is_searched]
    return fact_search.rank(facts, query, weights, near)
