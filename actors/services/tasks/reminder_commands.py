"""Sets, lists, moves, snoozes and cancels reminders from chat by rules, when no model replies."""

from collections.abc import Sequence
from datetime import timedelta

from actors.runtime.world import World
from actors.services.outbox.messages import enqueue_message
from actors.services.tasks import reminders
from config.language import Language, Phrase
from kind.errors import Invalid
from kind.judge.rules import RulesJudge
from kind.judge.rules import reminder_changes as changes
from kind.judge.rules import reminders as cues
from kind.mind.outbox import MessageKind
from kind.mind.reminders import Reminder, ReminderState, duplicate, moment, on_one_day, timing
from kind.mind.sources import Role, Source
from kind.mind.text.words import language_of
from kind.mind.times.schedule import Doubt, Unclear

_ANSWER_WITHIN = timedelta(minutes=30)
_LOOK_BACK = 8
_LISTED = 10

_UNNAMED = Phrase("你让我这时候叫你", "you asked me to call you now")
SET = Phrase("好，{when} 提醒你：{text}", "OK, I'll remind you {when}: {text}")
_SET_UNNAMED = Phrase("好，{when} 叫你", "OK, I'll remind you {when}")
_SET_ROUTINE = Phrase("好，{when} 跟你说{text}", "OK, I'll say {text} {when}")
_DOUBTS = {
    Doubt.NO_TIME: Phrase(
        "什么时候提醒你？告诉我几点，比如“明天早上八点”",
        "When shall I remind you? Give me a time, such as “tomorrow at 8am”",
    ),
    Doubt.NO_DAY: Phrase(
        "还没设好。在哪一天？比如“周三”或“15号”",
        "Nothing is set yet. On which day? Say “on Wednesday” or “on the 15th”, for example",
    ),
    Doubt.WORDS: Phrase(
        "我没看懂{words}，所以还没设。换个说法吧，比如“3月5号早上八点”或“每周三晚上八点”",
        "I didn't understand {words}, so nothing is set. "
        "Try it like “March 5 at 8am” or “every Wednesday at 8pm”",
    ),
    Doubt.AMBIGUOUS: Phrase(
        "我拿不准{words}是哪个时间，所以还没设。告诉我一个日期和钟点，比如“3月5号早上八点”",
        "I can't tell which time {words} means, so nothing is set. "
        "Give me one day and time, such as “March 5 at 8am”",
    ),
    Doubt.SEVERAL: Phrase(
        "一条消息我只能设一个提醒，所以还没设。分开告诉我吧",
        "I can set only one reminder from a message, so nothing is set. Send them one at a time",
    ),
    Doubt.PASSED: Phrase(
        "{words}已经过了，所以还没设。要改到什么时候？",
        "{words} has passed, so nothing is set. When should it be?",
    ),
}
_NOT_MOVED = Phrase(
    "我拿不准要改到什么时候，所以还是{when}：{text}。再说一次吧，带上日期和钟点",
    "I can't tell when to move it to, so it stays {when}: {text}. Ask again with a day and a time",
)
_TOO_LONG = Phrase(
    "这条消息太长，我没有设提醒。要设的话，单独发一句给我",
    "That message is too long for me to set a reminder from. Send the request by itself",
)
_MOVED = Phrase("好，改到{when}：{text}", "OK, it is now {when}: {text}")
CANCELLED = Phrase("好，不提醒了：{text}", "OK, cancelled: {text}")
_SKIPPED = Phrase("好，这次跳过，下次是{when}：{text}", "OK, skipped. The next is {when}: {text}")
_NONE = Phrase("现在没有设好的提醒", "No reminder is set")
_WHICH_TO_CANCEL = Phrase(
    "还没取消。是哪一个？比如说“取消{text}的提醒”",
    "Nothing is cancelled yet. Which one? Say “cancel the reminder to {text}”, for example",
)
_NOT_PARTLY = Phrase(
    "还没改。重复的提醒，我只能跳过或挪动下一次，或者整个取消再重设",
    "Nothing is changed. With a repeat, I can skip or move only its next time, "
    "or you can cancel it and set a new one",
)
_WHICH_TO_MOVE = Phrase(
    "还没改。是哪一个？比如说“把{text}的提醒改到九点”",
    "Nothing is moved yet. Which one? Say “move the reminder to {text} to 9am”, for example",
)
_MORE = Phrase("还有 {count} 个", "and {count} more")
_REASON = Phrase("关于提醒的答复", "An answer about a reminder")


