"""Computes a vector for each source, in order. Word search never waits for it."""

from collections.abc import Sequence

from actors.runtime.payloads import Embed, EmbedNext
from actors.runtime.world import World
from actors.services.memory.embedding import current_embedder, current_progress, schedule
from kind.embedding import Embedder, Vector
from kind.jobs import Job
from kind.judge.errors import ModelError, ModelUnavailable

_BATCH = 32


def embed_next(payload: EmbedNext, job: Job, world: World) -> None:
    embedder, store = current_embedder(world), world.store
    if embedder is None or embedder.space != payload.space:
        with world.finishing(job):
            schedule(world)
        return
    embedder.prepare()
    progress = current_progress(world, embedder)
    seqs = store.vectors.after(progress.seq, _BATCH)
    vectors = _try_embed(world, embedder, seqs)
    progress = progress.replace(seq=max(seqs, default=progress.seq))
    if vectors and (dimensions := len(next(iter(vectors.values())))) != progress.dimensions:
        # A different model under the same name: everything must be embedded again.
        seq = 0 if progress.dimensions else progress.seq
        progress = progress.replace(dimensions=dimensions, seq=seq)
    with world.finishing(job):
        _save_or_split(world, embedder, seqs, vectors)
        store.vectors.progress.set(progress)
        schedule(world)


def embed(payload: Embed, job: Job, world: World) -> None:
    embedder = current_embedder(world)
    if embedder is None or embedder.space != payload.space:
        world.finish(job)
        return
    embedder.prepare()
    vectors = (_try_embed if len(payload.seqs) > 1 else _vectors)(world, embedder, payload.seqs)
    with world.finishing(job):
        _save_or_split(world, embedder, payload.seqs, vectors)


def _vectors(world: World, embedder: Embedder, seqs: Sequence[int]) -> dict[int, Vector]:
    sources = world.store.sources.by_seqs(seqs)
    texts = {seq: source.shown for seq, source in sources.items() if source.shown.strip()}
    if not texts:
        return {}
    vectors = embedder.embed(list(texts.values()), world.stopping.is_set)
    return dict(zip(texts, vectors, strict=True))


def _try_embed(world: World, embedder: Embedder, seqs: Sequence[int]) -> dict[int, Vector] | None:
    """Embeds a batch. Returns None if its texts are at fault, and raises if a probe fails too."""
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


def _save_or_split(
    world: World, embedder: Embedder, seqs: Sequence[int], vectors: dict[int, Vector] | None
) -> None:
    if vectors is not None:
        world.store.vectors.put(embedder.space, vectors)
        return
    middle = len(seqs) // 2
    for half in filter(None, (seqs[:middle], seqs[middle:])):
        world.enqueue(Embed(space=embedder.space, seqs=tuple(half)))
