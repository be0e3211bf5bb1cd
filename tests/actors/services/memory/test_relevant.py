from datetime import timedelta

import pytest

CHATTER = ["good morning!", "thanks, talk later", "哈哈好的", "晚安，明天见", "我回来了"]


def long_ago(kin, text, days=30, **fields):
    at = kin.now() - timedelta(days=days)
    return kin.hear(text, historical=True, at=at.isoformat(), **fields)


def offered(kin, query):
    return kin.call("context", query=query)["source_ids"]


@pytest.mark.parametrize("text", CHATTER)
def test_small_talk_brings_nothing_to_mind(rig, text):
    kin = rig()
    said = long_ago(kin, text)
    assert offered(kin, text) == []
    assert [hit["source_id"] for hit in kin.call("recall", query=text)["hits"]] == [said]


def test_the_owners_words_come_before_kins_which_are_few(rig):
    kin = rig()
    kins = [long_ago(kin, f"marathon tip {n}", 10 + n, role="kin") for n in range(5)]
    owners = long_ago(kin, "Signed up for that marathon along the coast with two colleagues")
    first, *rest = offered(kin, "marathon")
    assert (first, len(rest)) == (owners, 2)
    assert set(kins) <= set(offered(kin, "what did you say about the marathon?"))


@pytest.mark.parametrize(
    ("old", "earlier", "turn"),
    [
        ("The cello's bridge warped in the damp", "Took the cello out today", "is it too late?"),
        ("大提琴的琴码受潮变形了", "今天把大提琴翻出来了", "它还能用吗"),
    ],
)
def test_a_turn_that_says_it_goes_on_from_the_one_before(rig, old, earlier, turn):
    kin = rig()
    said = long_ago(kin, old)
    kin.hear(earlier)
    assert said in offered(kin, turn)
    kin.skip(hours=2)
    assert said not in offered(kin, turn)


@pytest.mark.parametrize(
    ("statement", "turn"),
    [
        ("我在蓝湖科技工作", "我现在在哪上班来着"),
        ("I'm allergic to shellfish.", "Where should we go for dinner?"),
    ],
)
def test_a_statement_comes_to_mind_by_its_topic_with_no_word_in_common(rig, statement, turn):
    kin = rig()
    said, _ = long_ago(kin, statement), long_ago(kin, "I love the banjo.", 20)
    assert offered(kin, turn) == [said]


def test_only_standing_near_a_match_brings_nothing_to_mind(rig):
    kin = rig()
    aside = long_ago(kin, "The bus was late")
    long_ago(kin, "Oh no", role="kin")
    match = long_ago(kin, "Bought a kayak")
    assert offered(kin, "kayak") == [match]
    assert aside in [hit["source_id"] for hit in kin.call("recall", query="kayak")["hits"]]


def test_a_character_inside_another_word_is_not_highlighted(rig):
    kin = rig()
    long_ago(kin, "在读研究生"), long_ago(kin, "吃不了花生", role="kin")
    hits = kin.call("recall", query="花生")["hits"]
    assert [hit["matched"] for hit in hits] == [["花生"], []]
