"""Suspects a chat app's own task by its shape, where its wording is not one that Kin knows.

A guess may be wrong, so the caller holds the request's lines: see `held`.
"""

import re
from collections.abc import Sequence

from kind.mind.text.transcript import Line

_TASK_CHARS = 1500  # a character's card is longer, and may say anything
_COMPARED_CHARS = 4000
_SAMPLE_LETTERS = 24
_TELLING_BYTES = 24  # eight Chinese characters or five English words; less may be equal by chance
_ORDER = re.compile(
    r"(?:^|[.!?\n\[]\s*)(?:please )?"
    r"(?:classify|categori[sz]e|label|summari[sz]e|translate|extract|rewrite|determine|identify"
    r"|detect|pick|choose|name|rate) (?:the|this|these|one|which|what|into)\b"
    r"|\b(?:only|just|exactly|with|in) (?:one|a single) (?:word|label)\b"
    r"|\b(?:output|return) (?:only|just)\b|\bnothing but the\b"
    r"|[只仅](?:输出|返回|回答一个|回复一个|用一个词)"
    r"|(?:判断|识别|分析|分类|总结|概括|翻译|提取)(?:下面|以下|上面|以上|这[句段条]|最后)",
    re.IGNORECASE,
)
_NUDGE = re.compile(r"\[(?:Continue|Write) .*\]", re.DOTALL)
_PROBE = re.compile(r"hi|test|ping", re.IGNORECASE)


def stands_alone(lines: Sequence[Line]) -> bool:
    """Whether it has no history: a task, or else the first message of a chat."""
    return all(line.role != "assistant" for line in lines)


def orders_work(lines: Sequence[Line]) -> bool:
    """Whether its only system prompt asks for work on a text, rather than for talk."""
    prompts = [line.text for line in lines if line.role == "system"]
    return len(prompts) == 1 and len(prompts[0]) <= _TASK_CHARS and bool(_ORDER.search(prompts[0]))


def hands_back(lines: Sequence[Line], said: str) -> bool:
    """Whether it gives a prompt that text to work on. Apps drop markup, and cut long texts."""
    if all(line.role != "system" for line in lines) or not (whole := _letters(said)):
        return False
    return any(
        text == whole or (_sample(text) and whole.startswith(_sample(text)))
        for text in _texts(lines)
    )


def quotes(lines: Sequence[Line], said: str) -> bool:
    sample = _sample(said)
    return bool(sample) and any(sample in text for text in _texts(lines))


def is_probe(lines: Sequence[Line]) -> bool:
    """Whether it is the bare word with which apps try a connection."""
    return [line.role for line in lines] == ["user"] and bool(_PROBE.fullmatch(lines[0].text))


def may_be_a_nudge(text: str) -> bool:
    """Whether it is an order in brackets, as apps add them and as an owner may type one."""
    return bool(_NUDGE.fullmatch(text))


def _texts(lines: Sequence[Line]) -> list[str]:
    return [_letters(line.text) for line in lines if line.role == "user"]


def _sample(text: str) -> str:
    sample = _letters(text)[:_SAMPLE_LETTERS]
    return sample if len(sample.encode()) >= _TELLING_BYTES else ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text[:_COMPARED_CHARS]))
