"""Detects the owner's complaints about how Kin behaves.

A complaint may well be true, but it asks for the behaviour to stop, so it never supports a trait.
These cues catch the plain cases, whatever a judge makes of them, and the audit's prompt the rest.
"""

import re

from kind.mind.ranking.forms import plain
from kind.mind.sources import Role, Source

_MAX_CHARS = 400  # anything longer is more likely pasted than said

_AGAIN = "每次|每回|每句|总是|老是|总|老|一直|动不动|天天|又"
_MANNER = "啰嗦|敷衍|说教|机械|唠叨|做作|油腻|烦人"
_TALK = "问|说|讲|发|提|叫|用|加|夸|催|开玩笑|道歉|重复|这样|这么|那么"
_CUES = (
    f"你.{{0,4}}(?:{_AGAIN}).{{0,30}}(?:(?<!我)[好真很太点挺]烦|烦死|烦不烦|受不了|够了|{_MANNER})",
    "你[^我]{0,30}[跟像和].{0,2}(?:客服|机器人|复读机|查户口|审犯人)",
    f"你(?:怎么|为什么|为啥|干嘛)(?:{_AGAIN}).{{0,3}}(?:{_TALK})",
    f"你(?:真的?|也|说话)?(?:好|太|真|很|有点儿?|这么)(?:烦|{_MANNER})",
    f"(?:能不能|可不可以|能)(?:别|不要|少).{{0,5}}(?:{_TALK})",
    f"(?:别|不要)(?:再|{_AGAIN})[都是要在]?.{{0,4}}(?:{_TALK})",
    "(?:不喜欢|讨厌|受不了)你(?:老|总|每|一直|这|那|说|用|叫|问)",
    r"\byou(?:'re| are)? (?:always|keep|constantly|never stop)\b.{0,80}"
    r"\b(?:annoying|tiring|exhausting|irritating|robotic|stop it|drives me)\b",
    r"\byou\b.{0,80}\blike (?:an? )?(?:customer (?:service|support)|robot|chatbot|broken record)",
    r"\bwhy (?:do|must|are) you (?:always|keep|constantly)\b",
    r"(?:^|[.,!] ?|please |(?:can|could|will|would) you )(?:stop|quit) "
    r"(?:asking|saying|telling|calling|ending|using|apologi[sz]ing|repeating|being so)\b",
    r"\bi (?:hate|don'?t like|can'?t stand) (?:it )?(?:when|how|that) you\b",
)
_COMPLAINT = re.compile("|".join(_CUES))
_FOND = re.compile(r"可爱|贴心|温柔|懂我|(?<!不)喜欢你|\b(?:sweet|cute|love (?:it|that|you))\b")


def is_complaint(source: Source) -> bool:
    if source.role is not Role.OWNER or len(source.text) > _MAX_CHARS:
        return False
    text = plain(source.text).replace("’", "'")
    return bool(_COMPLAINT.search(text)) and not _FOND.search(text)
