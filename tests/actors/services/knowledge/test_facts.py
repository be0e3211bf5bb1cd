import pytest

from kind.mind.history import Cause
from tests.support.fakes.claims import cite, citing_all, fact, facts, learn, refusals, refusing


@pytest.fixture
def kin(rig, model):
    return rig(model.settings)


def found(kin, query):
    return [hit["source_id"] for hit in kin.call("recall", query=query)["hits"]]


def move(kin, model, city, old=None, **fields):
    claim = fact(city, f"住在{city}", "supersedes" if old else "new", of=old)
    return learn(kin, model, f"搬到{city}了", claim, **fields)


def test_a_fact_is_a_key_to_its_message_until_it_is_corrected(kin, model):
    source = learn(kin, model, "团子三岁了", fact("团子三岁了", "养了宠物猫团子"))
    assert found(kin, "宠物") == [source]
    learn(kin, model, "说错了，是邻居的", fact("是邻居的", "团子是邻居的", "corrects", of="团子"))
    assert found(kin, "宠物") == []
    assert facts(kin) == facts(kin, as_of="2026-03-02") == ["团子是邻居的"]
    states = {each["state"] for each in kin.call("facts.list", history=True)["facts"]}
    assert states == {"current", "corrected"}


def test_a_repeat_adds_evidence_and_nothing_else(kin, model):
    first = learn(kin, model, "I love tea", fact("love tea", "Loves tea"))
    second = learn(kin, model, "I do love tea", fact("love tea", "loves tea."))
    third = learn(kin, model, "Tea is the best", fact("Tea is", "Is fond of tea", "same", of="tea"))
    [only] = kin.call("facts.list", history=True)["facts"]
    assert (only["text"], only["evidence_ids"]) == ("Loves tea", [first, second, third])


def test_an_older_import_takes_its_place_in_the_past(kin, model):
    move(kin, model, "杭州")
    move(kin, model, "北京", "杭州", historical=True, at="2021-06-01T12:00:00+08:00")
    assert facts(kin) == ["住在杭州"]
    assert facts(kin, as_of="2022") == ["住在北京"]


def test_moving_back_is_news(kin, model):
    for city, old in [("杭州", None), ("北京", "杭州"), ("杭州", None)]:
        move(kin, model, city, old)
        kin.skip(days=3)
    assert facts(kin) == ["住在杭州"]
    assert facts(kin, as_of="2026-03-06") == ["住在北京"]


def test_correcting_the_past_leaves_the_present(kin, model):
    move(kin, model, "杭州")
    kin.skip(days=3)
    move(kin, model, "北京", "杭州")
    learn(kin, model, "之前其实在苏州", fact("在苏州", "住在苏州", "corrects", of="杭州"))
    assert (facts(kin), facts(kin, as_of="2026-03-03")) == (["住在北京"], ["住在苏州"])


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ({"evidence_ids": ["src_made_up"]}, "not shown"),
        ({"quote": "我有三个孩子"}, "not the owner's own words"),
        ({"text": "Lives in Hangzhou"}, "language"),
        ({"when": "2023-13"}, "facts.when"),
        ({"text": None}, "facts.text: is required"),
        ({"relation": "corrects", "fact": "fac_made_up"}, "not shown"),
    ],
)
def test_a_bad_claim_is_refused_in_plain_sight_and_the_rest_is_kept(kin, model, fault, why):
    good = {"quote": "住在杭州", "text": "住在杭州"}
    learn(kin, model, "我住在杭州", citing_all(facts=[good | {"text": "在杭州"} | fault, good]))
    assert facts(kin) == ["住在杭州"]
    [refusal] = refusals(kin)
    assert why in refusal


def test_a_date_that_the_owner_never_gave_is_dropped(kin, model):
    learn(kin, model, "我住在杭州", fact("住在杭州", when_words="去年", when="2025"))
    assert kin.call("facts.list")["facts"][0]["since"] is None


