"""Faults and the day's cost. Each of the fake model's answers reads 90 tokens and writes 10."""

import pytest

from tests.support.fakes.server import Response

ENGLISH = 'language = "en"\n'
DEAR = "price = { input = 1000, output = 3000 }\n"


@pytest.mark.parametrize(
    ("price", "usd", "shown"),
    [
        (DEAR, 0.12, "about US$0.12 today"),
        ("price = { input = 1, output = 1 }\n", 0.0001, "under US$0.01 today"),
        ("price = { input = 0, output = 0 }\n", 0, "about US$0.00 today"),
    ],
)
def test_the_days_cost_is_shown(cli, daemon, model, price, usd, shown):
    kin = daemon(ENGLISH + model.settings + price)
    kin.chat("早")
    assert kin.call("status")["budget"]["usd"] == pytest.approx(usd)
    assert f"{shown}\n" in cli("status").out


def test_an_unknown_price_shows_no_money(cli, daemon, model):
    kin = daemon(ENGLISH + model.settings)
    kin.chat("早")
    budget = kin.call("status")["budget"]
    assert (budget["used_tokens"], budget["usd"], budget["usd_by_role"]) == (100, None, {})
    assert "$" not in cli("status").out


def test_a_part_of_the_cost_is_not_passed_off_as_the_whole(cli, daemon, model):
    kin = daemon(f"{ENGLISH}{model.settings}[model.roles.reply]\n{DEAR}")
    kin.chat("早")
    kin.skip(hours=1)
    assert kin.call("status")["budget"]["usd"] is None
    assert "about US$0.12 today, without " in cli("status").out


def test_yesterdays_calls_are_not_todays_cost(rig, model):
    kin = rig(model.settings + DEAR, at="2026-03-02T23:59:50+08:00")
    kin.chat("晚安")
    kin.tick(seconds=20)
    assert kin.call("status")["budget"]["usd"] is None


def test_a_fault_is_shown_with_its_remedy_and_next_try(cli, daemon, model):
    kin = daemon(f'language = "en"\ntimezone = "Asia/Shanghai"\n{model.settings}')
    model.outage = Response(500, {})
    kin.chat("hello")
    assert (
        "! the reply model: the server at 127.0.0.1 failed. That usually passes. If it lasts, pick "
        "another model with `kin model`. Next try: 2026-03-02 12:00, or now with `kin resume`.\n"
    ) in cli("status").out
    model.outage = Response(402, {})
    assert cli("jobs", "retry").out == "Retried: 1\n"
    kin.settle()
    assert "has no balance. Top it up. It is paused until you write" in cli("status").out
