"""The embedder gives each source a vector, in the order of arrival. Words never wait for it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

from actors.runtime.runner import JobHandler
from actors.runtime.world import World
from config.models import secret
from kind.embedding import Embedder, Vector
from kind.jobs import Job, JobPayload, JobState, Priority
from kind.judge.client import ModelError, ModelUnavailable
from store.search.vectors import Progress

_BATCH = 32
_shared = lru_cache(maxsize=1)(Embedder)


class EmbedNext(JobPayload):
    """Embed the next sources that have no vector in this space."""

    actor = "embedder"
    kind = "sweep"

    space: int

    @property
    def key(self) -> str:
        return str(self.space)


class Embed(JobPayload):
    """Some of a batch that failed. Halved at each failure, it ends as the text at fault."""

    actor = "embedder"
    kind = "embed"
    priority: ClassVar = Priority.URGENT

    space: int
    seqs: tuple[int, ...]


def current_embedder(world: World) -> Embedder | None:
    settings = world.settings.embedding
    if settings is None:
        return None
    key = secret(settings.api_key_env, world.environ) if settings.api_key_env else None
    return _shared(settings, key, world.home.path / "models")


def schedule(world: World) -> None:
    """Queues what is due, in the caller's transaction."""
    embedder, store = current_embedder(world), world.store
    if embedder is None:
        return
    if embedder.ready:
        due = bool(store.vectors.after(_progress(world, embedder).seq, 1))
    else:  # a model that cannot be loaded is one failed job, not one each minute
        failed = store.jobs.listed(JobState.QUARANTINED, 1000)
        due = all((job.kind, job.key) != (EmbedNext.kind, str(embedder.space)) for job in failed)
    if due and not store.jobs.exist(EmbedNext, states=[JobState.RUNNING]):
        world.enqueue(EmbedNext(space=embedder.space))


def embed_next(payload: EmbedNext, job: Job, world: World) -> None:
    embedder, store = current_embedder(world), world.store
    if embedder is None or embedder.space != payload.space:
        with world.finishing(job):
            schedule(world)
        return
    embedder.prepare()
    progress = _progress(world, embedder)
    seqs = store.vectors.after(progress.seq, _BATCH)
    vectors = _try(world, embedder, seqs)
    progress = progress.replace(seq=max(seqs, default=progress.seq))
    if vectors and (dimensions := len(next(iter(vectors.values())))) != progress.dimensions:
        # Another model under the same name: what was done before must be done again.
        seq = 0 if progress.dimensions else progress.seq
        progress = progress.replace(dimensions=dimensions, seq=seq)
    with world.finishing(job):
        _keep(world, embedder, seqs, vectors)
        store.vectors.progress.set(progress)
        schedule(world)


def embed(payload: Embed, job: Job, world: World) -> None:
    embedder = current_embedder(world)
    if embedder is None or embedder.space != payload.space:
        world.finish(job)
        return
    embedder.prepare()
    vectors = (_try if len(payload.seqs) > 1 else _vectors)(world, embedder, payload.seqs)
    with world.finishing(job):
        _keep(world, embedder, payload.seqs, vectors)


HANDLERS: dict[type[JobPayload], JobHandler] = {EmbedNext: embed_next, Embed: embed}


def _progress(world: World, embedder: Embedder) -> Progress:
    progress = world.store.vectors.progress.get()
    return progress if progress.space == embedder.space else Progress(space=embedder.space)


def _vectors(world: World, embedder: Embedder, seqs: Sequence[int]) -> dict[int, Vector]:
    sources = world.store.sources.by_seqs(seqs)
    texts = {seq: source.text for seq, source in sources.items() if source.text.strip()}
    if not texts:
        return {}
    vectors = embedder.embed(list(texts.values()), world.stopping.is_set)
    return dict(zip(texts, vectors, strict=True))


def _try(world: World, embedder: Embedder, seqs: Sequence[int]) -> dict[int, Vector] | None:
    """None if the fault lies with these texts. If even a greeting fails, it is the endpoint's."""
    try:
        return _vectors(world, embedder, seqs)
    except ModelUnavailable:
        raise
    except ModelError:
        try:
            embedder.embed(["hello"], world.stopping.is_set)
        except ModelError as error:
            raise ModelUnavailable(str(error)) from None
        return None


def _keep(
    world: World, embedder: Embedder, seqs: Sequence[int], vectors: dict[int, Vector] | None
) -> None:
    if vectors is not None:
        world.store.vectors.put(embedder.space, vectors)
        return
    middle = len(seqs) // 2
    for half in filter(None, (seqs[:middle], seqs[middle:])):
        world.enqueue(Embed(space=embedder.space, seqs=tuple(half)))
