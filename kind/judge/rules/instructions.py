"""Reads standing instructions, banned subjects and requests to forget, in the owner's words.

Each must begin its clause, give or take a few polite words. So "she said never to call her that"
and "I always write less" are neither, with no list of such cases.
"""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from kind.judge.rules.matching import plain
from kind.judge.rules.statements import is_meant, own_sentences
from kind.mind.ranking.forms import holds_phrase
from kind.mind.text.words import fold

_LONGEST = 400
_CLAUSE = re.compile(
    r"(?:(?! and | but )(?:[^,;~、…。!?. ]|\.(?=\w)|(?<=\b[dm]r)\.|(?<![一-鿿]) ))+"
)
_LEAD = (
    r"(?:(?:please|pls|just|ok|okay|hey|so|and|but|also|oh|from now on|in (?:the )?future"
    r"|going forward|(?:can|could|would) you|i(?:'d like| want| need) you to) "
    r"|请|你|麻烦|拜托|以后|今后|往后|从现在[起开]始?|从今以后|还有|对了|那|就|也|都|可以|能不能|尽量|千万|永远|再也)*"
)
_LASTING = re.compile(
    r"以后(?!再[说聊])|今后|往后|从现在|永远|再也|[别要许准]再"
    r"|from now on|in (?:the )?future|going forward"
    r"|\b(?:always|never|ever|again|any ?more|stop)\b"
)
# Reminders, pauses and quiet hours have rules of their own, and "for now" is no standing order.
_OTHERWISE = re.compile(
    r"提醒|[0-9二两三四五六七八九十]点|[今明][天早晚]|这次|暂时|先别|发消息|找我|打扰|联系我"
    r"|\b(?:remind|tomorrow|today|tonight|this time|for now|(?:messag|text|contact)\w* me)\b"
)


def _clause(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_LEAD}(?:{pattern})")


