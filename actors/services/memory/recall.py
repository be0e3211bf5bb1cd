"""Searches memory: the store finds candidates, and the ranking rules score them."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from actors.runtime.world import World
from actors.services.memory import embedding
from kind.errors import Damaged
from kind.mind.ranking import query as queries
from kind.mind.ranking import query_expansion
from kind.mind.ranking.forms import needle
from kind.mind.ranking.query import Query
from kind.mind.ranking.scores import REACH, TOLD_WITHIN, Ranking, rarity
from kind.mind.sources import Source, containing_neighbour, shown_once
from store import Store
from store.search.passages import Seqs

_CANDIDATES = 60
_LEADERS = 20
_BUBBLES = 12  # of one reply, at most
_ROUGHLY_NEAR = 400
_EVER = datetime(1900, 1, 1, tzinfo=UTC)

Similarities = Callable[[Iterable[int]], dict[int, float]]


def recall(
    world: World, query: str, limit: int, *, as_of: datetime | None = None, deep: bool = False
) -> list[tuple[Source, float]]:
    """Returns sources with their scores, best first. `as_of` searches as if at that time."""
    store = world.store
    asked = queries.read(query, (as_of or world.now()).astimezone(world.settings.timezone))
    try:
        with store.db.translate_errors():
            near, similarities = _by_meaning(world, query)
            with store.read():
                scores = _search(store, asked, limit, as_of, near, similarities)
                if deep and world.settings.recall.deep:
                    scores = _expand_query(store, asked, scores, limit, as_of)
                best = sorted(scores, key=lambda seq: -scores[seq])[:limit]
                sources = store.sources.by_seqs(best)
                duplicates = _duplicate_replies(store, list(sources.values()))
    except Damaged:  # the conversation goes on while the index is rebuilt
        return []
    return [(sources[seq], scores[seq]) for seq in best if seq in sources and seq not in duplicates]


def _duplicate_replies(store: Store, hits: list[Source]) -> set[int]:
    """Returns the seqs of whole replies among the hits whose bubbles are hits too."""
    duplicates = set[int]()
    for whole in containing_neighbour(hits):
        near = store.sources.by_seqs(range(whole.seq - _BUBBLES, whole.seq + _BUBBLES + 1))
        if whole not in shown_once([near[seq] for seq in sorted(near)]):
            duplicates.add(whole.seq)
    return duplicates


def _by_meaning(world: World, text: str) -> tuple[list[int], Similarities]:
    """Returns the nearest sources and a similarity function. Both are empty without a vector."""
    model, vectors = embedding.current_embedder(world), world.store.vectors
    if model is None or not text.strip():
        return [], _no_similarities
    vector = model.embed_query(queries.without(world.store.search.passages.speakers(), text))
    if vector is None:
        return [], _no_similarities
    candidates = vectors.nearest(model.space, vector, _ROUGHLY_NEAR)
    near = vectors.similarities(model.space, vector, candidates)
    nearest = sorted(near, key=lambda seq: -near[seq])
    return nearest, lambda seqs: vectors.similarities(model.space, vector, seqs)


def _no_similarities(seqs: Iterable[int]) -> dict[int, float]:
    return {}


def _search(
    store: Store,
    query: Query,
    limit: int,
    as_of: datetime | None,
    near: Iterable[int] = (),
    similarities: Similarities = _no_similarities,
) -> dict[int, float]:
    index, wanted = store.search.passages, max(limit, _CANDIDATES)
    among = index.between(_EVER, as_of) if as_of else index.extent()
    total = among.last - among.first + 1
    samples = index.sample(queries.lookup_terms(query, total), among)
    counts = index.counts(samples, among)
    weights = {term: query.terms[term] * rarity(count, total) for term, count in counts.items()}
    ranking = Ranking(query, weights)

    def read(seqs: Iterable[int], most: int = -1) -> None:
        passages = index.read((seq for seq in seqs if seq not in ranking.passages), as_of, most)
        ranking.add(passages, similarities(each.seq for each in passages))

    def best_of(seqs: Seqs) -> list[int]:
        sampled = index.sample(counts, seqs)
        return index.best(sampled, index.counts(sampled, seqs), weights, seqs, wanted // 2)

    # Some will prove to be replaced, or later than `as_of`.
    read(index.best(samples, counts, weights, among, (50 if as_of else 2) * wanted), wanted)
    if query.form and len(counts) == len(query.terms) and min(counts.values(), default=0) > wanted:
        read(index.verbatim(needle(query.form), counts, among))
    read(near, wanted // 2)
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
        further = _search(store, Query(dict.fromkeys(leads, 1)), limit, as_of)
        fresh = {seq: score for seq, score in further.items() if seq not in followed}
        found = query_expansion.faded(fresh, found[hits[0]])
        scores = scores | {seq: max(score, scores.get(seq, 0)) for seq, score in found.items()}
    return scores
