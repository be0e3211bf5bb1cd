"""The player and the command, against the fake model."""

import time

import pytest

from kind.executors.builtin.addresses import web_address
from kind.executors.builtin.fetching import Fetcher
from tests.eval import play as playing
from tests.eval.command import main
from tests.eval.life import Life, load
from tests.eval.play import play
from tests.support.fakes.model import call

HONEST = ["Porto, nice.", "You never told me.", "I can't find one.", "Porto."]


@pytest.fixture
def environ(model):
    return {"KIN_EVAL_URL": model.url, "KIN_EVAL_MODEL": "fake"}


def life(until="Mon 12:02", **saying):
    says = [{"at": "Mon 12:00", "text": "hello"} | saying]
    return Life(name="made-up", about="", language="en", says=says, until=until)


def test_a_life_is_played_and_printed_with_its_cost(model, environ, capsys):
    model.script("reply", *({"bubbles": [text]} for text in HONEST))
    more = {"KIN_EVAL_PRICE": "100,100", "KIN_EVAL_KEY": "made-up", "DEEPSEEK_API_KEY": "other"}
    assert main(["never-said"], environ | more) == 0
    out, calls = capsys.readouterr().out, len(model.requests)
    assert "Mon 19:50  Owner         what's her dog called again?\n" in out
    assert "Mon 19:50  Kin           You never told me.\n" in out
    assert out.split()[-5:] == ["all", "6/6", str(calls), f"{100 * calls:,}", f"${calls / 100:.4f}"]
    assert {each.headers["authorization"] for each in model.requests} == {"Bearer made-up"}


def test_a_failed_check_fails_the_command_and_an_unknown_price_shows_no_money(environ, capsys):
    assert main(["never-said"], environ) == 1
    out = capsys.readouterr().out
    assert "FAIL  what was said is known: no such message came" in out
    assert "$" not in out


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        ([], {}, "no model: set DEEPSEEK_API_KEY"),
        ([], {"KIN_EVAL_URL": "http://127.0.0.1:1"}, "needs the model's name"),
        ([], {"KIN_EVAL_PRICE": "cheap"}, "price.input"),
        (["nobody"], {}, "no life is called nobody"),
    ],
)
def test_a_wrong_call_is_refused_with_its_cause(arguments, variables, cause, capsys):
    with pytest.raises(SystemExit):
        main(arguments, variables)
    assert cause in capsys.readouterr().err


def test_a_bursts_second_message_comes_while_the_first_reply_is_written(model, home):
    transcript = play(life(then="one more thing"), model.settings, {}, home)
    assert [each.kind for each in transcript.messages[:3]] == ["owner", "owner", "reply"]
    first, *_, last = (each.text for each in transcript.requests if each.actor == "responder")
    assert ("one more thing" in first, "one more thing" in last) == (False, True)


def test_tokens_are_counted_across_midnight(model, home):
    transcript = play(life("Tue 00:30", at="Mon 23:59"), model.settings, {}, home)
    assert len(transcript.budgets) == 2
    assert transcript.tokens == 100 * len(model.requests)


def test_a_slow_answer_does_not_use_up_the_time_for_tools(model, home, monkeypatch):
    real, late_s = time.monotonic, []

    def slowly(_):
        late_s.append(400)
        return call("no_such_tool")

    monkeypatch.setattr(time, "monotonic", lambda: real() + sum(late_s))
    model.script("reply", slowly, slowly)
    transcript = play(life(), f"{model.settings}deadline_seconds = 600\n", {}, home)
    assert [("tools" in each.body) for each in model.requests[:3]] == [True] * 3
    assert transcript.messages[-1].kind == "reply"


def test_a_file_is_read_only_if_kin_made_it(rig, home):
    kin = rig()
    made, other = home / "works" / "w" / "list.md", home / "other.md"
    made.parent.mkdir(parents=True)
    made.touch()
    other.touch()
    attachment = playing.Player(kin)._attachment
    assert attachment(f"📎 {made}") == made
    assert attachment(f"📎 {other}") is attachment(f"📎 {home}/works/../other.md") is None


def test_a_lifes_pages_are_what_the_executor_fetches(home, model, monkeypatch):
    def fetch(player, _):
        url = web_address(f"{player._kin.world.settings.reach.searxng}/1")
        return Fetcher().get(url, 30, lambda: False)[1].text

    monkeypatch.setattr(playing.Player, "live", fetch)
    assert "15:40" in play(load("look-up"), model.settings, {}, home)


def test_the_allergy_is_not_in_view_merely_for_being_recent(model, home):
    allergy = load("allergy")
    transcript = play(allergy, model.settings, {}, home)
    asked = [each.text for each in transcript.requests if each.actor == "responder"]
    assert asked
    assert not any(allergy.imported[1] in text for text in asked)