_NO = "(?:别|不要|不许|不准|不用)"
_DONT = (
    "(?:don'?t|do not|never|stop|quit|(?:can|could|would) you(?: please)? not"
    "|i(?:'d| would) rather you (?:didn'?t|not)|i (?:don'?t|do not) want you to)(?: ever)?"
)
_END = (
    "(?:了|啦|吧|啊|好吗|好不好|行吗|就行|就好|就可以"
    "| again| any ?more| ever| please| to me| with me)*$"
)
# Those with a name have one answer at a time, so the latest supersedes the earlier.
_STANDING: tuple[tuple[str | None, re.Pattern[str]], ...] = (
    (
        "address",
        _clause(
            rf"(?:直接)?(?:叫|喊|称呼)我 ?(?!起|吃|去|来|一[声下]|干|怎|什么|做|的|醒|睡"
            r"|如何|好找|很|情何)"
            rf"\w{{1,8}}?{_END}"
            r"|(?:you can )?call me (?!(?:back|later|at|on|in|when|if|a|an|crazy|now|maybe|after"
            rf"|before|any ?time|whenever|whatever|stupid"
            rf"|sometime|soon|old-fashioned)\b)[\w.'-]+(?: [\w-]+)?{_END}"
        ),
    ),
    (
        "length",
        _clause(
            r"(?:话|说话|回复|回答|消息)(?:尽量|可以|要|再)*(?:少|短|简短|简洁|简单|多|长|详细)(?:一?点|一?些)"
            rf"|{_NO}再?(?:太|那么|这么)?(?:啰嗦|长篇大论|说那么多|回那么长|写那么长)"
            r"|keep (?:your |the )?(?:replies|answers|messages|responses) (?:short|brief|concise)"
            r"|(?:write|talk|say) less|be (?:more |less )?(?:brief|concise|wordy|verbose)"
            r"|少说(?:一?点|两句)|keep it (?:short|brief)(?= from now on| in (?:the )?future)"
            r"|(?:give me |use )?(?:shorter|longer) (?:replies|answers|messages)"
        ),
    ),
    (
        None,
        _clause(
            rf"{_NO}(?:老是?|总是?|每次|每句|动不动|一直)|{_NO}再?(?:叫|喊)我(?!起|去|做|干)"
            rf"|(?:{_NO}|少)再?[用发加](?:那么多)?(?:表情|emoji|颜文字|感叹号)"
            rf"|{_DONT} call(?:ing)? me (?!at|on|now|back)|no (?:more )?emojis?"
            rf"|{_DONT} us(?:e|ing) (?:so many )?(?:emoji|exclamation|pet names)"
        ),
    ),
)
# These are one-off requests, unless their sentence says that they are to last.
_IF_LASTING = _clause(
    rf"(?:{_NO}再?|少|多|记得|要|只)(?:跟我|给我|对我|和我)?(?:用|说(?!了|吧)|问|讲|叫|劝|催|夸|推荐|建议|道歉|安慰|开玩笑|回)"
    r"|(?:跟我|和我)?(?:说话|聊天|回复|回答)(?!了)|用[中英日]文|(?:跟我|和我)说[中英日][文语]|直接[说给]|有话直说"
    rf"|(?:{_DONT} |always )?(?:us(?:e|ing)|ask(?:ing)?|answer|reply|respond|speak|talk to me|write"
    r"|giv(?:e|ing) me|suggest(?:ing)?|recommend(?:ing)?|apologi[sz](?:e|ing)|lectur(?:e|ing)"
    r"|end(?:ing)? (?:with|every|your)|tell(?:ing)? me|keep it"
    r"|(?:one or two|a few|two) sentences"
    r"|be (?:more|less|honest|direct|blunt))"
    r" ?\b(?!.*\bagain$)"
    rf"|{_DONT} (?:say|use|ask|tell(?! me you)|suggest|recommend) .* again$"
)
# 提 begins many other words, but 提前男友 and 提高考 are 提 and its object.
_OTHER_WORD = "[醒示交问供]|高(?![考中三])|前(?![男女夫妻]|任(?!务)|对象|同事|老板|公司)"
_RAISE = f"(?:跟我|和我|对我|主动|再)*(?:提起|提到|提(?!{_OTHER_WORD})|聊|问起|说起)"
_BANS = (
    _clause(rf"{_NO}{_RAISE}(?!我?有?多|[那这]么|太[晚久多]|意见)(?P<what>.*?){_END}"),
    re.compile(
        r"(?=.*(?:事|以后|今后|永远|再))"  # 昨晚的球赛别提了 only says that it went badly
        rf"(?P<what>[^我].*?|我.+?的事)(?:你|以后|今后|就|也|都|永远|再也)*{_NO}{_RAISE}{_END}"
    ),
    _clause(
        rf"{_NO}(?:再|跟我|和我)*(?:说|问我?)"
        rf"(?P<what>(?!你).+?的事|(?<=再说)我(?:前[男女]友|前[任夫妻]|爸爸?|妈妈?)){_END}"
    ),
    _clause(rf"{_DONT} bring(?:ing)? (?!up )(?P<what>.+?) up{_END}"),
    _clause(
        rf"{_DONT} (?:bring(?:ing)? up|mention(?:ing)?|(?:talk|ask)(?:ing)?(?: to)?(?: me)? about) "
        rf"(?!yourself|(?:it|this|that) to (?!me\b)|.* to any(?:one|body))(?P<what>.+?){_END}"
    ),
    re.compile(rf"我(?:再也)?不想(?:再|再听你)(?:提起?|聊)(?P<what>.*?){_END}"),
    _clause(
        r"(?:i (?:don'?t|do not|never) want to|let'?s (?:not|never)) (?:talk|hear) about "
        r"(?P<what>.+?)(?: ever)? (?:again|any ?more)$"
    ),
)
_SEVERAL = re.compile(r" or |[和或]我的?(?=.)|(?<=[一-鿿]{2})(?:或者?|和|还有)(?=[一-鿿]{2})")
# The commas and the "and" of "Tom, Ann and my ex" end no clause.
_ITEM = r"(?:my |the )?\w+"
_LIST = re.compile(
    rf"(?:mention(?:ing)?|bring(?:ing)? up|(?:talk|ask)(?:ing)?(?: me)? about) {_ITEM}"
    rf"(?:, {_ITEM})*,? (?:and|or) {_ITEM}(?=(?: again| any ?more| please)*\W*$)"
)
_IN_LIST = re.compile(r",? (?:and|or) |, ")
_NOT_THAT_NAME = _clause(rf"(?:{_NO}再?(?:叫|喊)我|{_DONT} call(?:ing)? me )(?P<what>.+?){_END}")
_ANY_LENGTH = _clause(
    r"(?:说话|回复)?不[用必]再?(?:那么|这么|刻意)?(?:话少|少说|简短|简洁|短)|(?:恢复)?正常(?:说话?|回复|聊)就[行好]"
    r"|(?:you (?:don'?t|do not|no longer) (?:have|need)|no need) to "
    r"(?:keep (?:it|\w+ \w+) (?:short|brief)|be (?:so )?(?:brief|concise)|(?:write|talk) less)"
    r"|you can (?:write|talk|say) (?:more|normally)(?: now| again)+$"
)
_MAY = "(?:现在|以后|你)*又?可以再?(?:跟我|和我)?"
_YOU_MAY = "(?:you can|you may|feel free to|it'?s (?:ok|okay|fine) to)"
_ALLOWS = (
    re.compile(rf"{_MAY}(?:提(?!{_OTHER_WORD})起?|聊聊?(?![天聊]))(?P<what>.+?)[了啦]$"),
    re.compile(r"(?P<what>.+?)(?:现在|以后|你)*可以(?:提|聊|问)[了啦]$"),
    re.compile(
        rf"{_YOU_MAY} (?:talk about|mention|ask about|bring up|bring(?=.* up )) "
        r"(?P<what>.+?)(?: up)? (?:again|now)$"
    ),
    re.compile(r"(?P<what>.+?) is (?:ok|okay|fine) to (?:talk about|mention|bring up)(?: now)?$"),
    _clause(r"取消(?P<what>.+?)(?:那条|的要求)$"),
)
# These must name what they allow: "you can use it now" is about something else.
_ALLOWS_BY_NAME = (
    re.compile(rf"{_MAY}(?:问我?|用|发|叫我)(?P<what>.+?)[了啦]$"),
    re.compile(rf"{_YOU_MAY} (?:use|call me) (?P<what>.+?) (?:again|now)$"),
    re.compile(r"(?P<what>.+?)(?:那条|的要求)?(?:不算数?|作废)了$"),
)
_SAID = "(?:我(?:刚才?|之前|昨天|上次)?|刚才|之前)(?:跟你|和你)?(?:说|讲|提|告诉你)过?的?"
_LAST = "我?(?:刚才的?那|上一)[条句](?:话|消息)?|(?:my|the|that) (?:last|previous) message"
# "Forget about work, let's eat" changes the subject, and asks for no erasing.
_FOR_NOW = re.compile(r"暂时|\b(?:let'?s|for (?:now|a (?:while|moment|bit|second)))\b")
_FORGETS = (
    _clause(rf"(?:帮我)?把(?P<what>.+?)(?:给|都)*(?:忘了吧|忘掉|从.*记忆.*删[掉了除]){_END}"),
    _clause(
        rf"(?:帮我)?把(?P<what>{_SAID}.*?|.+?的(?:事|记忆|记录))(?:给|都)*(?:忘了|删[掉了除]){_END}"
    ),
    _clause(rf"(?:帮我)?忘掉(?P<what>.+?){_END}"),
    _clause(rf"(?:忘了|忘记|删[掉除])(?P<what>{_SAID}.*?|.+?的(?:事|记忆)|[这那][件个]事){_END}"),
    re.compile(rf"(?P<what>[^我].*?[事话个]|{_SAID}.*?)(?:你|就|请|还是|都)*(?:忘了吧|忘掉){_END}"),
    _clause(rf"(?:forget|erase|delete) (?P<what>(?:what|everything|all|that) i .+?){_END}"),
    _clause(rf"把?(?P<what>{_LAST})(?:给|都)*(?:删[掉了除]|忘[掉了]){_END}"),
    _clause(rf"(?:删[掉除]|(?:forget|erase|delete) )(?P<what>{_LAST}){_END}"),
    _clause(rf"forget (?!(?:about )?it\b)(?:all )?(?:about )?(?P<what>.+?){_END}"),
)
_FORGETS_ALL = _clause(
    r"(?:(?:forget|erase|delete) (?:everything|all)"
    r"(?: i(?:'ve| have)?(?: ever)? (?:said|told you)| (?:you know )?about me)?"
    rf"|(?:忘掉|把(?=.*忘))(?:{_SAID}|关于我的)?(?:一切|所有|全部)的?(?:事情?|话|记忆)?(?:都?忘[掉了])?){_END}"
)
# What stands around the words for a subject.
_WRAPPING = re.compile(
    rf"^(?:{_LAST})$"
    rf"|^(?:{_SAID}|关于|有关|以后|今后|你|请|我的?|刚才的?|[这那][一]?[件个些段]?)+|(?:[的这那件个]*(?:事[情儿]?|话题?|记忆|记录))$"
    r"|^(?:(?:what|everything|all|that) )?i(?: just| ever)? (?:said|told you|mentioned|wrote)"
    r"(?: about| that)? ?|^that i(?:'m| am| was| have| had)? |\b(?:my|the|our|this|that)\b ?"
    r"| ?\b(?:thing|stuff|subject|topic|earlier|just now)$"
)
_PRONOUNS = frozenset({"", "他", "她", "它", "他们", "人", "him", "her", "it", "them", "any of"})

