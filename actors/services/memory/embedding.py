"""The configured embedding model, and the queueing of sources that have no vector yet."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from statistics import median_low

from actors.runtime.payloads import EmbedNext
from actors.runtime.world import World
from config.models import secret
from kind.embedding import Embedder
from kind.jobs import JobState
from kind.mind.ranking import query
from store.search.vectors import Progress

_ROUGHLY_NEAR = 400
_SAMPLE, _SMALLEST_SAMPLE = 64, 3
_MOST_USUAL = 0.9

_shared = lru_cache(maxsize=1)(Embedder)


def current_embedder(world: World) -> Embedder | None:
    settings = world.settings.embedding
    if settings is None:
        return None
    key = secret(settings.api_key_env, world.environ) if settings.api_key_env else None
    return _shared(settings, key, world.home.models)


def schedule(world: World) -> None:
    """Enqueues embedding if any source lacks a vector."""
    embedder, store = current_embedder(world), world.store
    if embedder is None:
        return
    if embedder.ready:
        due = bool(store.vectors.after(current_progress(world, embedder).seq, 1))
    else:  # a model that cannot be loaded is one failed job, not one each minute
        failed = store.jobs.listed(JobState.QUARANTINED, 1000)
        due = all((job.kind, job.key) != (EmbedNext.kind, str(embedder.space)) for job in failed)
    if due and not store.jobs.exist(EmbedNext, states=[JobState.RUNNING]):
        world.enqueue(EmbedNext(space=embedder.space))


def current_progress(world: World, embedder: Embedder) -> Progress:
    progress = world.store.vectors.progress.get()
    return progress if progress.space == embedder.space else Progress(space=embedder.space)


class QueryVector:
    """Compares one text with the sources by meaning. With no vector, nothing is near."""

    def __init__(self, text: str, world: World) -> None:
        """Calls the embedding model, so it belongs outside any snapshot."""
        model, self._store = current_embedder(world), world.store
        self._space, self._vector = model.space if model else 0, None
        if model and text.strip():
            speakers = world.store.search.passages.speakers()
            self._vector = model.embed_query(query.without(speakers, text))

    @property
    def exists(self) -> bool:
        return self._vector is not None

    def nearest(self, among: Sequence[int] | None = None) -> list[int]:
        if self._vector is None:
            return []
        near = self._store.vectors.nearest(self._space, self._vector, _ROUGHLY_NEAR, among)
        leads = self.leads(near)
        return sorted(leads, key=lambda seq: -leads[seq])

    def leads(self, seqs: Iterable[int]) -> dict[int, float]:
        """How much nearer each source is than the usual one, where 1 is the same text.

        Models differ in what they give to unrelated texts, so a plain similarity says little.
        """
        found = self._similarities(seqs).items()
        return {seq: (value - self._usual) / (1 - self._usual) for seq, value in found}

    @cached_property
    def _usual(self) -> float:
        last = self._store.sources.last_seq()
        sample = self._similarities(range(1, last + 1, last // _SAMPLE + 1)).values()
        return min(median_low(sample), _MOST_USUAL) if len(sample) >= _SMALLEST_SAMPLE else 0

    def _similarities(self, seqs: Iterable[int]) -> dict[int, float]:
        if self._vector is None:
            return {}
        return self._store.vectors.similarities(self._space, self._vector, seqs)
