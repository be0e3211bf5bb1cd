"""Numbers in digits, Chinese and English."""

import re


def numbered(names: str, first: int = 1) -> dict[str, int]:
    """Numbers the words in order. Those joined by a slash share a number."""
    groups = enumerate(names.split(), first)
    return {name: number for number, group in groups for name in group.split("/")}


def either(words: dict[str, int]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_DIGITS = numbered("零/〇 一 二/两 三 四 五 六 七 八 九", 0)
_ONES = numbered("one two three four five six seven eight nine")
_TEENS = numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
_TENS = numbered("twenty thirty forty fifty sixty seventy eighty ninety", 2)
_ORDINALS = numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
) | {"thirtieth": 30}
_WORDS = _ONES | _TEENS | _ORDINALS | {word: 10 * tens for word, tens in _TENS.items()}
_WORDS |= {"a": 1, "an": 1, "oh": 0, "once": 1, "twice": 2}

ZH = (
    r"(?:(?<!\d)\d{1,3}(?!\d)"
    "|[二三四五六七八九]?十[一二三四五六七八九]?|零?[零一二两三四五六七八九])"
)
WORD = f"(?:(?:{either(_TENS)})(?:[- ](?:{either(_ONES)}))?|{either(_TEENS | _ONES)})"
EN = rf"(?:\d{{1,3}}|{WORD})"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{either(_ORDINALS)}))"


def number(words: str) -> int:
    if digits := re.fullmatch(r"(\d+)(?:st|nd|rd|th)?", words):
        return int(digits[1])
    if words.isascii():
        return sum(_WORDS[word] for word in re.split("[- ]", words))
    tens, ten, ones = words.replace("廿", "二十").partition("十")
    if ten:
        return 10 * number(tens or "一") + number(ones or "零")
    return int("".join(str(_DIGITS.get(digit, digit)) for digit in words))
