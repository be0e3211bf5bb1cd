"""Tells the owner how a task of Kin's own came out, and closes it on the receipts.

No judge is asked: code ran the executor and sent the result, so it knows how both went. Each of
these messages is a reply and not a notice, so that Kin remembers having said it.
"""

from collections.abc import Sequence

from actors.runtime.world import World
from actors.services import stored_reasons
from actors.services.mind import findings
from actors.services.outbox import attachments
from actors.services.outbox.messages import enqueue_message, notify_once
from actors.services.runs import eligibility
from actors.services.sharing import mentions
from actors.services.tasks import tasks
from config.language import Phrase
from kind.mind.contact.contact_reasons import Reason
from kind.mind.explorations import Exploration
from kind.mind.outbox import Message, MessageKind, MessageState
from kind.mind.sources import Source
from kind.mind.tasks import Status, StepKind, Task, TaskState, is_kins_own
from kind.mind.text import answers

_CANNOT = Phrase("「{title}」我现在做不了：{cause}", "I cannot do this now: {title} ({cause})")
_WAITS = Phrase("要晚一些了：{why}", "This will take longer: {why}")
_NOT_SENT = Phrase(
    "文件可能没发到你那里，我把它留在了 {path}",
    "The file may not have reached you, so I have left it at {path}",
)
_ANSWERED = Phrase("结果已经送到", "The answer was delivered")
_NOT_ANSWERED = Phrase("结果没有全部送到", "The answer was not delivered in full")


def request_of(task: Task, world: World) -> list[Source]:
    """Returns the owner's messages. An answer cites them last, to go to where they were sent."""
    return sorted(world.store.sources.current(task.evidence_ids), key=lambda source: source.seq)


def fail(task: Task, bubbles: Sequence[str], grounds: Sequence[Source], world: World) -> None:
    """Closes a task as failed, and says so. The words are forgotten with any of `grounds`."""
    evidence = _ending_with_request(grounds, task, world)
    closed = tasks.close(task, TaskState.FAILED, None, world)
    enqueue_message(world, MessageKind.REPLY, bubbles, closed.reason, evidence)


def answer(task: Task, run: Exploration, world: World) -> None:
    """Sends a lookup's findings as bubbles. They count as shared, so none is told twice."""
    found = findings.of_result(run.id, world)
    bubbles = answers.bubbles(run, [each.finding for each in found], world.settings.language)
    if not found:
        fail(task, bubbles, world.store.sources.current(run.evidence_ids), world)
        return
    told = [mentions.FindingMention(each, "news", matched=True) for each in found]
    evidence = _ending_with_request(mentions.evidence_for(told, world), task, world)
    message = enqueue_message(world, MessageKind.REPLY, bubbles, run.reason, evidence)
    mentions.record_outgoing(message, told, world)


def settle(world: World) -> None:
    """Closes each task whose result has gone out, and tells of each that cannot start."""
    due = eligibility.due_tasks(world)
    for task in due:
        wait = eligibility.for_task(task, world)
        if isinstance(wait, Reason) and wait.code == "no_executor":
            language, lack = world.settings.language, eligibility.obstacle(task.kind, world)
            cause = stored_reasons.plain(lack or "", language) or lack
            said = _CANNOT.say(language, title=task.title, cause=cause)
            fail(task, [said], (), world)
        # For the first alone: a topic remembers one notice, so two tasks would take turns.
        elif isinstance(wait, Reason) and task == due[0] and (asked := request_of(task, world)):
            notify_once(world, "task_waits", task.id, _WAITS, asked[-1], why=wait.text)
    for task in filter(is_kins_own, world.store.tasks.holding_lock()):
        if task.state is TaskState.OPEN and (runs := eligibility.runs_of(task, world)):
            _close_if_sent(task, runs[-1], world)


def _close_if_sent(task: Task, run: Exploration, world: World) -> None:
    message, language = _result_message(task, run, world), world.settings.language
    if message is None or message.state is MessageState.PENDING:
        return
    delivered = message.state is MessageState.ACCEPTED
    work = world.store.works.made.find(message.work_id or "")
    if work is None:  # a work's delivery is reported when its message closes
        said = (_ANSWERED if delivered else _NOT_ANSWERED).say(language)
        status = Status.SUCCEEDED if delivered else Status.FAILED
        task = tasks.report(task, message.id, StepKind.DELIVERY, said, world, status=status)
    elif not delivered:
        bubble = _NOT_SENT.say(language, path=attachments.path_of(work, world))
        fail(task, [bubble], world.store.sources.current(work.evidence_ids), world)
        return
    tasks.close(task, TaskState.COMPLETED if delivered else TaskState.FAILED, None, world)


def _result_message(task: Task, run: Exploration, world: World) -> Message | None:
    """Returns the first message that carried the run's file or, as a whole, its findings."""
    store = world.store
    found = {each.source_id for each in store.explorations.findings.of(run.id)}
    citing = store.history.entries_citing(task.evidence_ids)
    messages = filter(
        None, (store.outbox.find(k) for name, k in citing if name == store.outbox.name)
    )
    for message in sorted(messages, key=lambda each: each.created_at):
        if work := store.works.made.find(message.work_id or ""):
            if work.exploration_id == run.id:
                return message
        elif found and message.kind is MessageKind.REPLY and found <= set(message.evidence_ids):
            return message
    return None


def _ending_with_request(grounds: Sequence[Source], task: Task, world: World) -> list[Source]:
    return [*(s for s in grounds if s.id not in task.evidence_ids), *request_of(task, world)]
