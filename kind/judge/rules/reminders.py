"""Reads a request for a reminder, for an owner whose Kin has no model.

It prefers asking to guessing. Before the cue there may stand only a time, courtesies or the owner's
own plans, so 妈妈提醒我… and "you remind me of…" are no requests.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from kind.judge.rules import reminder_times, tables
from kind.judge.rules.matching import Passage, plain
from kind.judge.rules.reminder_times import COURTESY, TIMELIKE, Chosen
from kind.mind.times.scan import scan, without
from kind.mind.times.schedule import Doubt, Schedule, Unclear, schedule
from kind.mind.times.terms import Clock, Day, Every, Nonsense, Offset, Part, Shift, Term

LONGEST = 300  # a longer message is no plain request

_CUE = re.compile(
    r"提醒(?:一下|下)?我(?![们的了]|过(?!\w)|过[了吗要你])(?:一下|下(?![午周个星礼班课楼载单]))?"
    r"|(?P<call>[叫喊]醒?我(?![们的了过])(?:一[下声])?)"
    r"|(?:(?<=[点半分后])|(?<=记得))提醒(?![我你他她了过的改取删推提都])(?:一下)?"
    r"|(?:设置?|定|订|加)一?[个下]?(?:提醒|闹钟|(?=.{2,20}的(?:提醒|闹钟)))|^reminder ?:"
    r"|\bi (?:need|want|would like) a reminder\b|\b(?:ping|nudge|alert) me(?= (?:at|in) \d)"
    r"|\b(?:tell|text|message) me(?= at \d)|(?<=you mind )reminding me\b|\bremind (?:me|us)\b"
    r"(?! (?:what|who|why|how|where|when (?:is|was)|again\W*$))"
    r"|\b(?:set(?: up)?|add|create|make|give|send) (?:me )?(?:an? )?"
    r"(?:(?:daily|weekly|monthly|recurring|repeating) )?(?:reminder|alarm)\b"
    r"|\bset a timer\b|\bwake me(?: up)?\b"
    r"|\bdon't let me forget\b|(?:[跟对和给]我(?:说|道)一?[声句]?|\b(?:say|wish me|tell me) )"
    r"(?P<greeting>[早午晚]安|早上好|good ?(?:morning|night))(?: to me)?"
)
_PLEA = re.compile(
    r"(?:(?<![不还我他她])(?:记得|别忘[了记]|麻烦你?|请你?|到时候)|\b(?:so|please))\s*$"
)
# Ways to open a request, which say nothing of who or when.
_OPENER = re.compile(
    r"宝[贝宝]|亲爱的|我(?:想|要|希望|需要)[让请]?你|我?怕我?忘[了记]|顺便|另外|还有|然后"
    r"|\b(?:(?:i(?: need| want|'d like| would like) you|don't forget|(?:be|make) sure|remember) to"
    r"|you mind|(?:if|in case) i forget|btw|by the way|actually|yeah|yes|now|babe|honey|dear)\b"
)
# Who or what else may remind someone, and the words that tell of reminding without asking for it.
_NOT_ASKING = re.compile(
    r"闹钟|手机|系统|医生|老师|谢谢|多亏|幸好|刚才|[没不别][有用要必]?再?\s*$|怎么|为什么|谁"
    r"|\b(?:they|it|this|that|don't|didn't|not|never|why|who|to|will|always)\s*$"
)
_WAKING = re.compile(r"起床|叫醒|喊醒|闹钟|\bwake\b|\bget up\b|\balarm\b")
# The small words that led up to a time which has been blanked out.
_LEADS_IN = re.compile(
    r"(?i)(?:\b(?:at|on|in|the|of|and|around|starting) |和)+(?= )|(?<=  )sharp\b"
)
_EDGES = re.compile(
    r"^(?:[\W_]|\b(?:to|that|about|for|of)\b|的时候|左右|记得|要|(?<= )的)+"
    r"|(?:[\s,.!?~。、…]|\b(?:please|thanks)\b|好不好|[好行]吗|可以吗|谢谢|(?<!酒)吧|[吗哦呀啊哈])+$"
)
# Unread words that an hour alone cannot stand in for.
_OF_DAYS = re.compile(
    r"[\d天日号周月年节旬每隔除历假]|星期|礼拜|清明|冬至|day|week|month|year|next|\bon\b|\bthe\b"
    r"|except|unless|until|twice"
)


class Request(NamedTuple):
    text: str  # empty where the owner named nothing
    when: Schedule | Unclear
    routine: bool = False  # the text is a greeting, for Kin to say as its own


def request(written: str, now: datetime, answers: Sequence[str] = ()) -> Request | None:
    """Parses a reminder request at local time `now`. `answers` are the replies to "when?"."""
    passage = Passage(written)
    waking = bool(_WAKING.search(passage.text))
    # In 定个六点的闹钟 the time stands inside the cue.
    written = re.sub("(?<=[点點半分后後\\d])的(?:提醒|[闹鬧][钟鐘])", "   ", written)
    text = passage.text
    terms = scan(text, now.date())
    cues = [
        (cue, lead)
        for cue in _CUE.finditer(text)
        if not any(term.start <= cue.start() < term.end for term in terms)
        if (lead := _lead(passage, cue, terms, now)) is not None
    ]
    if not cues:
        return None
    cue, lead = cues[0]
    chosen = reminder_times.choose(plain(written), terms, cue.span(), now)
    if not (_is_meant(cue, chosen.terms) or (cue["call"] and waking)):
        return None
    if greeting := cue["greeting"]:
        waking = bool(re.search("早|morning", greeting))
        chosen.terms.extend([Term(0, 0, "", Part.NIGHT)] if re.search("晚|night", greeting) else [])
    subject = written[slice(*cue.span("greeting"))] or _subject(written, chosen, cue)
    hours = [term for term in terms if isinstance(term.meaning, Clock | Offset)]
    if len(cues) > 1 and len(hours) > 1:
        return Request(subject, Unclear(Doubt.SEVERAL))
    chosen = chosen._replace(unread=[*filter(None, [lead]), *chosen.unread])
    for answer in answers:
        chosen = _answered(chosen, told(answer, now))
    try:
        if chosen.unread:
            raise Unclear(chosen.doubt, *chosen.unread)
        return Request(subject, schedule(chosen.terms, now, waking=waking), bool(greeting))
    except Unclear as unclear:
        return Request(subject, unclear)


def told(written: str, now: datetime) -> list[Term]:
    """Returns the terms of a message that is only a time, such as "8" or 明天早上吧."""
    text = re.sub(r"^\s*(?=(?:\d\d?|[a-z]+)\W*$)(?!to|noon|mid)", "at ", plain(written))
    terms = scan(text, now.date())
    return [] if COURTESY.sub("", without(text, terms)) else terms


def is_addressed(cue: re.Match[str], passage: Passage, now: datetime) -> bool:
    return _lead(passage, cue, scan(passage.text, now.date()), now) == ""


def _is_meant(cue: re.Match[str], terms: list[Term]) -> bool:
    """Whether a cue that has another sense comes with the time that makes it a request."""
    if cue["call"]:  # 叫我小明
        return any(term.end <= cue.start() for term in terms)
    if cue["greeting"] or cue.string.startswith(" of ", cue.end()):
        timed = any(isinstance(term.meaning, Clock | Every | Offset) for term in terms)
        return timed and not re.search(r"(?<!can )(?<!could )\byou $", cue.string[: cue.start()])
    return True


def _lead(passage: Passage, cue: re.Match[str], terms: list[Term], now: datetime) -> str | None:
    """Returns any unread time before the cue, such as 下班后, or None if Kin is not being asked."""
    first = passage.at(*cue.span()).first
    lead = without(passage.text, terms)[first : cue.start()]
    lead = _OPENER.sub(" ", re.sub("(?<= )[和跟与各](?= |$)", " ", lead))
    own = [term for term in terms if first < term.end <= cue.start()]
    if not (COURTESY.sub("", lead) or "谢" in lead):
        return ""
    if own and re.match(r"[以之]?[前后]|多", passage.text[own[-1].end :]):
        return passage.text[own[-1].start : cue.start()].strip()  # 三点前
    last = re.split(r"\s{2,}", _PLEA.sub("", lead).strip())[-1]
    timelike = TIMELIKE.search(last.removesuffix("再"))
    if _PLEA.search(lead) or any(isinstance(term.meaning, Shift) for term in own):
        return last if timelike else ""
    past = any(isinstance(t.meaning, Day) and t.meaning.end <= now.date() for t in own)
    someone = tables.grammar().others.occurs(lead) and not re.search("生日|纪念日", lead)
    if past or someone or _NOT_ASKING.search(lead):
        return None
    if timelike or any(isinstance(term.meaning, Day | Every) for term in own):
        # With an hour it is an event, as in 明天三点开会提醒我. Without, it may be the time itself.
        return "" if not timelike and _is_event(own, passage.text[first : cue.start()]) else last
    if own and _is_event(own, passage.text[first : cue.start()]):
        return ""
    # 冬至晚上六点提醒我: with an hour it may well be a request, so it gets an answer.
    timed = any(isinstance(term.meaning, Clock | Offset) for term in terms)
    plain_cue = re.match("提醒|remind me(?! of| that)", passage.text[cue.start() :])
    return last if timed and plain_cue and last else None


def _is_event(terms: list[Term], lead: str) -> bool:
    return isinstance(terms[-1].meaning, Clock) and not lead.rstrip().endswith(terms[-1].words)


def _answered(chosen: Chosen, answer: list[Term]) -> Chosen:
    """Puts an answer's terms in the place of the request's own of the same kind."""
    kinds: set[type] = {type(term.meaning) for term in answer}
    if kinds == {Every} and any(isinstance(term.meaning, Nonsense) for term in chosen.terms):
        kept = [term for term in chosen.terms if not isinstance(term.meaning, Nonsense)]
        return chosen._replace(terms=kept + answer)  # 每三天, for the 每隔两天 that was not read
    if kinds & {Offset, Every} or (chosen.unread and Day in kinds and Clock in kinds):
        kept = [term for term in chosen.terms if isinstance(term.meaning, Every)]
        return Chosen(answer if kinds & {Offset, Every} else kept + answer, [])
    if any(isinstance(t.meaning, Clock) and (t.meaning.part or t.meaning.fixed) for t in answer):
        kinds.add(Part)
    if Clock in kinds:
        kinds.add(Offset)
    kept = [term for term in chosen.terms if type(term.meaning) not in kinds or term.role]
    # A day settles which day was meant, and an hour what "after work" is. Nothing else is settled.
    settled = Day in kinds if chosen.doubt is Doubt.AMBIGUOUS else Clock in kinds
    unread = [words for words in chosen.unread if not settled or _OF_DAYS.search(words)]
    return Chosen(kept + answer, [] if settled and Day in kinds else unread, chosen.doubt)


def _subject(written: str, chosen: Chosen, cue: re.Match[str]) -> str:
    """Returns the owner's words after the cue, or else before it, without the reminder's time."""
    bare = without(written, chosen.terms)
    for words in chosen.unread:
        bare = re.sub(re.escape(words), " " * len(words), bare, count=1, flags=re.I)
    for start, end in ((cue.end(), len(written)), (0, cue.start())):
        part = _LEADS_IN.sub(" ", bare[start:end])
        for edge in reversed(list(_EDGES.finditer(plain(part)))):
            part = part[: edge.start()] + part[edge.end() :]
        if COURTESY.sub("", plain(part)):
            if start == 0:
                return written.strip()  # "the meeting is at three, so remind me at two"
            return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", " ".join(part.split()))
    return ""