# Alone, "forget it" is "never mind" and "忘了" is "I forgot". They agree only after a yes.
_YES = re.compile(
    r"(?!(?:please|(?:ok |okay )?forget it|忘了[啊呀]?)$)"
    r"(?:(?:是的?|对的?|好的?|嗯+|可以|行|确定|确认|yes|yeah|yep|ok|okay|(?:i ?m )?sure|please"
    r"|confirm(?:ed)?|do it|go ahead|(?P<erase>(?:全部?|都)*(?:删除|删[掉了]?|抹[去掉]|忘[掉了])"
    r"|(?:erase|delete)(?: (?:all of )?(?:it|them|that))?(?: all)?|forget (?:it|them))"
    r")[吧啊呀]? ?){1,3}"
)
# These may mean only "I see".
_NOD = re.compile(r"(?:(?:嗯+|好的?|对的?|行|可以|ok|okay|yeah|yep|sure|please)[吧啊呀]? ?)+")
_KEEP = re.compile(
    r"(?:(?:先|还是)?(?:别|不要?|不用)删除?|留着|算了|取消|no|wait|cancel|never ?mind|forget it"
    r"|keep (?:it|them)|(?:don ?t|do not)(?: (?:erase|delete)(?: it| them)?)?)[了吧]* ?"
)


