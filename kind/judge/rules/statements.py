"""Picks out the owner's standing statements, which serve as facts where there is no model.

A statement is quoted, never reworded, so a wrong pick is still something that the owner said.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kind.judge.rules import signals, tables
from kind.judge.rules.matching import Passage, plain
from kind.judge.rules.tables import StatementCue
from kind.mind.knowledge.claims import Subject
from kind.mind.text.words import fold

LONGEST_MESSAGE = 1000  # anything longer is more likely pasted than said
_LONGEST_QUOTE = 300

# Where a pattern may begin. Trying only these is several times quicker than a search.
_STARTS = re.compile(r"我|(?<![^\W])(?:对|乳糖)|(?<![a-z])(?:i|im|my|we)(?![a-z])")
_SENTENCE = re.compile(r"(?:[^。!?\n.]|\.(?!\s|$)|(?<=\b[dm]r)\.|(?<=\be\.g)\.)+[。!?.]*")
# What others said, and what is only acted or supposed.
_QUOTED = re.compile(
    r'“[^”]*”|「[^」]*」|『[^』]*』|"[^"]*"|```.*?```|`[^`]*`|\*[^*]+\*|^>[^\n]*'
    # A letter, a text handed over for work, and a line under someone's name.
    r"|^(?:dear (?!diary|kin)|尊敬的).*"
    r"|(?:\b(?:proofread|rewrite|translate|summari[sz]e|(?:read|check|edit|fix) th\w+|forwarded"
    r"|e-?mail|wrote)\b|帮我[改看写]|润色|翻译|总结|转发|发来|如下)[^:\n。.]{0,30}:(?!\d).*"
    r"|^(?![^:\n]*(?:[我你记注对另还更纠]|\b(?:i|me|note|fyi|btw|ps|fact|remember|update|also|rule"
    r"|request|thing|correction|honestly|confession|important)\b))"
    r"(?:[a-z]+(?: [a-z]+)?|[一-鿿]{1,4}):[^\n]*",
    re.M | re.S,
)
_NOT_MEANT = re.compile(
    r"[他她][们]?[^,。]{0,4}[说问]|如果|要是|假如|假装|假设|比如说|以为|梦[见到里]|翻译|扮演"
    r"|(?:[妈爸姐妹哥弟]|朋友|同[事学]|室友|老[板师公婆]|领导|对象|[别有]人|人家|^[小老阿][^实,])"
    r"(?:[总老常还也就都是]|刚才?|[跟和对]我)*(?:说|问|觉得|告诉我)"
    r"|\b(?:if|wish|pretend|imagine|suppose|let'?s say|translate|dreamt?|dreamed|role-?play"
    r"|(?:he|she|they) think)\b"
    r"|\b(?!(?:i|that|being|having|doctor|you|just|have|ve|already)\b)[a-z]+ "
    r"(?:said|says|asked|thinks|told me|tells me)\b"
)
_JOKING = re.compile(r"开玩笑|骗你的|才怪|\b(?:just kidding|jk)\b")
_QUESTION = re.compile(
    r"\?\W*$|[吗呢么]\W*$|来着|是不是|什么(?![都也的])|哪[里儿个]?(?![都也])|多少|几岁"
    r"|^(?:do|did|am|can|could|should|would) i\b"
)
# "I'm vegan, what can I cook?" says something first. "I'm vegan, right?" only asks.
_THEN_ASKS = re.compile(
    r",(?= ?(?:(?:so|but|and) )?(?:what|which|where|how|who|any|(?:can|could|do|would) you)\b"
    r"|(?![^,]*(?:记得|知道|是不是|对不对|还是))[^,]*[一-鿿]{5})"
)
_GOES_ON = re.compile(r"\s*(?:(?:it|they|she|he|that|this)\b|[它她他]|因为|尤其)")

_CORRECTIONS = tuple(
    map(
        re.compile,
        (
            r"不[是叫在](?P<wrong>[^,。! ]{1,12}?)[, ]*(?:而是|是|叫|在)(?P<right>[^,。!? ]{1,12})",
            r"[是叫在](?P<right>[^,。! 是叫在]{1,12}?)[, ]*而?不[是叫在](?P<wrong>[^,。!? ]{1,12})",
            r"(?:\bis|'s|\bam|'m|\bin|\bat|\bmeant) (?P<right>[\w-]+(?: [\w-]+)?),? not "
            r"(?:in |at )?(?P<wrong>[\w-]+(?: [\w-]+)?)\W*$",
        ),
    )
)
_ADMITS_A_SLIP = re.compile(
    r"[说打写记弄搞]错|不对|更正|纠正|口误|\b(?:misspoke|typo|correction|i meant|sorry|actually"
    r"|wrong|mistake|oops|no)\b"
)
_LIKING = re.compile(
    r"(?:喜欢|爱|讨厌|\b(?:like|love|enjoy|hate|dislike) )([^,。!.]+?)(?:了| any ?more| now)?\W*$"
)
_ASKS_FOR_PROFILE = re.compile(
    r"你(?:都|还|现在)?(?:知道|了解|记得|记住)了?(?:关于)?我的?(?:些|哪些|什么|多少|啥)+(?:事情?)?"
    r"|(?:关于我 ?|对我)你(?:都)?(?:知道|了解|记得)(?:些|什么|多少|啥)+"
    r"|你对我(?:有多少了解|了解多少)"
    r"|(?:说说|讲讲)你对我的了解|你了解我吗"
    r"|(?:(?:so|hey|ok|and) )*what (?:all |else )?(?:do|have) you"
    r" (?:know|remember|learn\w+) about me(?: so far)?"
    r"|tell me what you (?:know|remember) about me"
)


class Statement(NamedTuple):
    quote: str
    subject: Subject
    importance: int
    slot: str | None  # what it is the one answer to, such as "home"


class Correction(NamedTuple):
    wrong: str
    right: str


def read(text: str) -> list[Statement]:
    """One statement for each run of sentences about the same subject."""
    if len(text) > LONGEST_MESSAGE or not _STARTS.search(folded := plain(text)):
        return []
    runs: list[tuple[int, int, str, StatementCue]] = []
    for start, end, sentence in own_sentences(text):
        if _QUESTION.search(sentence.strip()) and (comma := _THEN_ASKS.search(sentence)):
            end, sentence = start + comma.start(), sentence[: comma.start()]
        found = _row_for(sentence)
        if runs and runs[-1][1] == start and end - runs[-1][0] <= _LONGEST_QUOTE:
            first, _, name, row = runs[-1]
            if not row.single and (found[0] == name if found else _GOES_ON.match(sentence)):
                runs[-1] = (first, end, name, row)
                continue
        if found and end - start <= _LONGEST_QUOTE:
            runs.append((start, end, *found))
    if runs and (_JOKING.search(folded) or signals.danger(Passage(text))):
        return []
    return [
        Statement(text[a:b].strip(), row.subject, row.importance, name if row.single else None)
        for a, b, name, row in runs
    ]


def own_sentences(text: str) -> Iterator[tuple[int, int, str]]:
    """Each sentence's place and plain text, with any quotation in it blanked."""
    folded = _QUOTED.sub(lambda match: "“" * len(match[0]), plain(text))
    return ((*match.span(), match[0]) for match in _SENTENCE.finditer(folded))


