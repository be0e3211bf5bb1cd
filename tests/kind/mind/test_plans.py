import json
import re

import pytest
from pydantic import ValidationError

from kind.judge.prompts import prompt
from kind.mind.methods import MethodDraft, UseDraft
from kind.mind.plans import Outline, PlanDraft, Verdict

MONDAY, TUESDAY = "2026-03-02T12:00+08:00", "2026-03-03T12:00+08:00"


def outline(*steps):
    plain = {"kind": "explore", "content": "a question", "completion": "an answer"}
    return Outline(title="a plan", steps=[plain | each for each in steps])


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([{"after": [1]}], "circle"),
        ([{"after": [3]}, {"after": [1]}, {"after": [2]}], "circle"),
        ([{}, {"after": [0]}], "after 0, which is no step"),
        ([{"opens_at": TUESDAY, "closes_at": MONDAY}], "step 1 closes before"),
        ([{"opens_at": TUESDAY}, {"after": [1]}, {"after": [2], "closes_at": MONDAY}], "step 3"),
        ([{}] * 13, "at most 12"),
    ],
)
def test_a_plan_that_cannot_be_followed_is_refused(steps, cause):
    with pytest.raises(ValidationError, match=cause):
        outline(*steps)


def test_steps_may_be_listed_in_any_order():
    assert outline({"after": [2, 3]}, {"after": [3]}, {}).steps[0].after == (2, 3)


def example(name):
    return json.loads(re.search(r"```json\n(.*?)```", prompt(name), re.DOTALL)[1])


def test_the_prompts_examples_have_the_real_shape():
    for section, shape in {"plans": PlanDraft, "methods": MethodDraft, "uses": UseDraft}.items():
        assert shape.model_validate(example("plan")[section][0]).evidence_ids
    assert Verdict.model_validate(example("plan_step"), extra="forbid").until
