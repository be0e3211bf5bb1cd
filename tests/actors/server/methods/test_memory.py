import pytest

from kind.client import KinError
from kind.mind.context import block_tokens


def message(message_id, text="tea", **fields):
    return {"id": message_id, "role": "owner", "text": text} | fields


def test_the_same_id_twice_is_one_source(rig):
    kin = rig()
    first = kin.call("message.add", **message("a"))
    assert not first["duplicate"]
    assert kin.call("message.add", **message("a", "coffee")) == first | {"duplicate": True}
    assert kin.call("chat.send", id="a", text="coffee") == first | {"duplicate": True}
    batch = [message("a"), message("b"), message("b", "晚安")]
    added = kin.call("message.add_many", messages=batch)
    assert added == {"added": 1, "duplicates": 2, "conflicts": ["b"]}
    kin.settle()
    assert kin.call("recall", query="coffee")["hits"] == kin.call("state")["signals"] == []


def test_a_batch_is_saved_whole_or_refused_whole(rig):
    kin = rig()
    batch = [message(str(n), historical=True) for n in range(1000)]
    for bad, cause in [([*batch, message("x")], "1000"), ([*batch[1:], {}], "messages.999.id")]:
        with pytest.raises(KinError, match=cause):
            kin.call("message.add_many", messages=bad)
    added = kin.call("message.add_many", messages=batch)
    assert added == {"added": 1000, "duplicates": 0, "conflicts": []}


def test_a_forgotten_id_is_a_duplicate_whatever_its_text(rig):
    kin = rig()
    kin.call("source.forget", source_id=kin.hear("tea", id="a"))
    added = kin.call("message.add_many", messages=[message("a"), message("a", "coffee")])
    assert added == {"added": 0, "duplicates": 2, "conflicts": []}


def test_a_note_is_kins_own_and_takes_no_id_from_the_owner(rig):
    kin = rig()
    note = {"command_id": "a", "text": "Ask about the rye starter"}
    first = kin.call("note.add", **note)
    assert kin.call("note.add", **note) == first | {"duplicate": True}
    with pytest.raises(KinError, match="another note"):
        kin.call("note.add", command_id="a", text="other words")
    with pytest.raises(KinError, match="role: unknown key"):
        kin.call("note.add", **note, role="owner")
    assert not kin.call("message.add", **message("a"))["duplicate"]
    kin.settle()
    hit = kin.call("recall", query="rye")["hits"][0]
    assert (hit["source_id"], hit["role"]) == (first["source_id"], "kin")


def test_an_import_keeps_its_time_and_stirs_nothing(rig):
    kin = rig()
    text = "明天面试，好紧张，晚安"
    source_id = kin.hear(text, id="old", at="2023-05-24T10:00+08:00", historical=True)
    kin.hear("见面", historical=True)
    [hit] = kin.call("recall", query="面试", limit=1)["hits"]
    assert (hit["source_id"], hit["message_id"], hit["text"]) == (source_id, "old", text)
    assert (hit["at"], hit["recorded_at"]) == ("2023-05-24T02:00:00Z", "2026-03-02T04:00:00Z")
    assert kin.call("state")["revision"] == 0


def test_each_purpose_keeps_to_its_budget_with_whole_items(rig):
    kin = rig()
    texts = {
        kin.hear(text := f"第{n}次喝茶，" + "很香" * 60, historical=True): text for n in range(30)
    }
    kept = []
    for purpose, budget in {
        "chat": 800,
        "new_window": 2000,
        "proactive": 2500,
        "work": 4000,
    }.items():
        block = kin.call("context", query="喝茶", purpose=purpose)
        assert block_tokens(block["text"]) == block["tokens"] <= budget
        assert all(texts[each] in block["text"] for each in block["source_ids"])
        assert sorted(block["source_ids"] + block["omitted"]) == sorted(texts)
        kept.append(len(block["source_ids"]))
    assert kept == sorted(set(kept))


def test_context_gives_the_last_four_exchanges_and_asks_no_model(rig, model):
    kin = rig(model.settings)
    for n in range(6):
        kin.hear(f"q{n}")
        kin.hear(f"a{n}", role="kin")
    recent = kin.call("context", query="")["recent"]
    assert " ".join(each["text"] for each in recent) == "q2 a2 q3 a3 q4 a4 q5 a5"
    assert model.requests == []


def test_context_holds_the_state_and_three_concerns_at_most(rig):
    kin = rig()
    for text in ("明天面试，好紧张", "后天考试", "周五体检", "周六搬家", "周日比赛"):
        kin.hear(text)
    assert len(kin.call("state")["concerns"]) > 3
    text = kin.call("context", query="")["text"]
    assert text.count("\nconcern (") == 3
    assert "worry" in text


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (["好呀", "几点见？", "好呀，几点见？"], ["好呀", "几点见？"]),
        (["Sure.\nWhen?", "Sure", "When?"], ["Sure", "When?"]),
        (["好呀", "好呀"], ["好呀"]),
        (["好呀", "好呀，几点见？"], ["好呀", "好呀，几点见？"]),
    ],
)
def test_a_reply_stored_as_bubbles_and_as_a_whole_shows_once(rig, stored, shown):
    kin = rig()
    for text in stored:
        kin.hear(text, role="kin")
    assert [each["text"] for each in kin.call("context", query="")["recent"]] == shown


def test_a_regenerated_reply_replaces_the_one_that_stands(rig):
    kin = rig()
    kin.hear("讲个笑话", id="asked")
    kin.call("message.add", id="a", role="kin", text="第一个笑话")
    for key, text in [("b", "第二个笑话"), ("c", "第三个笑话"), ("b", "第二个笑话")]:
        kin.call("message.add", id=key, role="kin", text=text, replaces="a")
    kin.settle()
    found = {hit["message_id"] for hit in kin.call("recall", query="笑话")["hits"]}
    assert found == {"asked", "c"}


@pytest.mark.parametrize(
    ("role", "replaces", "cause"),
    [("owner", "asked", "Kin's messages only"), ("kin", "asked", "of Kin's"), ("kin", "x", "no m")],
)
def test_only_a_known_reply_can_be_replaced(rig, role, replaces, cause):
    kin = rig()
    kin.hear("讲个笑话", id="asked")
    with pytest.raises(KinError, match=cause):
        kin.call("message.add", id="new", role=role, text="别的", replaces=replaces)
    assert kin.call("status")["sources"] == 1
