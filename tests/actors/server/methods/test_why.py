import pytest

from kind.client import KinError

SAID = "今天下午三点面试，好紧张"


def words(explanation):
    own = {each["text"] for step in explanation["steps"] for each in step["evidence"]}
    return own.union(*map(words, explanation["rests_on"]))


def test_every_subject_leads_down_to_the_owners_words(rig):
    kin = rig()
    source_id = kin.hear(SAID)
    kin.live(hours=8)
    [concern], [message] = kin.call("state")["concerns"], kin.messages()
    subjects = {
        "dimension": ["worry", "Worry", "担忧"],
        "concern": [concern["id"], concern["key"], "面试"],
        "desire": [message["desire_id"]],
        "message": [message["id"], message["bubbles"][0]["id"], "last"],
        "source": [source_id],
    }
    for kind, names in subjects.items():
        for name in names:
            why = kin.call("why", subject=name)
            assert why["kind"] == kind
            assert SAID in words(why)


def test_a_baseline_is_not_shown_as_a_feeling(rig):
    why = rig('language = "en"').call("why", subject="mood")
    assert "configured baseline" in why["summary"]
    assert why["steps"] == []


def test_with_no_subject_it_says_why_kin_is_not_writing(rig):
    kin = rig('language = "en"')
    kin.call("contact.pause")
    why = kin.call("why")
    assert why["summary"] == "Kin is not writing now"
    assert "paused" in str(why["reasons"])


def test_an_unknown_subject_is_named(rig):
    with pytest.raises(KinError, match="unicorn"):
        rig().call("why", subject="unicorn")
