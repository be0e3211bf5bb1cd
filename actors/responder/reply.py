"""Replies to the owner's messages, singly or merged, and retries through model failures."""

from collections.abc import Callable, Sequence

from actors.responder import notices, tools
from actors.runtime.payloads import CommitImpression, Reply
from actors.runtime.tool import author
from actors.runtime.world import World
from actors.services.intake import supersede
from actors.services.intake.bursts import hasten_appraisal, may_share, waiting_replies
from actors.services.memory import continuity
from actors.services.memory.compaction import schedule_compaction
from actors.services.mind import snapshot
from actors.services.mind.situation import build_situation
from actors.services.outbox import delivery, messages, typing_sign
from actors.services.sharing import mentions
from config.models import ModelRole
from kind.errors import Interrupted
from kind.jobs import Job
from kind.judge.client import ModelClient
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelServerError, ModelUnavailable
from kind.judge.model import ModelJudge, ReplyOrSilence
from kind.mind import tasks
from kind.mind.affect.signals import SignalKind
from kind.mind.contact import replies
from kind.mind.contact.gate import BlockReason
from kind.mind.contact.habits import Silence
from kind.mind.history import Cause
from kind.mind.outbox import UNSENT, MessageKind
from kind.mind.proposal import Impression
from kind.mind.sources import Role, Source
from kind.mind.text import speech

# After this many waits, a cheap probe must succeed before the full prompt is sent again.
_WAITS_BEFORE_PROBING = 2


def reply(payload: Reply, job: Job, world: World) -> None:
    _wait_for_earlier(job, world)
    with world.store.write():
        asked, late = _merge_waiting(payload, job, world)
    joined = _watch_for_more(asked, job, world)
    invalidated = world.store.jobs.invalidated
    client = world.model(
        ModelRole.REPLY, budgeted=False, give_up=lambda: joined() or job.id in invalidated
    )
    if not asked or client is None:
        with world.finishing(job):
            if asked:
                messages.notify_no_model(asked[-1], world)
        return
    judge, window = ModelJudge(client), continuity.window(world)
    situation = build_situation(world, asked, window.messages, window.manifest)
    edited = any(supersede.called_off_a_promise(each, world) for each in asked)

    def may_stay_silent() -> bool:
        """False after a delay or a failure, since the owner was then promised an answer."""
        settings, c = snapshot.effective_settings(world).conversation, snapshot.contact_state(world)
        return not late and replies.may_stay_silent(asked, c.signals, settings)

    def write() -> ReplyOrSilence:
        """Writes the reply, and rewrites it once if it presents an old finding as new."""
        silent = may_stay_silent() and not edited
        first = judge.reply(situation, tools.toolbox(asked, world), silent, edited=edited)
        with world.store.read():
            old = mentions.repeated(mentions.find_mentions(first.bubbles, first.findings, world))
        if old is None:
            return first
        toolbox = tools.toolbox(asked, world)
        return judge.reply(situation, toolbox, told_before=f"{old.id}: {old.text}")

    try:
        with typing_sign.shown(asked, world, wanted=not job.waits):  # not all through an outage
            answer = _with_probe(write, client, job)
    except Filtered:
        with world.finishing(job):
            if len(asked) > 1:
                _answer_singly(asked, world)
            else:
                messages.notify_once(world, "filtered", asked[0].id, notices.FILTERED, asked[0])
        return
    except ModelError as error:
        is_outage = isinstance(error, ModelUnavailable | ModelPaused)
        if len(asked) > 1 and job.attempts > 1 and not is_outage:
            with world.finishing(job):
                _answer_singly(asked, world)
            return
        notices.of_error(error, client, asked[-1], job, world)
        raise
    with world.finishing(job):
        if snapshot.contact_state(world).danger and not situation.mind.contact.danger:
            raise Interrupted  # danger was signalled meanwhile, so write it again
        if joined() or not (answer.bubbles or may_stay_silent()):
            raise Interrupted
        _save_answer(answer, asked, judge.name, world)
        _pass_on(answer.impression, asked, judge.name, situation.mind.revision, world)
        if judge.saw_background:
            continuity.acknowledge(window, world)
            schedule_compaction(world)
        notices.after_answer(client, asked[-1], world)


def _answer_singly(asked: Sequence[Source], world: World) -> None:
    """One of the messages makes the model fail, and the others must still be answered."""
    for source in asked:
        world.enqueue(Reply(source_ids=(source.id,), alone=True))


def _wait_for_earlier(job: Job, world: World) -> None:
    """Lets a reply that has failed once go first, so that messages are answered in order."""
    jobs = world.store.jobs
    with world.store.write():
        earlier = (each for each in jobs.alive(Reply) if each.id < job.id)
        failed = [each for each in earlier if each.attempts == 1 and each.due_at > job.due_at]
        for each in failed:
            jobs.update(each.replace(due_at=min(each.created_at, job.due_at)))
    if failed:
        raise Interrupted


