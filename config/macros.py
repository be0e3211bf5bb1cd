"""The {{macros}} of character cards, as the V3 specification and SillyTavern write them.

Each always gives the same text, so that a prompt's cached prefix stays the same.
"""

import re
from collections.abc import Callable

from config.language import Language, Phrase

NAMELESS = Phrase("对方", "the owner")
_TIME, _DATE = Phrase("当前时间", "the present time"), Phrase("当天日期", "the present date")
STAND_INS = (NAMELESS, _TIME, _DATE)  # a chat app puts its own values in their place

_CLOCK = {"time": _TIME, "isotime": _TIME, "date": _DATE, "isodate": _DATE, "weekday": _DATE}
_COMMENT = re.compile(r"\s*(//|(comment|hidden_key)\s*(:|$))", re.IGNORECASE)
_COMMENT_BLOCK = re.compile(r"\{\{//\}\}(?:(?!\{\{//\}\}).)*?\{\{///\}\}", re.DOTALL)
_BRACES = re.compile(r"(\{\{(?!\{)|\}\})")
_CALL = re.compile(r"\s*(\w*)\s*:{0,2}(.*)", re.DOTALL)
# Variables, conditions, and what only the app that the card was made for can know.
_OF_THE_APP = re.compile(
    r"[#/.$?!]|\w+\s*::|(original|trim|noop|if|else|input|model|group|persona|description|"
    r"personality|scenario|system|banned|bias|datetimeformat|idle_?duration|time_utc|timediff|"
    r"(char|last|mes)(prompt|version|examples|(user|char)?message)\w*|"
    r"(get|set|add|inc|dec)(global)?var)\b",
    re.IGNORECASE,
)
_MAX_DEPTH = 16


def expand(text: str, char: str, user: str, language: Language = "en") -> str:
    """Replaces the macros. Braces around anything unknown are taken to be text, and stay."""
    words = {"char": char, "bot": char, "user": user, "newline": "\n", "space": " "}
    words |= {name: phrase.say(language) for name, phrase in _CLOCK.items()}

    def value_of(body: str) -> str | None:
        name, argument = next(_CALL.finditer(body)).groups()
        match name.lower():
            case known if known in words and not argument:
                return words[known]
            case "random" | "pick":
                separator = "::" if "::" in argument else r"(?<!\\),"
                return re.split(separator, argument)[0].replace("\\,", ",").strip()
            case "roll":
                return "1"
            case "reverse":
                return argument[::-1]
        return "" if _OF_THE_APP.match(body.strip()) else None

    return _replace(text, value_of)


def without_comments(text: str) -> str:
    return _replace(text, lambda _: None)


def _replace(text: str, value_of: Callable[[str], str | None]) -> str:
    """Drops comments, and replaces each other macro that has a value, innermost first."""
    levels: list[list[str]] = [[]]  # the text so far, and then that of each open macro
    for token in _BRACES.split(_COMMENT_BLOCK.sub("", text)):
        if token == "{{" and len(levels) <= _MAX_DEPTH:
            levels.append([])
        elif token == "}}" and len(levels) > 1:
            body = "".join(levels.pop())
            value = "" if _COMMENT.match(body) else value_of(body)
            levels[-1].append("{{" + body + "}}" if value is None else value)
        else:
            levels[-1].append(token)
    closed, *unclosed = map("".join, levels)
    # A comment that is never closed ends with its line.
    return closed + "".join(
        "".join(body.partition("\n")[1:]) if _COMMENT.match(body) else "{{" + body
        for body in unclosed
    )
