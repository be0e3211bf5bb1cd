"""Explains why Kin is, or is not, writing now."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from config.dimensions import Dimension
from config.language import Language, Phrase
from config.settings import Settings
from kind.mind.affect import scores
from kind.mind.contact import forecast, gate
from kind.mind.desires import IN_PROGRESS, WAITING, Desire, DesireKind
from kind.mind.state import Mind
from kind.records import Record, Time

_TEXTS = {
    "reply_fails": Phrase("还没能回你：{cause}。{remedy}", "Kin cannot reply: {cause}. {remedy}"),
    "reply_slow": Phrase(
        "已经等了 {minutes} 分钟，模型还没有回答", "no answer from the model after {minutes} min"
    ),
    "appraisal_fails": Phrase(
        "没法细想最近的事：{cause}。{remedy}", "Kin cannot think things over: {cause}. {remedy}"
    ),
    "chose_silence": Phrase(
        "Kin 选择不回你的上一条消息：{reason}",
        "Kin chose not to answer your last message: {reason}",
    ),
    "no_desire": Phrase("现在没有想说的事", "there is nothing that Kin wants to say"),
    "follow_up_ahead": Phrase("等「{topic}」结束后会问一问", "Kin will ask about: {topic}"),
    "follow_up_held": Phrase(
        "本想问问「{topic}」，但照现在这样问不了：{cause}",
        "Kin would ask about “{topic}”, but cannot as things stand: {cause}",
    ),
    "desire_waits": Phrase("「{topic}」在等：{reason}", "{topic} is waiting: {reason}"),
    "needs_review": Phrase("「{topic}」的依据需要复核", "the evidence for {topic} needs review"),
    "below_threshold": Phrase(
        "想说「{topic}」，但主动值 {score:.0f} 还不到 {threshold:g}",
        "Kin wants to bring up {topic}, but initiative is {score:.0f}, below {threshold:g}",
    ),
    "judge_decides": Phrase("想说「{topic}」，等下一次评估", "{topic} awaits the next appraisal"),
}


class Reason(Record):
    code: str
    text: str
    about: str | None = None
    until: Time | None = None
    detail: str | None = None  # what kin.toml lacks


def failing(
    code: str, cause: str, remedy: str, next_try_at: datetime | None, language: Language
) -> Reason:
    text = _TEXTS[code].say(language, cause=cause, remedy=remedy)
    return Reason(code=code, text=text, until=next_try_at)


def slow(waited: timedelta, language: Language) -> Reason:
    text = _TEXTS["reply_slow"].say(language, minutes=waited // timedelta(minutes=1))
    return Reason(code="reply_slow", text=text)


def reasons(
    mind: Mind, settings: Settings, by_rules: bool, stuck: Reason | None = None
) -> Iterator[Reason]:
    """Yields the reasons. `stuck` takes the place of "still taking in", which sounds well."""
    c, language = mind.contact, settings.language

    def blocked(block: gate.Block, about: str | None = None) -> Reason:
        text = gate.REASONS[block.hold].say(language)
        return Reason(code=block.hold, text=text, about=about, until=block.until)

    def reason(code: str, about: str | None, until: datetime | None, **fields: object) -> Reason:
        text = _TEXTS[code].say(language, **fields)
        return Reason(code=code, text=text, about=about, until=until)

    score, threshold = mind.score(Dimension.INITIATIVE), settings.appraisal.threshold

    def code_for(desire: Desire) -> str:
        if desire.needs_review:
            return "needs_review"
        if desire.state is WAITING:
            return "desire_waits"
        low = by_rules and not desire.follow_up and not scores.reaches(score, threshold)
        return "below_threshold" if low else "judge_decides"

    if stuck:
        c = c.replace(listening=False)
        yield stuck
    if c.silence:
        yield reason("chose_silence", c.silence.id, None, reason=c.silence.reason)
    yield from map(blocked, gate.blocks(c, settings))
    if c.locked:
        yield blocked(gate.Block(gate.BlockReason.WORK_LOCK))
    if not mind.desires:
        yield reason("no_desire", None, None)
    for desire in mind.desires:
        # The explorer explains what a ready desire to explore or create is waiting for.
        for_explorer = desire.kind is not DesireKind.CONTACT and desire.is_ready(c.now)
        if desire.state is IN_PROGRESS or for_explorer:
            continue
        if block := gate.block_on(desire, mind.concerns, c, settings):
            if block.hold is not gate.BlockReason.WORK_LOCK:  # it is given once, above
                yield blocked(block, desire.id)
        else:
            fields = desire.non_null("topic", "reason") | {"score": score, "threshold": threshold}
            yield reason(code_for(desire), desire.id, desire.retry_at, **fields)
    for concern in mind.concerns:
        if concern.due_at and concern.is_due(concern.due_at):
            chance = forecast.first_chance(concern, mind.concerns, c, settings)
            if isinstance(chance, datetime):
                yield reason("follow_up_ahead", concern.id, chance, topic=concern.topic)
            else:
                cause = gate.REASONS[chance].say(language)
                yield reason("follow_up_held", concern.id, None, topic=concern.topic, cause=cause)