def answer(source: Source, world: World) -> None:
    bubbles, evidence = carry_out(source, world)
    if bubbles:
        reason = _REASON.say(world.settings.language)
        enqueue_message(world, MessageKind.REPLY, bubbles, reason, evidence, RulesJudge.name)


def carry_out(source: Source, world: World) -> tuple[list[str], list[Source]]:
    """Does what a message asks about reminders. Returns the answer, and what that rests on."""
    if source.is_fiction:
        return [], []
    chat = _Chat(source, world)
    try:
        return chat.answer(), chat.evidence
    except Invalid as refusal:
        return [refusal.say(world.settings.language)], [source]


class _Chat:
    """One message of the owner's. Each command returns no bubbles if the message is not for it."""

    def __init__(self, source: Source, world: World) -> None:
        self._source, self._world, self._zone = source, world, world.settings.timezone
        self._now = min(source.at, world.now()).astimezone(self._zone)
        self._text = self._words(source)
        self._language: Language = language_of(source.text, world.settings.language)
        # What the answer rests on, so that it is forgotten with any of it.
        self.evidence = [source]

    def answer(self) -> list[str]:
        if len(self._text) > cues.LONGEST:
            ends = (self._text[: cues.LONGEST], self._text[-cues.LONGEST :])
            asks = any(cues.request(each, self._now) for each in ends)
            return [_TOO_LONG.say(self._language)] if asks else []
        return (
            self._snooze()
            or self._move()
            or self._cancel() + self._set(cues.request(self._text, self._now))
            or self._list()
            or self._set(self._answered())
        )

    def _set(self, request: cues.Request | None) -> list[str]:
        if request is None:
            return []
        world, when = self._world, request.when
        if isinstance(when, Unclear):
            return [self._doubt(when)]
        reminder = reminders.draft(
            None,
            request.text or _UNNAMED.say(self._language),
            when.at,
            None,
            world,
            rrule=when.rrule,
            calendar=when.calendar,
            routine=request.routine,
            language=self._language,
        )
        known = duplicate(reminder, world.store.reminders.ahead())
        reminder = known or reminders.add(reminder, self.evidence, RulesJudge.name, world)
        phrase = _SET_ROUTINE if request.routine else SET if request.text else _SET_UNNAMED
        return self._confirm(phrase, reminder)

    def _answered(self) -> cues.Request | None:
        """Returns the earlier request that was left open, if this message supplies its time."""
        if not cues.told(self._text, self._now):
            return None
        answers = [self._source]
        for earlier in self._earlier():
            if self._world.store.reminders.citing(earlier.id):
                return None
            if cues.told(earlier.text, self._now):
                answers.insert(0, earlier)
                continue
            asked = self._words(earlier)
            first = cues.request(asked, earlier.at.astimezone(self._zone))
            if first is None or not isinstance(first.when, Unclear):
                return None
            self.evidence = [earlier, *answers]
            self._language = language_of(earlier.text, self._language)
            request = cues.request(asked, self._now, [self._words(each) for each in answers])
            snoozes = changes.parse_snooze(asked, self._now) is not None
            if request and snoozes and (fired := reminders.last_fired(self._world)):
                self._cite([fired])
                return request._replace(text=fired.text, routine=fired.routine)
            return request
        return None

    def _list(self) -> list[str]:
        if not changes.is_listing(self._text):
            return []
        return [self._lines(reminders.active(self._world)) or _NONE.say(self._language)]

    def _cancel(self) -> list[str]:
        active = reminders.active(self._world)
        choice = changes.parse_cancellation(self._text, active, self._now)
        if choice is None:
            return []
        if choice.partly:
            return [_NOT_PARTLY.say(self._language)]
        if not choice.chosen:
            return self._which(_WHICH_TO_CANCEL, choice.matching or active)
        said = []
        for reminder in choice.chosen:
            after = reminders.cancel(
                reminder, self._source, RulesJudge.name, self._world, once=choice.once
            )
            phrase = _SKIPPED if after.state is ReminderState.SET else CANCELLED
            when = moment(after.due_at, self._zone, self._language, self._now)
            said.append(phrase.say(self._language, text=after.text, when=when))
        return ["\n".join(said)]

    def _move(self) -> list[str]:
        move = changes.parse_move(self._text, self._now)
        if move is None:
            return []
        active = reminders.active(self._world) if move.name else self._just_set()
        if not (active or move.name):
            return []
        choice = changes.choose(move.name, active, self._now)
        if choice.partly:
            return [_NOT_PARTLY.say(self._language)]
        if len(choice.chosen) != 1:
            return self._which(_WHICH_TO_MOVE, choice.matching or active)
        [reminder] = choice.chosen
        try:
            at, once = changes.new_time(move, reminder.due_at, self._now)
        except Unclear:
            return self._confirm(_NOT_MOVED, reminder)
        once, rule = once or choice.once, reminder.rule
        several_days = rule and (rule.weekdays or rule.month_days) and not on_one_day(rule)
        if several_days and not once and changes.names_a_day(move, self._now):
            return [_NOT_PARTLY.say(self._language)]  # which of 每周一三五 moves to 周二?
        moved = reminders.move(reminder, at, self._source, RulesJudge.name, self._world, once=once)
        return self._confirm(_MOVED, moved)

    def _snooze(self) -> list[str]:
        until = changes.parse_snooze(self._text, self._now)
        if until is None:
            return []
        reminder = reminders.last_fired(self._world)
        if reminder is None:
            is_new = cues.request(self._text, self._now)
            return [] if is_new else [reminders.NONE_FIRED.say(self._language)]
        if isinstance(until, Unclear):
            return [self._doubt(until)]
        again = reminders.snooze(reminder, until, self._source, RulesJudge.name, self._world)
        return self._confirm(SET, again)

    def _earlier(self) -> list[Source]:
        """Returns the owner's last few messages before this one, newest first."""
        said = self._world.store.sources.conversation(self._source.at, _LOOK_BACK)
        return [
            each
            for each in reversed(said)
            if each.role is Role.OWNER and each.id != self._source.id and not each.historical
            if self._source.at - each.at <= _ANSWER_WITHIN and len(each.text) <= cues.LONGEST
        ]

    def _just_set(self) -> list[Reminder]:
        """Returns what "it" means: the reminder set by the last message that was not a move."""
        others = (each for each in self._earlier() if not changes.parse_move(each.text, self._now))
        last = next(others, None)
        cited = self._world.store.reminders.citing(last.id) if last else []
        return [each for each in cited if each.state is ReminderState.SET]

    def _which(self, question: Phrase, among: Sequence[Reminder]) -> list[str]:
        if not among:
            return [_NONE.say(self._language)]
        return [question.say(self._language, text=among[0].text), self._lines(among)]

    def _lines(self, listed: Sequence[Reminder]) -> str:
        self._cite(listed[:_LISTED])
        lines = [f"{self._timing(each)} {each.text}" for each in listed[:_LISTED]]
        if len(listed) > _LISTED:
            lines.append(_MORE.say(self._language, count=len(listed) - _LISTED))
        return "\n".join(lines)

    def _confirm(self, phrase: Phrase, reminder: Reminder) -> list[str]:
        self._cite([reminder])
        said = phrase.say(self._language, when=self._timing(reminder), text=reminder.text)
        return [said, *filter(None, [reminders.warning(reminder, self._world, self._language)])]

    def _cite(self, quoted: Sequence[Reminder]) -> None:
        cited = {each.id for each in self.evidence}
        keys = dict.fromkeys(
            key for each in quoted for key in each.evidence_ids if key not in cited
        )
        self.evidence = [*self._world.store.sources.named(list(keys)), *self.evidence]

    def _doubt(self, unclear: Unclear) -> str:
        words = f"“{' '.join(filter(None, unclear.words))}”"
        return _DOUBTS[unclear.doubt].say(self._language, words=words)

    def _timing(self, reminder: Reminder) -> str:
        return timing(reminder, self._zone, self._language, self._world.now())

    def _words(self, source: Source) -> str:
        """Strips Kin's name from the front, or the rules would take it for another's."""
        return source.text.strip().removeprefix(self._world.config.persona.name)