class Instruction(NamedTuple):
    quote: str
    slot: str | None = None  # what it is the one answer to, such as "length"
    bans: str | None = None  # the subject's words; empty for "that", which points back

    @property
    def subjects(self) -> list[str] | None:
        """Each subject that it names, or None if it is no ban."""
        return None if self.bans is None else list(filter(None, _SEVERAL.split(self.bans)))


def read(text: str) -> list[Instruction]:
    """At most one for each sentence, which is quoted whole."""
    found: dict[str, Instruction] = {}
    for quote, sentence, clause, before in _clauses(text):
        lasting = _LASTING.search(sentence) is not None
        what = _object_of(clause, _BANS)
        # A ban that says it is to last does so, whatever else its sentence says of today.
        if _OTHERWISE.search(clause if what and _LASTING.search(clause) else sentence):
            continue
        # "别提了" and "don't mention it" are idioms, and ban nothing.
        if what or (what == "" and lasting):
            named = what or _object_of(before, _FORGETS) or _topic(before)
            earlier = found[quote].bans if quote in found else None
            both = dict.fromkeys(filter(None, (earlier, named)))
            found[quote] = Instruction(quote, bans=" or ".join(both))
        elif slots := [slot for slot, pattern in _STANDING if pattern.match(clause)]:
            found.setdefault(quote, Instruction(quote, slots[0]))
        elif lasting and what is None and _IF_LASTING.match(clause):
            found.setdefault(quote, Instruction(quote))
    return list(found.values())


