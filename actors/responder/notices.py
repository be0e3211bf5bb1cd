"""Tells the owner why a reply is late or limited, or thinking has stopped, and how to mend it."""

from collections.abc import Iterable, Mapping

from actors.runtime.payloads import Reply
from actors.runtime.token_meter import budget_is_spent
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.outbox import delivery, messages, routing
from config.channels import ChannelName
from config.language import Phrase
from config.models import ModelRole
from config.settings import Contact
from kind.jobs import Job
from kind.judge import faults
from kind.judge.client import ModelClient
from kind.judge.errors import ModelError, ModelPaused, ModelUnavailable
from kind.judge.faults import Fault
from kind.mind.contact import gate
from kind.mind.contact.gate import BlockReason
from kind.mind.outbox import UNSENT, MessageKind
from kind.mind.sources import Source
from store.tables.singletons import Notices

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
_STOPPED = Phrase(
    "Kin 后台的思考停下了：{cause}。{remedy}弄好之后发一句话，就会接着做。",
    "Kin's background thinking has stopped: {cause}. {remedy} Once that is done, write anything, "
    "and it goes on.",
)
_STOPPED_TOPIC = "model_stopped:"
# Limits on how often Kin writes are not among them, since this is said only once.
_NOT_NOW = (
    BlockReason.PAUSED,
    BlockReason.RESTING,
    BlockReason.QUIET_HOURS,
    BlockReason.OWNER_BUSY,
    BlockReason.OWNER_ASLEEP,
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


def of_background_faults(model_actors: Iterable[str], world: World) -> None:
    """Tells the owner's phone, once for each cause, that a model is paused until they mend it."""
    store, settings = world.store, world.settings
    paused, given = store.singletons.model_pauses.get().causes, store.singletons.notices.get().about
    told = {topic: key for topic, key in given.items() if topic.startswith(_STOPPED_TOPIC)}
    if not (paused or told):
        return
    # Each message and restart lifts the pause, so it is mended only once its work has been done.
    if not (paused or any(map(store.jobs.failed, model_actors))):
        for topic in told:
            messages.clear_notice(world, topic)
    elif _is_bad_time(world):
        _take_back(told, world)
    elif not store.jobs.alive(Reply):  # a reply that fails gives its own notice
        phones = [name for name in settings.contact.channel if name not in ("local", "host")]
        if channel := routing.route(world, MessageKind.NOTICE, phones):
            for role in paused:
                _tell_stopped(role, channel, world)


def _tell_stopped(role: ModelRole, channel: ChannelName, world: World) -> None:
    fault, endpoint = world.model_faults.get(role), world.endpoint(role)
    stored, language = world.store.singletons.notices, world.settings.language
    topic = f"{_STOPPED_TOPIC}{fault}"
    if fault and endpoint and topic not in stored.get().about:
        cause, remedy = faults.explain(fault, endpoint, language)
        text = _STOPPED.say(language, cause=cause, remedy=remedy)
        message = messages.enqueue_message(
            world, MessageKind.NOTICE, [text], topic, [], channel=channel
        )
        stored.set(Notices(about=stored.get().about | {topic: message.id}))


def _is_bad_time(world: World) -> bool:
    c, settings = snapshot.contact_state(world), snapshot.effective_settings(world)
    # Having no quiet hours lets Kin write at night, but is no reason to wake anyone for upkeep.
    night = settings.contact.quiet_hours or Contact().quiet_hours
    if c.danger or (night and night.covers(c.now.astimezone(settings.timezone).time())):
        return True
    return any(block.hold in _NOT_NOW for block in gate.blocks(c, world.settings))


def _take_back(told: Mapping[str, str], world: World) -> None:
    """Cancels a notice that its channel has held up, so that it is given at a better time."""
    topics = {message_id: topic for topic, message_id in told.items()}
    for message in world.store.outbox.pending(MessageKind.NOTICE):
        bubbles = world.store.bubbles.of(message.id)
        if message.id in topics and all(each.state is UNSENT for each in bubbles):
            delivery.close_message(message, bubbles, BlockReason.STALE, world)
            messages.clear_notice(world, topics[message.id])


def _explained(fault: Fault, client: ModelClient, world: World) -> dict[str, str]:
    cause, remedy = faults.explain(fault, client.endpoint, world.settings.language)
    return {"cause": cause, "remedy": remedy}
