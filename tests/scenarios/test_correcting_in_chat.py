"""The owner puts a fact right by saying so."""

import pytest

from tests.scenarios.steps import texts
from tests.support.fakes.claims import fact, facts, learn
from tests.support.fakes.model import call

WRONG, RIGHT = "My sister is called Maya", "My sister is called Mia"
CORRECT = {"quote": "it's Mia", "wrong": WRONG, "right": RIGHT}


@pytest.mark.parametrize(
    ("wrong", "slip", "right", "notice"),
    [
        ("我妹妹叫小雪", "说错了，我妹妹叫小雨，不是小雪", "我妹妹叫小雨", "改好了：「{}」"),
        (WRONG, "Sorry, my sister is Mia, not Maya", RIGHT, "Corrected: “{}”"),
    ],
)
def test_with_no_model_a_slip_is_mended_and_confirmed(rig, wrong, slip, right, notice):
    kin = rig()
    kin.chat(wrong)
    kin.chat(slip)
    assert (facts(kin), texts(kin, "notice")) == ([right], [notice.format(right)])


@pytest.fixture
def kin(rig, model):
    kin = rig(model.settings)
    learn(kin, model, WRONG, fact(WRONG, subject="people", importance=3))
    return kin


def test_the_next_prompt_has_the_correction_however_often_it_is_made(kin, model):
    model.script("reply", call("correct_fact", **CORRECT), call("correct_fact", **CORRECT))
    kin.chat("you have her name wrong, it's Mia")
    results = model.briefings["reply"][-1]["tool_results"]
    assert [each["data"] for each in results] == [{"now_reads": RIGHT}] * 2
    kin.chat("what should I get her?")
    assert (facts(kin), model.briefings["reply"][-1]["profile"]) == ([RIGHT], {"people": [RIGHT]})


def test_the_wrong_line_goes_even_if_the_right_one_is_known_already(kin, model):
    kin.call("profile.add", id="right", text=RIGHT, subject="people")
    model.script("reply", call("correct_fact", **CORRECT))
    kin.chat("you have her name wrong, it's Mia")
    assert facts(kin) == [RIGHT]


def test_a_model_cannot_correct_what_the_owner_did_not(kin, model):
    model.script("reply", call("correct_fact", **CORRECT))
    kin.chat("nice weather today")
    assert facts(kin) == [WRONG]