def test_one_batch_may_supersede_what_it_creates(kin, model):
    def answer(briefing):
        old = {"evidence_ids": cite(briefing, "A"), "quote": "在A公司", "text": "在A公司"}
        new = {"evidence_ids": cite(briefing, "B"), "quote": "去B了", "text": "在B公司"}
        return {"facts": [old | {"key": "a"}, new | {"relation": "supersedes", "fact": "a"}]}

    kin.hear("我在A公司")
    learn(kin, model, "不过马上去B了", answer)
    assert facts(kin) == ["在B公司"]


def test_only_the_filtered_message_is_skipped(kin, model):
    def answer(briefing):
        said = [(each["id"], each["text"]) for each in briefing["new"]]
        return {"facts": [{"evidence_ids": [key], "quote": t, "text": t} for key, t in said]}

    model.defaults["consolidate"] = refusing("敏感", answer)
    ids = [kin.hear(text) for text in ("喜欢猫", "敏感的话", "住在杭州", "会弹琴")]
    kin.skip(minutes=11)
    assert set(facts(kin)) == {"喜欢猫", "住在杭州", "会弹琴"}
    assert refusals(kin) == [f"{ids[1]}: 127.0.0.1 filtered the content"]


def test_forgetting_a_move_brings_back_the_right_home(kin, model):
    move(kin, model, "杭州")
    middle = move(kin, model, "北京", "杭州")
    last = move(kin, model, "上海", "北京")
    kin.call("source.forget", source_id=middle)
    assert facts(kin) == ["住在上海"]
    kin.call("source.forget", source_id=last)
    assert facts(kin) == facts(kin, history=True) == ["住在杭州"]


def test_a_fact_that_rested_partly_on_a_forgotten_message_is_read_anew(kin, model):
    first = learn(kin, model, "养了猫，叫团子", fact("养了猫", "养了猫团子"))
    second = learn(kin, model, "我的猫真乖", fact("我的猫", "有猫", "same", of="团子"))
    model.script("consolidate", fact("我的猫", "有一只猫"))
    kin.call("source.forget", source_id=first)
    assert facts(kin) == []
    kin.settle()
    assert facts(kin) == ["有一只猫"]
    assert second not in found(kin, "团子")
    assert "团子" not in str(model.briefings["consolidate"][-1])


def test_an_answer_about_what_was_forgotten_meanwhile_is_not_kept(kin, model):
    secret = kin.hear("我的秘密是怕黑")

    def answer(briefing):
        kin.call("source.forget", source_id=secret)
        return fact("喜欢猫", "怕黑，喜欢猫")(briefing)

    model.script("consolidate", answer)
    learn(kin, model, "喜欢猫", fact("喜欢猫"))
    assert facts(kin, history=True) == ["喜欢猫"]


@pytest.mark.parametrize("subject", ["fact", "message", "imported message"])
def test_the_owners_correction_settles_a_fact(kin, model, subject):
    source = move(kin, model, "杭州", historical=subject == "imported message")
    kin.hear("另一次导入", historical=True)
    [wrong] = kin.call("facts.list")["facts"]
    model.script("consolidate", fact("苏州", "住在苏州", "corrects", of="杭州"))
    corrected = wrong["id"] if subject == "fact" else source
    kin.call("source.correct", id="fix", subject=corrected, text="搬到苏州了")
    assert facts(kin) == []
    kin.skip(minutes=11)
    assert facts(kin) == ["住在苏州"]
    assert model.briefings["consolidate"][-1]["facts"][0]["under_review"]
    assert "另一次导入" not in str(model.briefings["consolidate"])
    assert kin.store.knowledge.facts.under_review() == []


def test_a_write_reads_no_more_after_many_cited_revisions(rig, model):
    kin = rig(model.settings)
    source = kin.store.sources.get(learn(kin, model, "我住在杭州", fact("住在杭州")))
    ledger = kin.store.knowledge.facts
    [entry], cause = ledger.all(), Cause("update", "a test", kin.now(), [source])
    steps = []
    with kin.store.write():
        for _ in range(300):
            steps.append([])
            kin.store.db.sql.connection().set_progress_handler(lambda: steps[-1].append(1), 1)
            ledger.save(entry, cause)
    assert len(steps[-1]) < 1.5 * len(steps[10])  # in SQLite's instructions
