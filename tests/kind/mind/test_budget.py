import pytest

from config.models import DEEPSEEK_KEY, ModelRole, Models, Price
from kind.mind.budget import ModelCall, Spend, is_spent, usd, usd_by_role


def test_the_budget_stops_one_call_short_over_all_roles():
    today = [
        Spend(calls=2, tokens=500, largest_call=300),
        Spend(calls=2, tokens=200, largest_call=100),
    ]
    assert not is_spent(today, 1000)
    assert is_spent(today, 999)
    assert not is_spent([], 1)


def endpoints(**settings):
    return {role: Models(**settings).endpoint(role, {DEEPSEEK_KEY: "unused"}) for role in ModelRole}


def call(at="2026-03-02T09:00+08:00", role="reply", model="deepseek-flash"):
    tokens = {"prompt_tokens": 3_000_000, "cached_tokens": 2_000_000, "completion_tokens": 500_000}
    return ModelCall(at=at, role=role, model=model, **tokens)


@pytest.mark.parametrize(
    ("at", "cost"),
    [
        ("2026-03-02T08:59+08:00", 0.456),
        ("2026-03-02T09:00+08:00", 0.912),
        ("2026-03-02T12:00+08:00", 0.456),
        ("2026-03-06T17:59+08:00", 0.912),
        ("2026-03-06T18:00+08:00", 0.456),
        ("2026-03-07T10:00+08:00", 0.456),  # a Saturday
    ],
)
def test_deepseek_costs_half_outside_its_peak_hours(at, cost):
    assert usd_by_role([call(at)], endpoints()) == {"reply": pytest.approx(cost)}


def test_the_owners_price_holds_at_every_hour_and_for_cached_tokens():
    calls = [call(), call("2026-03-02T23:00+08:00")]
    assert usd_by_role(calls, endpoints(price={"input": 1, "output": 2})) == {"reply": 8}


def test_more_cached_tokens_than_a_prompt_has_earn_no_refund():
    assert usd(Price(input=1, output=1, cached=0), 100, 0, cached_tokens=500) == 0


def test_a_role_with_a_call_to_a_replaced_model_has_no_cost():
    calls = [call(), call(model="earlier"), call(role="appraise")]
    assert list(usd_by_role(calls, endpoints())) == ["appraise"]
