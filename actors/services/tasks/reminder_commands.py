"""Sets and cancels reminders from chat by rules, when no model replies, and confirms the time."""

from datetime import datetime, timedelta

from actors.runtime.world import World
from actors.services.outbox.messages import enqueue_message
from actors.services.tasks import reminders
from config.language import Language, Phrase
from kind.judge.rules import RulesJudge
from kind.judge.rules import reminders as cues
from kind.mind.outbox import MessageKind
from kind.mind.reminders import ReminderState, duplicate, moment, timing
from kind.mind.sources import Role, Source
from kind.mind.text.words import language_of

_ANSWER_WITHIN = timedelta(minutes=30)
_LOOK_BACK = 8
_LISTED = 10

_UNNAMED = Phrase("你让我这时候叫你", "you asked me to call you now")
_SET = Phrase("好，{when} 提醒你：{text}", "OK, I'll remind you {when}: {text}")
_SET_UNNAMED = Phrase("好，{when} 叫你", "OK, I'll remind you {when}")
_WHEN = Phrase(
    "什么时候提醒你？告诉我几点，比如“明天早上八点”",
    "When shall I remind you? Give me a time, such as “tomorrow at 8am”",
)
_UNSUPPORTED = Phrase(
    "这样的重复我设不了。可以是每天、工作日、每周的一天或每月的一天",
    "I can't repeat it that way. It can be daily, on weekdays, or on one day a week or month",
)
_CANCELLED = Phrase("好，不提醒了：{text}", "OK, cancelled: {text}")
_SKIPPED = Phrase("好，这次跳过，下次是{when}：{text}", "OK, skipped. The next is {when}: {text}")
_NONE = Phrase("现在没有设好的提醒", "No reminder is set")
_WHICH = Phrase(
    "还没取消。是哪一个？比如说“取消{text}的提醒”",
    "Nothing is cancelled yet. Which one? Say “cancel the reminder to {text}”, for example",
)
_REASON = Phrase("关于提醒的答复", "An answer about a reminder")


def answer(source: Source, world: World) -> None:
    bubbles, evidence = carry_out(source, world)
    if bubbles:
        reason = _REASON.say(world.settings.language)
        enqueue_message(world, MessageKind.REPLY, bubbles, reason, evidence, RulesJudge.name)


def carry_out(source: Source, world: World) -> tuple[list[str], list[Source]]:
    """Does what a message asks about reminders. Returns the answer, and what that rests on."""
    if len(source.text) > cues.LONGEST:
        return [], []
    now = min(source.at, world.now()).astimezone(world.settings.timezone)
    language = language_of(source.text, world.settings.language)
    evidence, bubbles = [source], _cancel(source, language, now, world)
    request = cues.request(_words(source, world), now)
    if request is None and not bubbles and (asked := _awaiting_time(source, now, world)):
        evidence, request = [asked, source], cues.request(_words(asked, world), now, source.text)
        language = language_of(asked.text, language)
    if request:
        bubbles += _set(request, evidence, language, world)
    return bubbles, evidence


def _words(source: Source, world: World) -> str:
    """Strips Kin's name from the front of the text, or the rules would take it for another's."""
    return source.text.strip().removeprefix(world.config.persona.name)


def _awaiting_time(source: Source, now: datetime, world: World) -> Source | None:
    """Returns the earlier request that lacked a time, if this message supplies one."""
    if not cues.is_only_a_time(source.text, now):
        return None
    for earlier in reversed(world.store.sources.conversation(source.at, _LOOK_BACK)):
        if earlier.role is not Role.OWNER or earlier.id == source.id:
            continue
        stale = source.at - earlier.at > _ANSWER_WITHIN or len(earlier.text) > cues.LONGEST
        if stale or earlier.historical or world.store.reminders.citing(earlier.id):
            return None
        if not cues.is_only_a_time(earlier.text, now):
            return earlier
    return None


def _set(
    request: cues.Request, evidence: list[Source], language: Language, world: World
) -> list[str]:
    if request.at is None:
        return [(_WHEN if request.supported else _UNSUPPORTED).say(language)]
    text = request.text or _UNNAMED.say(language)
    reminder = reminders.draft(None, text, request.at, request.repeat, world)
    known = duplicate(reminder, world.store.reminders.ahead())
    reminder = known or reminders.add(reminder, evidence, RulesJudge.name, world)
    when = timing(reminder, world.settings.timezone, language, world.now())
    said = (_SET if request.text else _SET_UNNAMED).say(language, when=when, text=text)
    return [said, *filter(None, [reminders.warning(reminder, world)])]


def _cancel(source: Source, language: Language, now: datetime, world: World) -> list[str]:
    ahead = reminders.active(world)
    cancelling, zone = (
        cues.parse_cancellation(_words(source, world), ahead, now),
        world.settings.timezone,
    )
    if cancelling is None:
        return []
    if not ahead:
        return [_NONE.say(language)]
    if not cancelling.chosen:
        listed = (cancelling.matching or ahead)[:_LISTED]
        lines = (f"{timing(each, zone, language, now)} {each.text}" for each in listed)
        return [_WHICH.say(language, text=listed[0].text), "\n".join(lines)]
    said = []
    for reminder in cancelling.chosen:
        after = reminders.cancel(reminder, source, RulesJudge.name, world, once=cancelling.once)
        phrase = _SKIPPED if after.state is ReminderState.SET else _CANCELLED
        when = moment(after.due_at, zone, language, now)
        said.append(phrase.say(language, text=after.text, when=when))
    return ["\n".join(said)]
