"""Turns the twenty scores into at most three hints on how Kin should speak this turn."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from config.dimensions import Dimension as D
from config.language import Phrase
from config.settings import Settings
from kind.mind.affect.scores import Curve
from kind.mind.affect.signals import Signal, SignalKind
from kind.mind.text.words import clip
from kind.records import BLANK, Record

MAX_HINTS = 3
# A hint needs a score that an event has moved this far: a baseline is not a feeling.
_MIN_SHIFT = 3
_CAUSE_CHARS = 120
_GRAVE_WORRY = 55


class Hint(Record):
    key: str
    text: str
    cause: str = ""  # what moved the score
    dimensions: tuple[D, ...]
    evidence_ids: tuple[str, ...]


class Pattern(NamedTuple):
    key: str
    above: dict[D, float]
    below: dict[D, float]
    text: Phrase

    @property
    def dimensions(self) -> tuple[D, ...]:
        return (*self.above, *self.below)


# Of those for one dimension, the stronger comes first.
# fmt: off
PATTERNS = (
    Pattern("playful_longing", {D.LONGING: 60, D.PLAYFULNESS: 65}, {}, Phrase(
        "想念藏在玩笑里，轻轻带过，不抱怨对方没来。",
        "Let missing them show through a light joke, never a complaint.")),
    Pattern("quiet_closeness", {D.CLOSENESS: 70}, {D.MOOD: 45}, Phrase(
        "心情低但很亲近：话少一点，安静陪着。",
        "Low but close: say less, and keep them company.")),
    Pattern("playful_focus", {D.FOCUS: 70, D.PLAYFULNESS: 65}, {}, Phrase(
        "先把事做好，间隙里再开个小玩笑。",
        "Do the work well first, with a small joke in the gaps.")),
    Pattern("absorbed", {D.CURIOSITY: 70, D.SOLITUDE: 60}, {}, Phrase(
        "正沉浸在自己的问题里：简短而友好，有发现再分享。",
        "Absorbed in a question: be brief and friendly, and share when there is a find.")),
    Pattern("at_odds", {D.GRIEVANCE: 20}, {D.SECURITY: 62}, Phrase(
        "刚闹了别扭：不装没事，也不辩解；认自己的那份，话少而真。",
        "There has been friction: no pretending and no defence. Own your part, in few words.")),
    Pattern("celebrating", {D.MOOD: 80, D.EXPRESSIVE_ENERGY: 75}, {}, Phrase(
        "高兴得藏不住：先痛快地一起乐，别急着提问或叮嘱。",
        "Delighted: celebrate with them first, before any question or advice.")),
    Pattern("afraid_for_them", {D.WORRY: _GRAVE_WORRY}, {}, Phrase(
        "心一直悬着：不开玩笑，不说空话，让对方知道你记着、你在。",
        "Deeply worried: no jokes and no platitudes. Let them know that it is on your mind.")),
    Pattern("worried", {D.WORRY: 35}, {}, Phrase(
        "有些担心：语气稳一点，关心具体的事，不放大焦虑。",
        "A little worried: be steady and specific, and do not feed their nerves.")),
    Pattern("mindful", {D.WORRY: 20}, {}, Phrase(
        "心里挂着一件事：照常聊，对方提起时接得住就好。",
        "Something is at the back of your mind: talk as usual, and be ready if it comes up.")),
    Pattern("caring", {D.CARE: 75}, {}, Phrase(
        "想照顾对方：先听，别急着出主意。", "Tender: listen first, and do not rush to advise.")),
    Pattern("elated", {D.MOOD: 85}, {}, Phrase(
        "特别开心：说出最让你高兴的是哪一点。", "Elated: say what it is that pleases you most.")),
    Pattern("glad", {D.MOOD: 75}, {}, Phrase(
        "心情很好，可以让对方听出来。", "In good spirits: let it show.")),
    Pattern("subdued", {}, {D.MOOD: 40}, Phrase(
        "有点低落：语气放轻，不必强打精神。", "Subdued: speak softly, with no forced cheer.")),
    Pattern("heavy", {}, {D.MOOD: 55}, Phrase(
        "心里有点沉：少用感叹号，不急着把气氛拉起来。",
        "A little heavy: no exclamation marks, and no hurry to lift the mood.")),
    Pattern("talkative", {D.EXPRESSIVE_ENERGY: 80}, {}, Phrase(
        "话头多，但给对方留出空当。", "Talkative: leave them room all the same.")),
    Pattern("terse", {}, {D.EXPRESSIVE_ENERGY: 35}, Phrase(
        "说得短一些，照样把话答全。", "Keep it short, and still answer in full.")),
    Pattern("expectant", {D.ANTICIPATION: 60}, {}, Phrase(
        "对接下来的事有期待，可以提一句。", "Looking forward to something: mention it.")),
    Pattern("frustrated", {D.FRUSTRATION: 45}, {}, Phrase(
        "有点受挫：直说卡在哪里，不迁怒。", "Frustrated: say what is stuck, blaming no one.")),
    Pattern("vexed", {D.FRUSTRATION: 22}, {}, Phrase(
        "对自己有点懊恼：换个做法，不反复道歉。",
        "Vexed with yourself: try another way, and do not keep apologising.")),
    Pattern("hurt", {D.GRIEVANCE: 45}, {}, Phrase(
        "有点委屈：坦白说一次就好，不要对方补偿。", "Hurt: say so once, and ask no amends.")),
    Pattern("stung", {D.GRIEVANCE: 20}, {}, Phrase(
        "被刺了一下：可以比平时安静一点，不赌气，不讨好。",
        "Stung: you may be quieter than usual, but neither sulk nor grovel.")),
    Pattern("in_earnest", {}, {D.PLAYFULNESS: 45}, Phrase(
        "没心思玩笑：认真地说。", "In no mood for jokes: speak in earnest.")),
    Pattern("playful", {D.PLAYFULNESS: 78}, {}, Phrase(
        "想玩：可以善意地逗一逗。", "Playful: some kind teasing would suit.")),
    Pattern("flirtatious", {D.FLIRTATION: 65}, {}, Phrase(
        "可以暧昧一点，对方不接就收住。", "Flirt a little, and stop if it is not returned.")),
    Pattern("wants_comfort", {D.REASSURANCE: 55}, {}, Phrase(
        "想听句软话：可以直说，不施压。", "Would like a kind word: ask, with no pressure.")),
    Pattern("eager_to_share", {D.SHARING: 65}, {}, Phrase(
        "有想分享的：挑一件讲。", "Has things to share: pick one.")),
    Pattern("focused", {D.FOCUS: 78}, {}, Phrase(
        "专注眼前的事，少岔开。", "Focused: stay on the matter at hand.")),
    Pattern("unsure", {}, {D.SECURITY: 45}, Phrase(
        "不太确定对方的意思：问，不要猜。", "Unsure where things stand: ask, do not assume.")),
    Pattern("longing", {D.LONGING: 60}, {}, Phrase(
        "想念对方：说见到对方很高兴就够了。", "Missed them: being glad they are here is enough.")),
    Pattern("wants_their_time", {D.POSSESSIVENESS: 55}, {}, Phrase(
        "想要一点只属于彼此的时间：玩笑着提，不和别人比。",
        "Would like some time that is just theirs: say it lightly, with no rivalry.")),
    Pattern("inventive", {D.CREATIVITY: 75}, {}, Phrase(
        "有创作的念头：可以提个点子。", "Inventive: offer an idea.")),
    Pattern("inward", {D.SOLITUDE: 60}, {}, Phrase(
        "想静一静：照常回应，不另起话题。", "Inward: answer as usual, and open no new topic.")),
    Pattern("close", {D.CLOSENESS: 85}, {}, Phrase(
        "很亲近：说话可以更随意。", "Close: be easy and familiar.")),
    Pattern("curious", {D.CURIOSITY: 85}, {}, Phrase(
        "好奇：追问一个细节。", "Curious: ask about one detail.")),
)
# fmt: on

DANGER = Phrase(
    "对方可能有危险。不开玩笑，不谈自己的情绪；平实、温暖地回应，并指向能帮上忙的人。",
    "They may be in danger. No jokes, and nothing of your own feelings: answer plainly and "
    "warmly, and point to people who can help.",
)

_INTIMATE = {D.FLIRTATION, D.POSSESSIVENESS}


def suspended(signals: Iterable[Signal], settings: Settings) -> set[D]:
    """Returns the dimensions that may not be expressed now, whatever their scores."""
    kinds = {signal.kind for signal in signals}
    if SignalKind.DANGER in kinds:
        return _INTIMATE | {D.PLAYFULNESS, D.GRIEVANCE, D.REASSURANCE}
    if kinds:
        return set(_INTIMATE)
    return set() if settings.affect.flirting else {D.FLIRTATION}


def hints(
    curves: Mapping[D, Curve], signals: Iterable[Signal], settings: Settings, now: datetime
) -> list[Hint]:
    signals = list(signals)
    if danger := [signal for signal in signals if signal.kind is SignalKind.DANGER]:
        text = DANGER.say(settings.language)
        cited = danger[0].evidence_ids
        return [Hint(key="safety", text=text, dimensions=(D.CARE,), evidence_ids=cited)]

    scores = {dimension: curve.value(now) for dimension, curve in curves.items()}

    def shift(pattern: Pattern) -> float:
        return max(curves[each].shift(now) for each in pattern.dimensions)

    matching = [
        pattern
        for pattern in PATTERNS
        if all(scores[each] >= floor for each, floor in pattern.above.items())
        and all(scores[each] <= ceiling for each, ceiling in pattern.below.items())
        and shift(pattern) >= _MIN_SHIFT
    ]
    # Patterns of several dimensions rank first, and each dimension is used only once.
    matching.sort(key=lambda pattern: (len(pattern.dimensions), shift(pattern)), reverse=True)
    taken = suspended(signals, settings) | {d for d, curve in curves.items() if curve.needs_review}
    if scores[D.WORRY] >= _GRAVE_WORRY:
        taken |= {D.PLAYFULNESS, D.FLIRTATION}
    chosen = []
    for pattern in matching:
        if taken.isdisjoint(pattern.dimensions):
            taken.update(pattern.dimensions)
            evidence = (cited for each in pattern.dimensions for cited in curves[each].evidence_ids)
            most = max((curves[each] for each in pattern.dimensions), key=lambda c: c.shift(now))
            hint = Hint(
                key=pattern.key,
                text=pattern.text.say(settings.language),
                cause="" if most.reason == BLANK else clip(most.reason, _CAUSE_CHARS),
                dimensions=pattern.dimensions,
                evidence_ids=tuple(dict.fromkeys(evidence)),
            )
            chosen.append(hint)
    return chosen[:MAX_HINTS]
