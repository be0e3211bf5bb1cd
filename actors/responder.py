"""The responder holds the conversation. Here it drafts what the evaluator approved."""

from collections.abc import Sequence
from dataclasses import replace

from actors import continuity, reading, replying, review
from actors.mail import Compose, Reply, Tick
from actors.posting import came_to_nothing, post
from actors.runner import Work
from actors.sharing import telling
from actors.world import World
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Interrupted
from kind.judge.client import Filtered, ModelError
from kind.judge.interface import Draft
from kind.judge.model import ModelJudge
from kind.mind import contact, desires, speech
from kind.mind.desires import Desire
from kind.mind.history import Cause
from kind.mind.jobs import MAX_ATTEMPTS, Job, Mail
from kind.mind.outbox import Message, MessageKind
from kind.mind.sources import Source

_SHORTEST_WAIT_MINUTES = 10
_EVIDENCE_SHOWN = 10
_REPLIES_COMPARED = 200

REPEAT = Phrase("和刚说过的话重复", "It would repeat a recent message")


def compose(mail: Compose, job: Job, world: World) -> None:
    store = world.store
    with store.write():
        if _called_off(mail, job, world):
            return
    desire = store.desires.get(mail.desire_id)
    evidence = world.store.sources.current(desire.evidence_ids[-_EVIDENCE_SHOWN:])

    def owner_wrote() -> bool:
        heard = store.sources.last_heard()
        return heard is not None and heard.seq != mail.heard_seq

    judge = world.judge(ModelRole.REPLY, give_up=owner_wrote)
    told = store.explorations.findings.find(mail.repeats_id or "")
    repeated = told.text if told else said_lately(desire, world).get(mail.repeats_id or "")
    window = continuity.window(world)
    situation = replace(review.sound(world, evidence, window.messages), manifest=window.manifest)
    try:
        draft = judge.draft(situation, desire, repeated)
    except Filtered as error:
        draft = Draft(action="withdraw", reason=str(error))
    except ModelError as error:
        if job.attempts >= MAX_ATTEMPTS:
            _put_off(desire.id, str(error), world)
        raise
    with store.write():
        if _called_off(mail, job, world):
            return
        if store.desires.get(desire.id).revision != desire.revision:
            raise Interrupted  # it was edited meanwhile, so draft it afresh
        store.jobs.finish(job)
        if isinstance(judge, ModelJudge) and judge.saw_background:
            continuity.taken_in(window, world)
        _act_on(draft, desire, evidence, judge.name, mail, world)


def _put_off(desire_id: str, why: str, world: World) -> None:
    """A draft that is given up on must not leave its desire in progress for good."""
    ledger, now = world.store.desires, world.now()
    seconds = int(world.settings.appraisal.look_max_minutes * 60)
    with world.store.write():
        if (desire := ledger.get(desire_id)).state is desires.IN_PROGRESS:
            ledger.save(desires.wait(desire, "time", seconds, now), Cause("wait", why, now))


def _called_off(mail: Compose, job: Job, world: World) -> bool:
    """Ends the job if its message may no longer go. The desire will be weighed again."""
    desire, mind = world.store.desires.get(mail.desire_id), reading.mind(world)
    hold = contact.recheck(
        desire, mind.concerns, mail.heard_seq, mind.circumstances, world.settings
    )
    if hold:
        world.store.jobs.finish(job)
        world.tell(Tick())
        if desire.state is desires.IN_PROGRESS:
            cause = Cause("resume", contact.REASONS[hold].say(world.settings.language), world.now())
            world.store.desires.save(desires.step(desire, "resume"), cause)
    return hold is not None


def _act_on(
    draft: Draft, desire: Desire, evidence: list[Source], judge: str, mail: Compose, world: World
) -> None:
    if draft.action == "send":
        gist = draft.gist or " ".join(draft.bubbles)
        touches = telling.touched(draft.bubbles, draft.findings, world, desire)
        earlier = said_before(gist, touches, desire, world)
        if earlier is None:
            fields = {"desire_id": desire.id, "heard_seq": mail.heard_seq, "gist": gist}
            # A finding that a template quotes stays in one bubble with its caveat.
            quoted = draft.gist is not None and draft.findings
            bubbles = draft.bubbles if quoted else speech.split(draft.bubbles)
            cited = [*telling.grounds(touches, world), *evidence]
            kind = MessageKind.PROACTIVE
            message = post(world, kind, bubbles, draft.reason, cited, judge, **fields)
            telling.posted(message, touches, world)
            return
        if mail.repeats_id is None:
            world.tell(mail.but(repeats_id=earlier[0]))
            return
        draft = Draft(action="withdraw", reason=REPEAT.say(world.settings.language))
    hold_back(draft, desire, judge, world)
    came_to_nothing(world)


def hold_back(draft: Draft, desire: Desire, judge: str, world: World) -> None:
    """What a wait or a withdrawal means for its desire, whoever drafted it."""
    if draft.action == "wait":
        seconds = 60 * max(draft.wait_minutes or 0, _SHORTEST_WAIT_MINUTES)
        after = desires.wait(desire, "time", seconds, world.now())
    else:
        after = desires.step(desire, "abandon")
    world.store.desires.save(after, Cause(draft.action, draft.reason, world.now(), judge=judge))


def said_before(
    gist: str, touches: Sequence[telling.Touch], desire: Desire, world: World
) -> tuple[str, str] | None:
    """The id and text of the finding or message that a draft would say again."""
    if old := telling.repeated(touches):
        return old.id, old.text
    if any(each.matched and not each.standing.told for each in touches):
        return None  # the findings of one question may well be worded alike
    lately = said_lately(desire, world).items()
    return next(((key, said) for key, said in lately if speech.repeats(gist, said)), None)


def said_lately(desire: Desire, world: World) -> dict[str, str]:
    """What a draft must not say again, by id: unasked messages, and replies."""
    since = world.now() - speech.RECENT
    if desire.follow_up:
        since = max(since, desire.created_at)  # asking after an event repeats nothing before it
    sent = world.store.outbox.sent_since(since)
    unasked = {each.id: each.gist for each in sent if not _asks_after_another(each, desire, world)}
    return unasked | speech.utterances(world.store.sources.replies_since(since, _REPLIES_COMPARED))


def _asks_after_another(message: Message, desire: Desire, world: World) -> bool:
    """Follow-ups to different events may well be worded alike."""
    earlier = world.store.desires.find(message.desire_id or "")
    if earlier is None:
        return False
    both = desire.follow_up and earlier.follow_up
    return both and not speech.repeats(desire.topic, earlier.topic)


WORK: dict[type[Mail], Work] = {Reply: replying.reply, Compose: compose}
