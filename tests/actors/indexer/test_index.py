import pytest

SAID = ["我家的猫叫团子", "周五有设计评审", "重跑gen-itgc后就好了", "She was running in the Café"]


@pytest.fixture
def recall(rig):
    kin = rig()
    for text in SAID:
        kin.hear(text, historical=True)
    return lambda query: [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


def test_chinese_and_english_words_are_found(recall):
    queries = [("猫", "我的猫叫什么"), ("评审",), ("itgc", "ＩＴＧＣ"), ("runs", "CAFE", "she")]
    for text, each in zip(SAID, queries, strict=True):
        assert [recall(query) for query in each] == [[text]] * len(each)


def test_query_syntax_is_only_text(recall):
    for query in [
        '"猫',
        "猫*",
        "NOT 猫",
        "猫 AND (",
        "NEAR(猫, 2)",
        "terms:猫",
        "^猫\x00",
        "猫'; --",
    ]:
        assert recall(query) == [SAID[0]]
    for query in ["", " ", '"', "*", "🐱", "OR", "_", "x" * 100_000]:
        assert recall(query) == []


def test_a_live_message_is_indexed_before_an_imports_backlog(rig):
    kin = rig()
    kin.call("message.add", id="old", role="owner", text="tea", historical=True)
    kin.call("message.add", id="live", role="owner", text="tea")
    kin.step("indexer")
    assert [hit["message_id"] for hit in kin.call("recall", query="tea")["hits"]] == ["live"]


def test_a_damaged_source_fails_apart_from_its_batch(rig):
    kin = rig()
    kin.call(
        "message.add_many", messages=[{"id": n, "role": "kin", "text": f"tea {n}"} for n in "abc"]
    )
    kin.store.db.execute("UPDATE source SET at = 'never' WHERE message_id = 'b'")
    kin.live(hours=3)
    assert {hit["message_id"] for hit in kin.call("recall", query="tea")["hits"]} == {"a", "c"}
    assert kin.call("status")["actors"]["indexer"]["quarantined"] == 1
