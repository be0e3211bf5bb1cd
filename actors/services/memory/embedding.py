"""The configured embedding model, and the queueing of sources that have no vector yet."""

from functools import lru_cache

from actors.runtime.payloads import EmbedNext
from actors.runtime.world import World
from config.models import secret
from kind.embedding import Embedder
from kind.jobs import JobState
from store.search.vectors import Progress

_shared = lru_cache(maxsize=1)(Embedder)


def current_embedder(world: World) -> Embedder | None:
    settings = world.settings.embedding
    if settings is None:
        return None
    key = secret(settings.api_key_env, world.environ) if settings.api_key_env else None
    return _shared(settings, key, world.home.path / "models")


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
