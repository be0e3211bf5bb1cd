"""Finds the one JSON object in what a model wrote, with none of its reasoning."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, StringConstraints, ValidationError

from kind.mind.text.words import count_tokens
from kind.records import describe

T = TypeVar("T")

_TAG = r"(?:think|thinking|thought|reasoning)"
REASONING_TAG = re.compile(rf"</?{_TAG}>", re.IGNORECASE)
_CLOSING = re.compile(rf"</{_TAG}>", re.IGNORECASE)
_OBJECT = re.compile(r'\{\s*"')


class BadAnswer(Exception):
    """An unusable answer. The message says why, and never quotes the answer."""


def _refuse_reasoning(text: str) -> str:
    if REASONING_TAG.search(text):
        raise ValueError("holds reasoning")
    return text


Spoken = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000),
    AfterValidator(_refuse_reasoning),
]


def within_tokens(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        if count_tokens(text) > limit:
            raise ValueError("is too long")
        return text

    return AfterValidator(check)


def read_answer(content: str, parse: Callable[[Any], T]) -> T:
    # Some servers drop the opening tag, so all that precedes a closing one is reasoning.
    content = _CLOSING.split(content)[-1]
    if REASONING_TAG.search(content):
        raise BadAnswer("its reasoning never ended")
    if not content.strip():
        raise BadAnswer("it was blank")
    answers, fault, position = [], "it held no JSON object", 0
    while start := _OBJECT.search(content, position):
        try:
            found, position = json.JSONDecoder(strict=False).raw_decode(content, start.start())
            json.dumps(found, ensure_ascii=False).encode()  # half an emoji cannot be stored
        except (RecursionError, ValueError):
            # A whole object inside a broken one is a fragment, not the answer.
            raise BadAnswer("its JSON was broken or cut off") from None
        try:
            answers.append(parse(found))
        except ValidationError as error:
            fault = describe(error)
    if any(answer != answers[0] for answer in answers):
        raise BadAnswer("it held several different answers")
    if not answers:
        raise BadAnswer(fault)
    return answers[0]
