"""/retry and /undo: the chat commands that work on the last exchange."""

from dataclasses import dataclass
from itertools import takewhile

from actors.runtime.payloads import Reply, payload_of
from actors.runtime.world import World
from actors.services.commands import take_back
from actors.services.commands.request import Request
from actors.services.forget import in_chat
from actors.services.intake import bursts, senses
from actors.services.outbox.messages import clear_notice
from config.channels import PLATFORMS
from config.language import Phrase
from config.models import ModelRole
from kind import jobs
from kind.jobs import Job, JobState
from kind.mind.history import DAEMON, OWNER, RULES
from kind.mind.outbox import Message, MessageKind
from kind.mind.reminders import moment
from kind.mind.sources import REACTION, Role, Source, source_id

_LOOK_BACK = 200

_NO_MODEL = Phrase(
    "还没有设置模型，所以没有可以重说的回复。",
    "No model is set, so there is no reply to write again.",
)
_NOTHING_TO_RETRY = Phrase("还没有可以重说的回复。", "There is no reply to write again.")
_NOT_A_REPLY = Phrase(
    "上一条不是聊天的回复，没法重说。想再聊那件事，直接说就行。",
    "My last message was not a reply, so it cannot be written again. Just ask me anew.",
)
_UNDER_WAY = Phrase("回复正在写，稍等。", "The reply is still being written.")
_ELSEWHERE = Phrase(
    "好，重说的回复会发到你当时说话的地方（{channel}）。",
    "All right. The new reply goes to where you wrote ({channel}).",
)
_NOTHING_TO_UNDO = Phrase("没有可以撤回的对话。", "There is no exchange to take back.")
_ERASED = Phrase("已经抹去的内容找不回来了。", "What has been erased cannot be brought back.")
_UNDONE = Phrase(
    "已撤回你{when} 说的话和我的回应，我不会再想起它。",
    "Taken back: what you wrote {when}, and my answer. I won't recall it.",
)
_UNDONE_ALONE = Phrase(
    "已撤回你{when} 说的话，我不会再想起它。",
    "Taken back: what you wrote {when}. I won't recall it.",
)
_WITH_IT = Phrase("一并撤销的还有：{effects}。", "Also undone: {effects}.")
_AND = Phrase("、", ", ")
_EFFECTS = {
    "reminder": Phrase("对提醒的改动", "its change to your reminders"),
    "task": Phrase("交代的事", "the work it asked for"),
    "fact": Phrase("我据此记下的事", "what I noted from it"),
    "habit": Phrase("对习惯的改动", "its change to my habits"),
    "concern": Phrase("我因此惦记的事", "what it put on my mind"),
    "dimension": Phrase("它带来的心情", "its effect on my mood"),
}


@dataclass(frozen=True)
class Exchange:
    asked: list[Source]  # the owner's last message, after any that shared its reply
    replies: list[Message]  # those that the model wrote to it
    said_since: list[Source]  # by Kin


def retry(request: Request) -> None:
    """Has the last reply written again, or gives one that failed another try."""
    world, last = request.world, _last_exchange(request.world)
    if world.endpoint(ModelRole.REPLY) is None:
        request.answer(_NO_MODEL)
    elif last is None or in_chat.has_erased(last.asked[-1], world):
        request.answer(_NOTHING_TO_RETRY)
    elif waiting := _reply_job(last.asked[-1], world):
        if waiting.state is JobState.RUNNING or waiting.error is None:
            request.answer(_UNDER_WAY)
        else:
            world.store.jobs.update(jobs.retried(waiting, world.now()))
            _expect_reply(last, request)
    elif last.replies and _has_moved_on(last, world):
        request.answer(_NOT_A_REPLY)
    else:
        take_back.replies(last.replies, request.event, world)
        asked = [senses.try_again(each, world) for each in last.asked]
        unread = next((each for each in asked if each.is_pending), None)
        due_at = bursts.hold_for_reading(unread, world) if unread else None
        ids = tuple(each.id for each in asked)
        world.enqueue(Reply(source_ids=ids, again=True, held=unread is not None), due_at)
        _expect_reply(last, request)


def _expect_reply(last: Exchange, request: Request) -> None:
    channel = last.asked[-1].channel
    for topic in (f"model_down:{channel}", "reply_failed", "filtered"):
        clear_notice(request.world, topic)  # so that a second failure is told too
    if channel != request.event.channel:
        request.answer(_ELSEWHERE, channel=channel)


def undo(request: Request) -> None:
    world, last = request.world, _last_exchange(request.world)
    if in_chat.call_off(request.event, world):
        return
    if last is None:
        request.answer(_NOTHING_TO_UNDO)
    elif in_chat.has_erased(last.asked[-1], world):
        request.answer(_ERASED)
    else:
        undone = take_back.exchange(last.asked, request.event, world)
        when = moment(last.asked[0].at, world.settings.timezone, request.language, world.now())
        lines = [request.say(_UNDONE if last.replies else _UNDONE_ALONE, when=when)]
        if effects := [request.say(words) for name, words in _EFFECTS.items() if name in undone]:
            lines.append(request.say(_WITH_IT, effects=request.say(_AND).join(effects)))
        request.answer_lines(lines)


def _last_exchange(world: World) -> Exchange | None:
    """Returns the last exchange in a chat of Kin's own. A host answers for its own chats."""
    latest = world.store.sources.conversation(world.now(), _LOOK_BACK)
    said = [s for s in reversed(latest) if s.channel in ("local", *PLATFORMS) and not s.historical]
    said = [each for each in said if not each.message_id.startswith(REACTION)]
    last = next((each for each in said if each.role is Role.OWNER), None)
    if last is None:
        return None
    replies = _replies_to(last, world)
    together = {last.id, *(key for each in replies for key in each.evidence_ids)}
    if job := _reply_job(last, world):
        together.update(_answers(job))
    owners = (each for each in said if each.role is Role.OWNER)
    asked = list(takewhile(lambda each: each.id in together, owners))
    return Exchange(asked[::-1], replies, said[: said.index(last)][::-1])


def _replies_to(source: Source, world: World) -> list[Message]:
    """Leaves out the safety reply, a task's result and all else that code has worded."""
    store = world.store
    ids = {
        change.entry_id
        for version in store.sources.with_earlier_versions([source.id])
        for change in store.history.citing(version, _LOOK_BACK)
        if change.ledger == store.outbox.name and change.judge not in (RULES, DAEMON, OWNER)
    }
    written = filter(None, map(store.outbox.find, sorted(ids)))
    return [each for each in written if each.kind is MessageKind.REPLY and _stands(each, world)]


def _stands(reply: Message, world: World) -> bool:
    """An edit puts a reply under review, but leaves what it said in the conversation."""
    said = (source_id(bubble.id) for bubble in world.store.bubbles.of(reply.id))
    return not reply.needs_review or bool(world.store.sources.current(said))


def _has_moved_on(last: Exchange, world: World) -> bool:
    """Whether Kin has sent something else since the reply, such as a reminder."""
    own = {bubble.id for each in last.replies for bubble in world.store.bubbles.of(each.id)}
    return any(each.message_id in own for each in last.said_since) and (
        last.said_since[-1].message_id not in own
    )


def _reply_job(source: Source, world: World) -> Job | None:
    queue = world.store.jobs
    given_up = queue.listed(JobState.QUARANTINED, _LOOK_BACK)
    return next(
        (job for job in (*queue.alive(Reply), *given_up) if source.id in _answers(job)), None
    )


def _answers(job: Job) -> tuple[str, ...]:
    payload = payload_of(job)
    return payload.source_ids if isinstance(payload, Reply) else ()