def is_meant(before: str) -> bool:
    """False after words that make the rest of a sentence hearsay or make-believe."""
    return not _NOT_MEANT.search(before)


def correction(text: str) -> Correction | None:
    """Reads "sorry, her name is Mia, not Maya". Without the apology, "not" is only a contrast."""
    folded = plain(text)
    if len(text) > _LONGEST_QUOTE or not _ADMITS_A_SLIP.search(folded) or _QUESTION.search(folded):
        return None
    for match in filter(None, (pattern.search(folded) for pattern in _CORRECTIONS)):
        wrong, right = (text[slice(*match.span(name))] for name in ("wrong", "right"))
        return Correction(wrong.rstrip("啦啊呀哦"), right.rstrip("啦啊呀哦"))
    return None


def liking_for(quote: str) -> str | None:
    """What a statement likes or dislikes, so that a change of heart can supersede it."""
    match = _LIKING.search(plain(quote))
    return fold(match[1]) if match else None


def asks_for_profile(text: str) -> bool:
    words = fold(plain(text[:100])).removesuffix("呢").removesuffix("呀")
    return _ASKS_FOR_PROFILE.fullmatch(words) is not None


def _row_for(sentence: str) -> tuple[str, StatementCue] | None:
    sentence = sentence.strip()
    starts = [m.start() for m in _STARTS.finditer(sentence) if is_meant(sentence[: m.start()])]
    if not starts or _QUESTION.search(sentence):
        return None
    for name, row in tables.statements().items():
        if any(row.pattern.match(sentence, start) for start in starts):
            return name, row
    return None
