"""A model copies its examples, so each must be an answer that Kin would take whole."""

import re
from importlib.resources import files

import pytest

from config.dimensions import Dimension
from kind.judge.model import Drafted, Reply
from kind.mind.proposal import Proposal


def prompt(name):
    return (files("kind.judge") / "prompts" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "shape"),
    [("appraise", Proposal), ("look", Proposal), ("draft", Drafted), ("reply", Reply)],
)
def test_the_examples_have_the_real_shape(name, shape):
    examples = re.findall(r"```json\n(.*?)```", prompt(name), re.DOTALL)
    assert examples
    for example in examples:
        shape.model_validate_json(example, extra="forbid")


def test_every_dimension_is_explained():
    assert [each for each in Dimension if f"| {each} |" not in prompt("feelings")] == []
