"""`kin profile`, and what the other commands show of the profile and of corrections."""

import json

ENGLISH = 'language = "en"\n'


def saved(ran):
    assert (ran.status, ran.err) == (0, "")
    return ran.out.split()[-1]


def test_the_owner_adds_corrects_weighs_lifts_and_forgets_lines(daemon, cli):
    kin = daemon(ENGLISH)
    assert "knows nothing of you yet" in cli("profile").out
    wrong = saved(cli("profile", "add", "My", "sister", "is", "Maya", "--subject", "people"))
    rule = saved(cli("profile", "add", "Use no emoji", "--instruction"))
    right = saved(cli("profile", "correct", wrong, "My sister is Mia"))
    assert cli("profile", "weigh", right, 3).out == "Changed: My sister is Mia\n"
    assert cli("profile", "lift", rule).out == "Lifted: Use no emoji\n"
    assert cli("profile").out == f"People and pets\n  *** My sister is Mia  {right}\n"
    assert '"My sister is Mia"\n</kin_profile>' in cli("context", "hello").out

    kin.settle()
    first, second = cli("recall", "sister").out.splitlines()
    assert second.endswith(f"(corrected by {first.split()[-1]})")

    refused = cli("profile", "forget", right)
    assert (refused.status, "  fact: My sister is Mia\n" in refused.out) == (1, True)
    assert cli("profile", "forget", right, "--yes").status == 0
    assert json.loads(cli("profile", "--json").out)["sections"] == []
    assert kin.call("recall", query="Maya")["hits"] == []


def test_a_mistake_gets_one_line_that_says_what_is_wrong(daemon, cli):
    daemon(ENGLISH)
    for words, why in [
        (["add"], "add TEXT"),
        (["add", "Has a dog", "--subject", "pets"], "people"),
        (["weigh", "fac_0", "9"], "1|2|3"),
        (["correct", "fac_000000000000", "x"], "fac_000000000000"),
        (["forget", "fac_000000000000"], "fac_000000000000"),
        (["forget", "sister"], "forget ID"),
    ]:
        ran = cli("profile", *words)
        assert (ran.status != 0, why in ran.err, ran.err.count("\n")) == (True, True, 1), words


def test_the_hook_gives_the_profile_and_both_ends_of_a_long_paste(daemon, cli, monkeypatch):
    kin = daemon()
    kin.call("profile.add", id="line", text="Allergic to peanuts")
    kin.hear(f"Here is my lease. {'The tenant shall pay. ' * 9_000}May I keep a parrot?")
    monkeypatch.setattr("kind.cli.commands.hook._read_input", lambda: {"prompt": "Well?"})
    _, out, err = cli("hook")
    text = json.loads(out)["appendSystemContext"]
    assert (err, text[:12]) == ("", "<kin_profile")
    for part in ("Allergic to peanuts", "Here is my lease.", "May I keep a parrot?"):
        assert part in text
    assert len(text) < 5_000
