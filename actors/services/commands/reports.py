"""The chat commands that only tell: /start, /help, /reminders and /why."""

from collections.abc import Iterator

from actors.runtime.world import World
from actors.services.commands.request import Request
from actors.services.mind import snapshot
from actors.services.runs import eligibility
from actors.services.tasks import reminders
from config.dimensions import DEFAULTS, Dimension
from config.language import Phrase
from config.models import ModelRole
from kind.mind.affect.scores import Curve
from kind.mind.chat_commands import CHINESE_NAMES, COMMANDS
from kind.mind.concerns import Concern
from kind.mind.contact import contact_reasons
from kind.mind.desires import Desire
from kind.mind.outbox import Message, MessageKind
from kind.mind.reminders import moment, timing
from kind.mind.sources import Role, Source
from kind.mind.text.words import clip

_LISTED = 20
_LOOK_BACK = 60
_QUOTES = _REASONS = 3
_EXCERPT = 80

_GREETING = Phrase(
    "你好，我是 {name}。像平常聊天那样说话就行，我会记得。也可以用这些命令：",
    "Hello, I'm {name}. Just write as you would to anyone, and I'll remember. "
    "There are commands too:",
)
_COMMAND = Phrase("/{name} 或 /{chinese}：{what}", "/{name}: {what}")
_NO_MODEL = Phrase(
    "还没有设置模型，所以我不能聊天，但会记住你的话。",
    "No model is set, so I cannot converse, though I remember what you write.",
)
_REMINDERS = Phrase("设好的提醒：", "Your reminders:")
_REMINDER = Phrase("- {when}：{text}", "- {when}: {text}")
_NO_REMINDERS = Phrase("现在没有设好的提醒。", "No reminder is set.")
_MORE = Phrase("另外 {count} 个在面板里。", "{count} more are in the dashboard.")
_NOTHING_SAID = Phrase("最近我还没说过什么。", "I haven't said anything lately.")
_KINDS = {
    MessageKind.REPLY: Phrase("{when} 那条是在回你。", "My message {when} was an answer to you."),
    MessageKind.PROACTIVE: Phrase("{when} 那条是我主动找你。", "I wrote first {when}."),
    MessageKind.REMINDER: Phrase(
        "{when} 那条是你要的提醒。", "My message {when} was a reminder that you asked for."
    ),
}
_WANTED = Phrase("- 我想：{text}", "- What I wanted: {text}")
_ON_MY_MIND = Phrase("- 我惦记着：{text}", "- On my mind: {text}")
_YOU_SAID = Phrase("- 你{when} 说：「{text}」", "- You said {when}: “{text}”")
_MOVED = Phrase(
    "- {label} {before:.0f} → {after:.0f}：{why}", "- {label} {before:.0f} → {after:.0f}: {why}"
)
_WRITING_FIRST = Phrase("至于现在会不会主动找你：", "As for writing first now:")


def greet(request: Request) -> None:
    name = request.world.config.persona.name
    request.answer_lines([request.say(_GREETING, name=name), *_help(request)])


def list_commands(request: Request) -> None:
    request.answer_lines(list(_help(request)))


def _help(request: Request) -> Iterator[str]:
    for name, what in COMMANDS.items():
        chinese = CHINESE_NAMES[name][0]
        yield request.say(_COMMAND, name=name, chinese=chinese, what=request.say(what))
    if request.world.endpoint(ModelRole.REPLY) is None:
        yield request.say(_NO_MODEL)


def list_reminders(request: Request) -> None:
    world, zone = request.world, request.world.settings.timezone
    ahead = reminders.active(world)
    lines = [request.say(_REMINDERS if ahead else _NO_REMINDERS)]
    for each in ahead[:_LISTED]:
        when = timing(each, zone, request.language, world.now())
        lines.append(request.say(_REMINDER, when=when, text=clip(each.text, _EXCERPT)))
    if len(ahead) > _LISTED:
        lines.append(request.say(_MORE, count=len(ahead) - _LISTED))
    cited = (key for each in ahead[:_LISTED] for key in each.evidence_ids)
    request.answer_lines(lines, world.store.sources.current(cited))


def explain(request: Request) -> None:
    """Says what Kin's last message rests on, from the records alone, and why it is quiet now."""
    world, lines, cited = request.world, [request.say(_NOTHING_SAID)], list[Source]()
    if message := _last_message(world):
        lines, cited = _grounds(message, request)
    settings = world.settings.model_copy(update={"language": request.language})
    mind = snapshot.full_snapshot(world)
    reasons = contact_reasons.reasons(mind, settings, eligibility.by_rules(world))
    # A reason that is about an entry quotes it, and this notice does not cite that entry.
    if general := [f"- {each.text}" for each in reasons if each.about is None][:_REASONS]:
        lines += ["", request.say(_WRITING_FIRST), *general]
    request.answer_lines(lines, cited)


def _last_message(world: World) -> Message | None:
    store = world.store
    for source in reversed(store.sources.conversation(world.now(), _LOOK_BACK)):
        if source.role is Role.KIN and (bubble := store.bubbles.find(source.message_id)):
            return store.outbox.find(bubble.message_id)
    return None


def _grounds(message: Message, request: Request) -> tuple[list[str], list[Source]]:
    """Returns the lines that explain a message, and the sources behind them."""
    world, store = request.world, request.world.store
    zone, now = world.settings.timezone, world.now()
    when = moment(message.sent_at or message.created_at, zone, request.language, now)
    lines, ids = [request.say(_KINDS[message.kind], when=when)], set(message.evidence_ids)
    desire = store.desires.find(message.desire_id or "")
    concerns = map(store.concerns.find, desire.concern_ids if desire else ())
    motives: list[Desire | Concern] = [each for each in (desire, *concerns) if each]
    for each in motives:
        phrase = _WANTED if each is desire else _ON_MY_MIND
        lines.append(request.say(phrase, text=clip(each.content, _EXCERPT)))
        ids.update(each.evidence_ids)
    cited = store.sources.current(ids)
    for said in [each for each in cited if each.role is Role.OWNER][-_QUOTES:]:
        when = moment(said.at, zone, request.language, now)
        lines.append(request.say(_YOU_SAID, when=when, text=clip(said.shown, _EXCERPT)))
    moved = [each for each in store.curves.all() if ids.intersection(each.evidence_ids)]
    for curve in sorted(moved, key=_size, reverse=True)[:_REASONS]:
        if round(curve.before) != round(curve.start):
            label, why = (
                request.say(DEFAULTS[Dimension(curve.id)].label),
                clip(curve.reason, _EXCERPT),
            )
            lines.append(
                request.say(_MOVED, label=label, before=curve.before, after=curve.start, why=why)
            )
            cited += store.sources.current(curve.evidence_ids)
    return lines, cited


def _size(curve: Curve) -> float:
    return abs(curve.start - curve.before)
