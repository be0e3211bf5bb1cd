"""A persona's lore, in the prompts that speak as Kin."""

from tests.scenarios.steps import settings_for, urge
from tests.support.fakes.server import Response

PERSONA = '[[lore]]\nkeys = ["灯塔"]\ntext = "你在海边长大。"'
LORE = "lore_of_your_persona"


def with_lore(kin):
    kin.home.persona.write_text(PERSONA)
    kin.call("persona.change", name="小满")
    return kin


def test_lore_comes_with_its_key_and_leaves_the_cached_prefix_alone(rig, model):
    kin = with_lore(rig(settings_for("model", model)))
    kin.chat("早")
    kin.chat("那座灯塔还在吗")
    before, after = model.briefings["reply"]
    assert (before.get(LORE), after[LORE]) == (None, ["你在海边长大。"])
    assert list(after).index(LORE) > list(after).index("conversation")
    assert not any("海边" in each.body["messages"][0]["content"] for each in model.requests)
    assert kin.call("context", query="嗯")["lore"] == after[LORE]

    kin.skip(minutes=5)
    urge(kin)
    kin.settle()
    assert model.briefings["draft"][-1][LORE] == after[LORE]
    assert not any(LORE in each for each in model.briefings["appraise"])


def test_a_hosts_prompt_has_the_lore_after_the_rules(rig):
    kin = with_lore(rig())
    first, second = (kin.call("turn.begin", id=t, text=t)["system"] for t in ("早", "灯塔呢"))
    rules, _, briefing = second.partition("# The briefing")
    assert first.startswith(rules) and "海边" not in first
    assert "海边" in briefing


def test_lore_that_a_filter_refuses_does_not_cost_the_reply(rig, model):
    kin = with_lore(rig(model.settings))
    refusal = Response(400, {"error": "Content Exists Risk"})
    model.defaults["reply"] = lambda shown: refusal if LORE in shown else {"bubbles": ["还在"]}
    kin.chat("那座灯塔还在吗")
    assert [LORE in each for each in model.briefings["reply"]] == [True, False]
