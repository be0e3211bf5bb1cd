import io

import pytest

from kind import persona_file
from tests.kind.cli.commands.test_persona import card


@pytest.mark.parametrize("name", ["kin", "kin-story"])
def test_a_card_that_the_app_sends_too_reaches_the_model_once(app, upstream, name):
    entries = [
        {"keys": ["rye"], "content": "{{user}} grows rye."},
        {"keys": ["rye"], "content": "Rye is dear."},
        {"keys": ["oats"], "content": "Oats are cheap."},
    ]
    content = card(description="She bakes for {{user}}.", character_book={"entries": entries})
    persona_file.import_card(io.BytesIO(content.encode()), "Lin", app.kin.home, "en")
    app.kin.call("persona.change", voice="Speaks softly.")
    upstream.script += ["Yes"]
    sent = "She bakes for Bo.{{hidden_key:secret}}\nBo grows rye."
    app.say({"role": "system", "content": sent}, "Any rye?", "Some.", "How much?", model=name)
    prompt = upstream.requests[0]["messages"][0]["content"]
    once = ("She bakes for", "grows rye", "Rye is dear", "Speaks softly")
    assert [prompt.count(each) for each in once] == [1, 1, 1, 1]
    assert "Oats" not in prompt and "secret" not in prompt


@pytest.mark.parametrize("name", ["kin", "kin-story"])
def test_the_model_is_told_of_no_tool_that_it_lacks_here(app, upstream, name):
    upstream.script += ["Yes"]
    app.say("Could you make me a spreadsheet?", model=name)
    prompt = upstream.requests[0]["messages"][0]["content"]
    assert "if any" in prompt and "make_file" not in prompt and "search_web" not in prompt
