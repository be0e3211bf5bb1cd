"""A correction reaches search and the graph and spoils nothing else. A preview names what goes."""

import pytest

from tests.support.fakes.claims import citing_all, fact, facts, learn

MINUTE = {"historical": True, "at": "2025-05-24T20:00:00+08:00"}
WRONG, RIGHT = "My sister is Maya", "Sorry, she is Mia, not Maya"


def people(kin):
    nodes = kin.call("graph.read")["nodes"]
    return sorted(each["name"] for each in nodes if each["kind"] == "person")


def links(kin):
    return sorted(e["label"] for e in kin.call("graph.read")["edges"] if e["label"])


def with_person(name, answer):
    return lambda b: answer(b) | citing_all(people=[{"id": "new", "name": name}])(b)


def around(kin, source_id):
    read = kin.call("source.read", source_id=source_id, around=5)
    return [each["text"] for each in (*read["before"], read["source"], *read["after"])]


def correct(kin, subject, text):
    source_id = kin.call("source.correct", id=kin.new_id(), subject=subject, text=text)["source_id"]
    kin.settle()
    return source_id


@pytest.mark.parametrize("how", ["in chat", "source.correct", "fact.correct"])
def test_a_corrected_name_comes_first_and_the_wrong_person_goes(rig, model, how):
    kin = rig(model.settings)
    old = learn(kin, model, WRONG, with_person("Maya", fact(WRONG, "Has a sister, Maya")))
    assert people(kin) == ["Maya"]
    [wrong] = kin.call("facts.list")["facts"]
    relation = "same" if how == "fact.correct" else "corrects"
    model.script(
        "consolidate", with_person("Mia", fact("Mia", "Has a sister, Mia", relation, "sister"))
    )
    if how == "in chat":
        kin.hear(RIGHT)
    elif how == "source.correct":
        correct(kin, wrong["id"], RIGHT)
    else:
        kin.call("fact.correct", id="fix", fact_id=wrong["id"], text="Has a sister, Mia")
    kin.skip(minutes=11)

    first, second = kin.call("recall", query="sister")["hits"]
    assert ("Mia" in first["text"], first["corrected_by"]) == (True, None)
    assert (second["source_id"], second["corrected_by"]) == (old, first["source_id"])
    assert kin.call("source.read", source_id=old)["corrected_by"] == first["source_id"]
    assert (facts(kin), people(kin)) == (["Has a sister, Mia"], ["Mia"])


def test_a_name_corrected_twice_leads_to_the_last_word(rig):
    kin = rig()
    said = kin.hear("My sister is called Maya")
    for name in ("Mia", "Mya"):
        [known] = kin.call("facts.list")["facts"]
        last = correct(kin, known["id"], f"Her name is {name}")
    assert kin.call("source.read", source_id=said)["corrected_by"] == last
    assert kin.call("recall", query="sister")["hits"][0]["source_id"] == last


def test_a_person_known_from_elsewhere_outlives_the_mistake(rig, model):
    kin = rig(model.settings)
    learn(kin, model, WRONG, with_person("Maya", fact(WRONG, "Has a sister, Maya")))
    [maya] = [n for n in kin.call("graph.read")["nodes"] if n["kind"] == "person"]
    learn(kin, model, "Maya from work rang", citing_all(people=[{"id": maya["id"]}]))
    learn(
        kin,
        model,
        RIGHT,
        with_person("Mia", fact("Mia", "Has a sister, Mia", "corrects", "sister")),
    )
    assert people(kin) == ["Maya", "Mia"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Anna and Ben got married in spring", (["Anna", "Ben"], ["married"])),
        ("Anna and Ben never got married in spring", (["Anna", "Ben"], [])),
        ("Anna and Bob got married in spring", (["Anna"], [])),
    ],
)
def test_a_typo_in_an_import_leaves_the_graph_but_a_new_meaning_does_not(rig, model, text, left):
    kin = rig(model.settings)
    claims = citing_all(
        people=[{"id": "a", "name": "Anna"}, {"id": "b", "name": "Ben"}],
        edges=[{"from_id": "a", "relation": "related", "to_id": "b", "label": "married"}],
    )
    old = learn(kin, model, "Anna and Ben got married in sprnig", claims, **MINUTE)
    assert links(kin) == ["married"]
    new = correct(kin, old, text)
    assert (people(kin), links(kin)) == left
    correct(kin, new, f"{text}!")
    assert (people(kin), links(kin)) == left


def test_corrected_messages_keep_their_places_in_one_minute_and_their_earlier_wording(rig):
    kin = rig()
    said = ["first", "secnod", "reply", "thrid", "last"]
    roles = ["owner", "owner", "kin", "owner", "kin"]
    ids = [kin.hear(t, role=role, **MINUTE) for t, role in zip(said, roles, strict=True)]
    second = correct(kin, ids[1], "secon")
    correct(kin, ids[3], "third")
    again = correct(kin, second, "second")
    assert around(kin, ids[2]) == ["first", "second", "reply", "third", "last"]
    assert around(kin, again) == around(kin, ids[2])
    assert kin.call("source.read", source_id=again)["replaces"] == second
    earlier = kin.call("source.read", source_id=ids[1])
    assert (earlier["source"]["text"], earlier["replaced_by"]) == ("secnod", second)


def test_the_forget_preview_names_each_fact_person_and_reminder(rig, model):
    kin = rig(model.settings)
    said = learn(kin, model, WRONG, with_person("Maya", fact(WRONG, "Has a sister, Maya")))
    cited = {"id": "ring", "evidence_ids": [said]}
    kin.call("reminder.set", **cited, text="Ring her", at="2026-03-09T09:00:00+08:00")

    def named(result):
        return {(each["ledger"], each["text"]) for each in result["named"]}

    expected = {("fact", "Has a sister, Maya"), ("node", "Maya"), ("reminder", "Ring her")}
    assert named(kin.call("source.preview_forget", source_id=said)) >= expected
    assert named(kin.call("source.forget", source_id=said)) == set()
