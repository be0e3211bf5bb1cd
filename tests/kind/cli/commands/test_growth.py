import json

from tests.support import growth as g


def test_growth_is_shown_reverted_and_revoked(daemon, cli):
    kin = daemon('language = "en"\n')
    assert cli("growth").out == "No hypotheses or traits yet.\n"
    trait_id, change_id, evidence = g.grown(kin)
    refused = g.ask(kin, trait_id, evidence[:1], 5, dimension="care", reason="a \x1b[2Jwhim")["id"]
    kin.skip(days=1)
    shown = cli("growth").out
    for part in (
        f"{trait_id}  established  {g.PLAYFUL}",
        "your words",
        "confirmed: so it went",
        "applied  playfulness baseline +2 (65 → 67)",
        "refused  care baseline +5\n  lacks: three independent interactions",
        "lacks: a step within 2 points",
    ):
        assert part in shown
    assert "\x1b" not in shown
    assert "nothing to revert" in cli("growth", "revert", refused).err
    assert "reverted" in cli("growth", "revert", change_id).out
    assert "revoked by" in cli("growth", "revoke", trait_id, "--reason", "no").out
    assert json.loads(cli("growth", "--json").out)["traits"][0]["state"] == "revoked"
    last = kin.call("why", subject=trait_id)["steps"][-1]
    assert (last["judge"], last["reason"], len(last["evidence"])) == ("owner", "no", 1)
