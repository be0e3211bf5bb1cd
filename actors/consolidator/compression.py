"""Compresses what did not fit a context, once, for every later context to use."""

from collections.abc import Sequence
from contextlib import suppress

from actors.runtime.payloads import Compress
from actors.runtime.world import World
from config.language import Phrase
from config.models import ModelRole
from kind.errors import KinError
from kind.jobs import Job
from kind.judge import compress as judge
from kind.judge.errors import Filtered
from kind.mind.contact.gate import day_start
from kind.mind.digests import Digest, is_worth_compressing
from kind.mind.history import DAEMON, Cause
from kind.mind.sources import Source

_TOO_LONG = Phrase("太长，放不进上下文", "Too long for a context")
_FILTERED = Phrase("模型服务商不处理这条消息", "The model's provider will not handle it")


def ask_for(world: World, omitted: Sequence[Source]) -> None:
    """Enqueues compression of omitted sources. If the write lock is busy, a later context does."""
    if world.endpoint(ModelRole.CONSOLIDATE) and _wanted(world, omitted):
        ledger, now = world.store.digests, world.now()
        reason = _TOO_LONG.say(world.settings.language)
        with suppress(KinError), world.store.write(timeout_s=0):
            for source in _wanted(world, omitted):  # checked again under the write lock
                digest = Digest(id=ledger.new_id(), source_id=source.id, asked_at=now)
                ledger.save(digest, Cause("ask", reason, now, [source]))
                world.enqueue(Compress(digest_id=digest.id))


def _wanted(world: World, omitted: Sequence[Source]) -> list[Source]:
    """Returns the sources to compress. Each is requested once only, so failures cost no more."""
    store = world.store
    ids = [source.id for source in omitted if is_worth_compressing(source)]
    if not ids:
        return []
    fresh = store.sources.by_ids(ids).keys() - store.digests.of_sources(ids)
    fresh -= store.appraisals.skipped(ids)
    today = store.digests.count_since(day_start(world.now(), world.settings))
    room = max(world.settings.memory.daily_digests - today, 0)
    agreed = store.knowledge.backlog.progress.get().agreed  # imports wait for `kin consolidate`
    allowed = (each for each in omitted if not each.historical or each.seq <= agreed)
    return [each for each in allowed if each.id in fresh][:room]


def compress(payload: Compress, job: Job, world: World) -> None:
    client, pending = world.model(ModelRole.CONSOLIDATE), _pending_digest(payload, world)
    if client is None or pending is None:
        world.finish(job)
        return
    digest, source = pending
    try:
        text, reason, author = judge.compress(client, source), _TOO_LONG, client.endpoint.author
    except Filtered:
        text, reason, author = None, _FILTERED, DAEMON
    with world.finishing(job):
        if _pending_digest(payload, world):
            why = reason.say(world.settings.language)
            cause = Cause("compress", why, world.now(), [source], author)
            world.store.digests.save(digest.replace(text=text), cause)


def _pending_digest(payload: Compress, world: World) -> tuple[Digest, Source] | None:
    """Returns the digest and its source, or None if that was forgotten or corrected since."""
    digest = world.store.digests.find(payload.digest_id)
    if digest is None or digest.needs_review:
        return None
    source = world.store.sources.find(digest.source_id)
    return (digest, source) if source and not source.replaced_by else None
