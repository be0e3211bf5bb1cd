"""Describes a message's pictures, transcribes its voice notes and reads its files."""

import logging
import time
from datetime import timedelta

from actors.runtime.payloads import Consolidate, Embed, Index, Perceive, ReadStatements
from actors.runtime.world import World
from actors.services.intake import bursts, media, receive, senses
from actors.services.memory.embedding import current_embedder, current_progress
from config.models import ModelRole
from kind.errors import Interrupted, NotFound
from kind.jobs import Job
from kind.judge.errors import ModelError, ModelPaused, ModelServerError, ModelUnavailable
from kind.media import hearing, parsers, seeing
from kind.media.parsers import Unreadable
from kind.mind.media import Attachment, MediaState, Medium, medium_of, spoken
from kind.mind.sources import Source, with_words

log = logging.getLogger(__name__)

_TRIES = 4
_CHANGES = 50
_TURN_S = 300  # with one more attachment after it, this fits the lease
_STILL_NEWS = timedelta(minutes=30)


def perceive(payload: Perceive, job: Job, world: World) -> None:
    """Saves what could be read. If the rest must wait, the reply goes ahead without it."""
    source = next(iter(world.store.sources.current([payload.source_id])), None)
    if source is None or not source.is_pending:
        world.finish(job)
        return
    done: dict[int, Attachment] = {}
    delay: Exception | None = None
    turn_ends = time.monotonic() + _TURN_S
    for index, each in enumerate(source.attachments):
        if each.state is MediaState.PENDING and time.monotonic() < turn_ends:
            try:
                done[index] = _read(source, index, job, world)
            except ModelError as error:
                delay = error
    attachments = tuple(done.get(index, each) for index, each in enumerate(source.attachments))
    source = with_words(source.replace(attachments=attachments), spoken(done.values()))
    with world.store.write():
        if job.id in world.store.jobs.invalidated or not world.store.sources.current([source.id]):
            raise Interrupted  # it was corrected or forgotten meanwhile
        _save(source, list(done.values()), payload, world)
        if source.is_pending:
            world.store.jobs.update(
                job.replace(payload=payload.replace(late=True).model_dump_json())
            )
        else:
            world.store.jobs.finish(job)
    if source.is_pending:
        raise delay or Interrupted


def _read(source: Source, index: int, job: Job, world: World) -> Attachment:
    """Returns the attachment as read, or as unreadable. Raises if a later try may do better."""
    attachment = source.attachments[index]
    try:
        text = _text_of(source, index, world).strip()
    except Unreadable as fault:
        return attachment.replace(state=fault.state)
    except NotFound:
        return attachment.replace(state=MediaState.NOT_FETCHED)
    except (ModelUnavailable, ModelPaused):
        raise
    except ModelError as error:
        if isinstance(error, ModelServerError) and job.attempts < _TRIES:
            raise
        log.warning("a %s could not be read: %s", attachment.medium, error)
        return attachment.replace(state=MediaState.FAILED)
    return attachment.replace(state=MediaState.READ if text else MediaState.EMPTY, text=text)


def _text_of(source: Source, index: int, world: World) -> str:
    attachment, path = media.find(source.id, index, world)
    settings, stopped = world.settings, world.stopping.is_set
    # Sound that came as a file is transcribed too, and is a document like any other file.
    medium = (
        medium_of(attachment.media_type) if attachment.medium is Medium.FILE else attachment.medium
    )
    if medium is Medium.VIDEO or attachment.media_type in hearing.UNHEARD_TYPES:
        raise Unreadable(MediaState.UNSUPPORTED)
    data = path.read_bytes()
    if medium is Medium.FILE:
        return parsers.document_text(attachment, data, stopped)
    if medium is Medium.VOICE:
        if attachment.medium is Medium.FILE and not hearing.can_hear(settings.transcription):
            raise Unreadable(MediaState.UNSUPPORTED)
        return hearing.transcribe(
            attachment, data, settings.transcription, world.environ, world.home.models, stopped
        )
    jpeg = parsers.scaled_picture(attachment, data, stopped)
    model = world.model(ModelRole.VISION, budgeted=source.historical)
    if model is None or not senses.can_see(world):
        raise Unreadable(MediaState.NO_READER)
    return seeing.describe(jpeg, source.text, settings.language, model)


def _save(source: Source, done: list[Attachment], payload: Perceive, world: World) -> None:
    learnt = any(each.state is MediaState.READ for each in done)
    if done:
        world.store.sources.save_reading(source)
    if learnt:
        _remember_afresh(source, world)
    if not receive.is_live(source):
        return
    transcript = "\n".join(spoken(done))
    # The owner's words are answered however late they are heard. A picture soon stops being news.
    reply = payload.reply and bool(transcript or _is_news(source, world))
    if learnt or not payload.late:
        receive.on_perceived(source, transcript, reply, world)
    if reply:
        senses.notify_of_faults(source, done, world)


def _is_news(source: Source, world: World) -> bool:
    """Counts from Kin's last word on it, which after an outage may be a fresh promise to look."""
    store = world.store
    changes = store.history.citing(source.id, _CHANGES)
    said = [each.recorded_at for each in changes if each.ledger == store.outbox.name]
    since = max([source.recorded_at, *said])
    return world.now() - since < _STILL_NEWS or bursts.is_unanswered(source, world)


def _remember_afresh(source: Source, world: World) -> None:
    """Redoes whatever has already been made of the message without its attachments."""
    store = world.store
    world.enqueue(Index(source_ids=(source.id,), backlog=source.historical))
    embedder = current_embedder(world)
    if embedder and current_progress(world, embedder).seq >= source.seq:
        world.enqueue(Embed(space=embedder.space, seqs=(source.seq,)))
    store.jobs.invalidated.update(job.id for job in store.jobs.alive(ReadStatements))
    progress = store.knowledge.backlog.progress.get()
    by_model = progress.history_by_model if source.historical else progress.live
    if source.seq <= (by_model if world.endpoint(ModelRole.CONSOLIDATE) else progress.statements):
        again = Consolidate(source_ids=(source.id,), facts_only=True, historical=source.historical)
        world.enqueue(again)
