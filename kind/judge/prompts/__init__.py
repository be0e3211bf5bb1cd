"""Loads the prompts, a Markdown file each, and refuses answers that copy their examples."""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from kind.errors import Invalid
from kind.judge.answers import BadAnswer
from kind.judge.interface import Situation
from kind.mind.text.words import fold
from kind.records import Record

_PLACEHOLDER = re.compile("<[^<>]+>")


@cache
def prompt(name: str) -> str:
    return (files(__name__) / f"{name}.md").read_text(encoding="utf-8")


def system_prompt(situation: Situation, *tasks: str) -> str:
    parts = [
        prompt("ground"),
        f"# Who you are\n{situation.persona.describe()}",
        *map(prompt, tasks),
    ]
    return "\n\n".join(part.strip() for part in parts if part.strip())


def refuse_example_bubbles(bubbles: Sequence[str]) -> None:
    if bubbles and fold(" ".join(bubbles)) in _example_bubbles():
        raise BadAnswer("it copied the example, so write your own words for this conversation")


@cache
def _example_bubbles() -> set[str]:
    found = re.findall(r"```json\n(.*?)```", prompt("reply") + prompt("draft"), re.DOTALL)
    return {fold(" ".join(json.loads(each).get("bubbles", ()))) for each in found}


def refuse_placeholders(draft: Record) -> None:
    """Raises `Invalid` if a field is a placeholder copied from the audit's example."""
    if any(isinstance(value, str) and _PLACEHOLDER.fullmatch(value) for _, value in draft):
        raise Invalid("it copies the prompt's example")