def lifted(text: str) -> list[str]:
    """The words of each subject, name or manner that is allowed again. They are empty for "it"."""
    found = (
        _object_of(clause, _ALLOWS_BY_NAME) or _object_of(clause, _ALLOWS)
        for clause in _asserted(text)
    )
    return [each for words in found if words is not None for each in _SEVERAL.split(words)]


def frees(text: str, slot: str, instruction: str) -> bool:
    """Whether a message ends a slot's instruction: "no need to be brief", "don't call me Lin"."""
    if slot == "length":
        return any(map(_ANY_LENGTH.match, _asserted(text)))
    names = (_object_of(clause, (_NOT_THAT_NAME,)) for clause in _asserted(text))
    return any(name == "" or holds_phrase(instruction, name) for name in names if name is not None)


def to_forget(text: str) -> str | None:
    """The words for what the owner wants forgotten. They are empty for "that"."""
    meant = (clause for _, sentence, clause, _ in _clauses(text) if not _FOR_NOW.search(sentence))
    found = (_object_of(clause, _FORGETS) for clause in meant)
    return next((each for each in found if each is not None), None)


def forgets_all(text: str) -> bool:
    """Whether a request to forget is for everything, and so names no subject."""
    return any(_FORGETS_ALL.match(clause) for _, _, clause, _ in _clauses(text))


def without_requests(text: str) -> str:
    """Returns what a message says besides asking for a ban or for forgetting."""
    if len(text) > _LONGEST:
        return text
    clauses = (clause for _, _, clause, _ in _clauses(text))
    asking = [each for each in clauses if _object_of(each, _BANS + _FORGETS) is not None]
    return reduce(lambda rest, clause: rest.replace(clause, " "), asking, plain(text))


def agrees(text: str, *, explicitly: bool) -> bool:
    """Whether the whole message is a yes. An explicit one also says what to do: "erase it"."""
    match = _YES.fullmatch(fold(text[:_LONGEST])) if "?" not in text and "？" not in text else None
    return bool(match and (match["erase"] or not explicitly))


def only_nods(text: str) -> bool:
    """Whether a yes is too weak for something that cannot be undone."""
    return _NOD.fullmatch(fold(text[:_LONGEST])) is not None


def declines(text: str) -> bool:
    """Whether the whole message says to keep what would be erased."""
    words = fold(text[:_LONGEST])
    return bool(words) and not _KEEP.sub("", words)


def _asserted(text: str) -> Iterator[str]:
    return (clause for _, sentence, clause, _ in _clauses(text) if "?" not in sentence)


def _clauses(text: str) -> Iterator[tuple[str, str, str, str]]:
    """Each clause, after its sentence as written and in plain form, and before the one before."""
    for start, end, sentence in own_sentences(text) if len(text) <= _LONGEST else ():
        before = ""
        sentence = _LIST.sub(lambda listed: _IN_LIST.sub(" or ", listed[0]), sentence)
        for match in _CLAUSE.finditer(sentence):
            if not is_meant(sentence[: match.end()]):
                break
            clause = re.sub(r"^\W+|\W+$", "", match[0])
            yield text[start:end].strip(), sentence, clause, before
            before = clause


def _object_of(clause: str, patterns: tuple[re.Pattern[str], ...]) -> str | None:
    for match in filter(None, (pattern.match(clause) for pattern in patterns)):
        words = _WRAPPING.sub("", match["what"]).strip()
        return "" if words in _PRONOUNS else words
    return None


def _topic(clause: str) -> str:
    """Chinese may name the subject first: "离婚的事，以后别提了"."""
    return _WRAPPING.sub("", clause) if clause.endswith(("的事", "件事")) else ""
