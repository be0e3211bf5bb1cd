"""Searches memory: the store finds candidates, and the ranking rules score them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from actors.runtime.world import World
from actors.services.memory.embedding import QueryVector
from kind.errors import Damaged
from kind.mind.ranking import query as queries
from kind.mind.ranking import query_expansion, turn
from kind.mind.ranking.forms import needle
from kind.mind.ranking.query import Query
from kind.mind.ranking.scores import REACH, TOLD_WITHIN, Ranking, rarity
from kind.mind.sources import Source, containing_neighbour, shown_once
from store import Store
from store.search.passages import Seqs

_CANDIDATES = 40
_NEARBY = 0.5  # what a candidate earns from the terms of the messages around it
_LEADERS = 20
_BUBBLES = 12  # of one reply, at most
_EVER = datetime(1900, 1, 1, tzinfo=UTC)


def recall(
    world: World, query: str, limit: int, *, as_of: datetime | None = None, deep: bool = False
) -> list[tuple[Source, float]]:
    """Returns sources with their scores, best first. `as_of` searches as if at that time."""
    store = world.store
    asked = queries.read(query, (as_of or world.now()).astimezone(world.settings.timezone))
    with suppress(Damaged), store.db.translate_errors():  # talk goes on while the index is rebuilt
        vector = QueryVector(query, world)
        with store.read():
            scores = search(store, asked, limit, as_of, vector)
            if deep and world.settings.recall.deep:
                scores = _expand_query(store, asked, scores, limit, as_of)
            return best_sources(store, scores, limit, as_of)
    return []


def best_sources(
    store: Store, scores: Mapping[int, float], limit: int, as_of: datetime | None = None
) -> list[tuple[Source, float]]:
    """Loads the best sources. One that the owner has put right follows its correction."""
    best = sorted(scores, key=lambda seq: -scores[seq])[:limit]
    sources = store.sources.by_seqs(best)
    duplicates = _duplicate_replies(store, list(sources.values()))
    corrections = store.knowledge.corrections_of([source.id for source in sources.values()])
    hits: dict[str, tuple[Source, float]] = {}
    for seq in (seq for seq in best if seq in sources and seq not in duplicates):
        for source in filter(None, (corrections.get(sources[seq].id), sources[seq])):
            if as_of is None or source.at <= as_of:
                hits.setdefault(source.id, (source, scores[seq]))
    return list(hits.values())[:limit]


def _duplicate_replies(store: Store, hits: list[Source]) -> set[int]:
    """Returns the seqs of whole replies among the hits whose bubbles are hits too."""
    duplicates = set[int]()
    for whole in containing_neighbour(hits):
        near = store.sources.by_seqs(range(whole.seq - _BUBBLES, whole.seq + _BUBBLES + 1))
        if whole not in shown_once([near[seq] for seq in sorted(near)]):
            duplicates.add(whole.seq)
    return duplicates


def search(
    store: Store,
    query: Query,
    limit: int,
    as_of: datetime | None = None,
    vector: QueryVector | None = None,
) -> dict[int, float]:
    """Returns the scores of the sources that fit a query, by seq."""
    index, wanted = store.search.passages, max(limit, _CANDIDATES)
    among = index.between(_EVER, as_of) if as_of else index.extent()
    total = among.last - among.first + 1
    samples = index.sample(queries.lookup_terms(query, total), among)
    counts = index.counts(samples, among)
    weights = {term: query.terms[term] * rarity(count, total) for term, count in counts.items()}
    ranking = Ranking(query, weights, turn.least_weight(query, weights, total))

    def read(seqs: Iterable[int], most: int = -1) -> None:
        passages = index.read((seq for seq in seqs if seq not in ranking.passages), as_of, most)
        ranking.add(passages, vector.leads(each.seq for each in passages) if vector else {})

    def best_of(seqs: Seqs) -> list[int]:
        sampled = index.sample(counts, seqs)
        return index.best(sampled, index.counts(sampled, seqs), weights, seqs, wanted // 2)

    # Some will prove to be replaced, or later than `as_of`.
    most, nearby = (50 if as_of else 2) * wanted, 0 if query.is_unasked else _NEARBY
    read(index.best(samples, counts, weights, among, most, nearby), wanted)
    if query.form and len(counts) == len(query.terms) and min(counts.values(), default=0) > wanted:
        read(index.verbatim(needle(query.form), counts, among))
    read(vector.nearest() if vector else (), wanted // 2)
    for start, end in query.spans:
        read(best_of(index.between(start, end + TOLD_WITHIN)))
        read(index.latest(start, end, wanted // 2))
    windows = index.windows(ranking.leaders(_LEADERS), REACH)
    read({seq for before, after in windows.values() for seq in (*before, *after)})
    return ranking.scores(windows)


def _expand_query(
    store: Store, query: Query, scores: dict[int, float], limit: int, as_of: datetime | None
) -> dict[int, float]:
    index, tried, found = store.search.passages, set(query.terms), scores
    followed: set[int] = set()
    among = index.extent()
    for _ in range(query_expansion.ROUNDS - 1):
        hits = [seq for seq in found if seq not in followed][: query_expansion.FOLLOWED]
        followed.update(hits)
        clues = query_expansion.clues((each.form for each in index.read(hits, as_of)), tried)
        leads = query_expansion.leads(index.counts(index.sample(clues, among), among))
        if not leads:
            break
        tried.update(leads)
        further = search(store, Query(dict.fromkeys(leads, 1)), limit, as_of)
        fresh = {seq: score for seq, score in further.items() if seq not in followed}
        found = query_expansion.faded(fresh, found[hits[0]])
        scores = scores | {seq: max(score, scores.get(seq, 0)) for seq, score in found.items()}
    return scores
