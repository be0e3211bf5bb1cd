from contextlib import closing

from tests.support.fakes.embeddings import FakeEmbeddings


def found(kin, query, **params):
    return [hit["text"] for hit in kin.call("recall", query=query, **params)["hits"]]


def say_all(kin, texts, **fields):
    messages = [
        {"id": kin.new_id(), "role": ("owner", "kin")[n % 2], "text": text, "historical": True}
        | fields
        for n, text in enumerate(texts)
    ]
    kin.call("message.add_many", messages=messages)
    kin.settle()


def test_one_embedding_of_six_fails_and_nothing_is_lost(daemon):
    said = ["我家的猫", "一杯咖啡", "早上跑步", "poison", "weather", "homework"]
    with closing(FakeEmbeddings()) as endpoint:
        endpoint.refused = "poison"
        kin = daemon(endpoint.settings(more="deadline_seconds = 30"))
        say_all(kin, said)
        assert [found(kin, word)[0] for word in ("pet", "drink", "sport")] == said[:3]
        assert [found(kin, text)[0] for text in said] == said
        kin.live(hours=3)
        (job,) = kin.call("jobs.list")["jobs"]
        assert (job["actor"], job["state"]) == ("embedder", "quarantined")
        assert job["error"] == "embedding: the endpoint answered 500"

        endpoint.refused = None
        endpoint.requests.clear()
        kin.call("jobs.retry", id=job["id"])
        kin.settle()
        assert endpoint.texts() == ["poison"]  # the other five were kept
        assert kin.call("jobs.list")["jobs"] == []


def test_chinese_stays_chinese_and_is_found_in_any_script(daemon):
    said = {
        "猫": "我家的猫叫团子",
        "评审": "周五和欧阳娜有设计评审",
        "itgc": "重跑gen-itgc后就好了",
        "台湾的凤梨酥": "臺灣的鳳梨酥很好吃",
        "體檢": "体检结果出来了",
    }
    kin = daemon()
    say_all(kin, said.values())
    assert {query: found(kin, query)[0] for query in said} == said
    assert "周五和欧阳娜有设计评审" in kin.call("context", query="欧阳娜")["text"]


def test_an_exact_older_match_surfaces_past_recent_chatter(daemon):
    old = ["备用钥匙在花盆下面", "the spare key is under the flower pot"]
    chatter = [
        "钥匙呢？",
        "备用电池在哪",
        "a spare minute?",
        "is the key a spare?",
        "备用的那把钥匙扣",
    ]
    kin = daemon()
    say_all(kin, old[:1], at="2024-01-05T10:00:00+08:00")
    say_all(kin, old[1:], at="2024-02-05T10:00:00+08:00")
    say_all(kin, chatter * 200)
    assert [found(kin, query)[0] for query in ("备用钥匙", "spare key")] == old
