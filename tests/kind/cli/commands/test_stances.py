"""A host states a stance to the real daemon, and the owner reads it in a terminal."""


def test_state_and_why_show_a_statement_as_kins_own_after_a_restart(cli, daemon):
    kin = daemon('language = "en"\n')
    said = kin.hear("long day", historical=True)
    cited = {"reason": "they are tired", "evidence_ids": [said]}
    desire = kin.want("ask about the loaf")
    kin.call("intent.state", request=cited | {"command_id": "a", "text": "listen\x1b[2J more"})
    choice = {"command_id": "b", "text": "ask just once", "rests_on": [desire]}
    kin.call("choice.state", request=cited | choice)
    kin.restart()

    own = cli("state").out.split("In Kin's own words")[1]
    assert "listen" in own
    assert "ask just once" in own
    assert "\x1b" not in own
    tree = cli("why", "choice").out
    assert tree.startswith("Kin's own statement: ask just once\n")
    assert "long day" in tree
    assert "Desire: ask about the loaf" in tree