def _merge_waiting(payload: Reply, job: Job, world: World) -> tuple[list[Source], bool]:
    """Merges waiting replies into this job. Returns the messages, and whether any is overdue."""
    settings, now = snapshot.effective_settings(world).conversation, world.now()
    asked = world.store.sources.current(payload.source_ids)
    if not asked:
        return [], False
    late = payload.again or replies.overdue(job, asked, settings, now)
    if not may_share(payload, job.attempts - 1):
        return asked, late
    for other, more in list(waiting_replies(asked[-1], world)):
        if len(asked) + len(more) <= replies.MAX_TOGETHER:
            asked, late = asked + more, late or replies.overdue(other, more, settings, now)
            world.store.jobs.drop(other)
    if unanswered := _take_back_unsent(asked, world):
        asked, late = unanswered + asked, True
    asked.sort(key=lambda source: (source.at, source.seq))
    if (ids := tuple(source.id for source in asked)) != payload.source_ids:
        world.store.jobs.update(job.replace(payload=Reply(source_ids=ids).model_dump_json()))
    return asked, late


def _take_back_unsent(asked: Sequence[Source], world: World) -> list[Source]:
    """Cancels the model's earlier answers that have not begun to go, and returns their messages.

    One that was finished past the burst limit stands, or a talkative owner would never get it.
    """
    store, unanswered = world.store, list[Source]()
    settings = world.settings.conversation
    for message in store.outbox.pending(MessageKind.REPLY):
        bubbles = store.bubbles.of(message.id)
        earlier = [s for s in store.sources.current(message.evidence_ids) if s.role is Role.OWNER]
        if (
            message.judge == author(world)
            and all(each.state is UNSENT for each in bubbles)
            and {each.channel for each in earlier} == {asked[-1].channel}
            and message.created_at < replies.burst_limit(earlier[0].recorded_at, settings)
            and len(asked) + len(unanswered) + len(earlier) <= replies.MAX_TOGETHER
        ):
            delivery.close_message(message, bubbles, BlockReason.OWNER_WROTE, world)
            for each in earlier:  # a task goes with the answer that took it on
                store.tasks.end_proposal(tasks.id_for(each.id))
            unanswered += [each for each in earlier if each not in (*asked, *unanswered)]
    return unanswered


def _watch_for_more(asked: Sequence[Source], job: Job, world: World) -> Callable[[], bool]:
    """Returns a check for new messages in the burst. It is always False after the burst limit."""
    settings = snapshot.effective_settings(world).conversation
    limit = replies.burst_limit(job.created_at, settings)
    if not (asked and job.attempts == 1):
        return lambda: False
    known = {other.id for other, _ in waiting_replies(asked[-1], world)}

    def joined() -> bool:
        return world.now() < limit and any(
            other.id not in known for other, _ in waiting_replies(asked[-1], world)
        )

    return joined


def _with_probe(
    write: Callable[[], ReplyOrSilence], client: ModelClient, job: Job
) -> ReplyOrSilence:
    """Calls `write`. A fault uses up an attempt only if a probe shows that the model is up."""
    probed = job.waits >= _WAITS_BEFORE_PROBING
    if probed:
        client.probe()
    try:
        return write()
    except ModelServerError:
        if not probed:
            client.probe()
        raise


def _save_answer(answer: ReplyOrSilence, asked: Sequence[Source], judge: str, world: World) -> None:
    if answer.bubbles:
        mentioned = mentions.find_mentions(answer.bubbles, answer.findings, world)
        evidence = [*mentions.evidence_for(mentioned, world), *asked]
        bubbles = speech.split(answer.bubbles)
        message = messages.enqueue_message(world, MessageKind.REPLY, bubbles, "", evidence, judge)
        mentions.record_outgoing(message, mentioned, world)
        return
    ledger, now = world.store.habits.silences, world.now()
    cause = Cause("stay_silent", answer.silence or "", now, asked, judge)
    ledger.save(Silence(id=ledger.id_for(asked[-1]), at=now), cause)


def _pass_on(
    felt: Impression | None, asked: Sequence[Source], judge: str, read_revision: int, world: World
) -> None:
    """Hands the impression to the evaluator, which alone commits feelings."""
    if world.endpoint(ModelRole.APPRAISE) is None:
        return  # the rules have appraised the messages already
    if felt and (felt.scores or felt.signals):
        ids = tuple(source.id for source in asked)
        world.enqueue(
            CommitImpression(
                source_ids=ids, impression=felt, judge=judge, read_revision=read_revision
            )
        )
    if felt is None or felt.needs_thought or SignalKind.DANGER in felt.signals:
        hasten_appraisal(world)
