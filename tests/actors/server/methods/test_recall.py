import pytest

from kind.errors import KinError
from store.search import passages
from tests.browser.homes.memory import understand


def say(kin, text, day="2026-01-10", role="owner", **fields):
    return kin.hear(text, at=f"{day}T10:00:00+08:00", role=role, historical=True, **fields)


def found(kin, query, **params):
    return [hit["text"] for hit in kin.call("recall", query=query, **params)["hits"]]


def test_an_answer_is_found_by_its_question_but_not_across_sittings(rig):
    kin = rig()
    say(kin, "good night", "2026-01-09")
    say(kin, "Where was the honeymoon?", role="kin")
    say(kin, "Lisbon, for ten days")
    assert set(found(kin, "honeymoon")) == {"Where was the honeymoon?", "Lisbon, for ten days"}
    assert found(kin, "volcano") == []


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("What book did Mara like?", "book one"),
        ("What book did Juno like?", "book two"),
        ("which book did you recommend", "book two"),
        ("Juno, which book did I mention?", "book one"),
        ("我跟你说过的 book", "book one"),
        ("你上次推荐的 book", "book two"),
    ],
)
def test_the_speaker_whom_a_query_names_comes_first(rig, query, text):
    kin = rig()
    say(kin, "book one", "2026-01-01", speaker="Mara")
    say(kin, "book two", "2026-01-02", role="kin", speaker="Juno")
    say(kin, "book three", "2026-01-03", role="kin", speaker="Other")
    hits = [each for each in found(kin, query) if each != "book three"]
    assert hits[0] == text


def test_a_date_picks_among_like_messages_and_finds_alone(rig):
    kin = rig()
    for day, text in [
        ("2025-03-09", "吃了火锅"),
        ("2026-02-25", "吃了烤鸭"),
        ("2026-03-02", "吃了面"),
    ]:
        say(kin, text, day)
    assert found(kin, "去年三月吃了什么")[0] == "吃了火锅"
    assert found(kin, "上週吃了什麼")[0] == "吃了烤鸭"
    assert found(kin, "what happened last week?") == ["吃了烤鸭"]


def test_a_day_is_the_homes_own(rig):
    kin = rig('timezone = "America/New_York"')
    kin.hear("late", at="2026-02-02T03:00:00Z", historical=True)
    assert (found(kin, "2026-02-01"), found(kin, "2026-02-02")) == (["late"], [])


def test_as_of_leaves_out_what_came_later_and_moves_yesterday(rig):
    kin = rig()
    say(kin, "I live in Porto", "2026-02-01")
    say(kin, "I live in Leeds", "2025-05-01")
    for query in ("live", "yesterday"):
        assert found(kin, query, as_of="2025-05-02T12:00:00+08:00") == ["I live in Leeds"]


@pytest.mark.parametrize(("switch", "rounds"), [("true", 3), ("false", 1)])
def test_deep_recall_follows_a_thread_for_three_rounds(rig, switch, rounds):
    kin = rig(f"[recall]\ndeep = {switch}")
    thread = ["my sister is Ines", "Ines is at Acme", "Acme is in Oslo", "Oslo is cold"]
    for text in thread:
        say(kin, text)
    assert found(kin, "sister") == thread[:1]
    assert found(kin, "sister", deep=True) == thread[:rounds]


def test_a_source_with_every_term_is_found_when_each_is_too_common_to_read(rig, monkeypatch):
    monkeypatch.setattr(passages, "_BUDGET", 10)
    kin = rig()
    say(kin, "green tea")
    later = [{"id": str(n), "role": "kin", "text": ("green", "tea")[n % 2]} for n in range(600)]
    kin.call("message.add_many", messages=later)
    kin.settle()
    assert found(kin, "green tea")[0] == "green tea"


def test_an_original_is_read_with_its_neighbours_in_the_order_of_time(rig):
    kin = rig()
    days = {"e": 3, "a": 1, "b": 2, "c": 2, "d": 2, "f": 4}
    ids = {text: say(kin, text, f"2026-01-0{day}") for text, day in days.items()}
    read = kin.call("source.read", source_id=ids["c"], around=2)
    assert [s["text"] for s in (*read["before"], read["source"], *read["after"])] == [*"abcde"]
    with pytest.raises(KinError, match="no source has the id"):
        kin.call("source.read", source_id="src_0")


def test_reading_an_original_again_writes_nothing(rig):
    kin = rig()
    source_id = kin.hear("年糕三岁了")
    kin.call("source.read", source_id=source_id)
    mark = kin.call("changes.wait")
    kin.call("source.read", source_id=source_id)
    assert kin.call("changes.wait") == mark


def test_understandings_are_listed_latest_first_and_found_by_their_words(rig, model):
    kin = rig(model.settings)
    for meaning in ("Fond of Mochi", "100% tired", "Worried for Mochi"):
        understand(kin, kin.hear(meaning), meaning)

    def found(**asked):
        listed = kin.call("understandings.list", **asked)["understandings"]
        return [each["meaning"] for each in listed]

    assert found(limit=2) == ["Worried for Mochi", "100% tired"]
    assert found(query="mochi fond") == ["Fond of Mochi"]
    assert found(query="%") == ["100% tired"]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (["好呀", "灯塔见", "好呀，灯塔见"], ["灯塔见"]),
        (["好呀，灯塔见", "好呀", "灯塔见"], ["灯塔见"]),
        (["灯塔见", "灯塔见，别迟到"], ["灯塔见", "灯塔见，别迟到"]),
    ],
)
def test_a_reply_stored_as_bubbles_and_as_a_whole_is_recalled_once(rig, said, shown):
    kin = rig()
    for text in said:
        kin.hear(text, role="kin")
    hits = [hit["text"] for hit in kin.call("recall", query="灯塔")["hits"]]
    assert sorted(text for text in hits if "灯塔" in text) == shown
