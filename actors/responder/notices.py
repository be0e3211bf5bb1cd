"""Tells the owner, where they wrote, why a reply is late or limited, and how to mend that."""

from actors.runtime.token_meter import budget_is_spent
from actors.runtime.world import World
from actors.services.outbox import messages
from config.language import Phrase
from kind.jobs import Job
from kind.judge import faults
from kind.judge.client import ModelClient
from kind.judge.errors import ModelError, ModelPaused, ModelUnavailable
from kind.judge.faults import Fault
from kind.mind.contact import gate
from kind.mind.sources import Source

_DOWN = Phrase(
    "暂时答不上来：{cause}。{remedy}你的话已经存好了，模型恢复后就回你。",
    "No answer for now: {cause}. {remedy} Your message is saved, and is answered when the model "
    "is back.",
)
_PAUSED = Phrase(
    "暂时答不上来：{cause}。{remedy}你的话已经存好了，弄好之后再发一句，就一起回你。",
    "No answer for now: {cause}. {remedy} Your message is saved: once that is done, write again.",
)
_FAILED = Phrase(
    "这条消息没答上来：{cause}。它已经存好了，还会再试几次。{remedy}",
    "That message could not be answered: {cause}. It is saved, and gets a few more tries. {remedy}",
)
_LIMITED = Phrase("请留意：{cause}。{remedy}", "Please note that {cause}. {remedy}")
FILTERED = Phrase(
    "模型服务商不处理这条消息。它已经存好了。",
    "The model's provider will not handle that message. It is saved.",
)
_BUDGET = Phrase(
    "今天的模型预算用完了：照常回复，后台的思考明天继续。",
    "Today's model budget is spent. Replies go on; background thinking resumes tomorrow.",
)


def of_error(
    error: ModelError, client: ModelClient, source: Source, job: Job, world: World
) -> None:
    fault = error.fault or Fault.UNUSABLE
    fields = _explained(fault, client, world)
    with world.store.write():
        if job.id in world.store.jobs.invalidated:  # the message may have been forgotten
            return
        topic = f"model_down:{source.channel}"
        if isinstance(error, ModelPaused):
            # They wrote to try it again, so each message learns how that went.
            messages.notify_once(world, topic, f"{fault} {source.id}", _PAUSED, source, **fields)
        elif isinstance(error, ModelUnavailable):
            messages.notify_once(world, topic, type(error).__name__, _DOWN, source, **fields)
        elif job.attempts == 1:
            messages.notify_once(world, "reply_failed", source.id, _FAILED, source, **fields)


def after_answer(client: ModelClient, source: Source, world: World) -> None:
    messages.clear_notice(world, f"model_down:{source.channel}")
    messages.clear_notice(world, f"no_model:{source.channel}")
    if fault := client.limitation:
        about, fields = f"{fault} {client.endpoint.name}", _explained(fault, client, world)
        messages.notify_once(world, "model_limited", about, _LIMITED, source, **fields)
    if budget_is_spent(world.store, world.settings, world.now()):
        today = gate.day_start(world.now(), world.settings).isoformat()
        messages.notify_once(world, "budget", today, _BUDGET, source)


def _explained(fault: Fault, client: ModelClient, world: World) -> dict[str, str]:
    cause, remedy = faults.explain(fault, client.endpoint, world.settings.language)
    return {"cause": cause, "remedy": remedy}
