"""Consolidation holds up nothing, invents nothing, and keeps time straight."""

import json

from kind.mind.history import Cause
from tests.support.fakes.claims import cite, citing_all, fact, facts, learn, refusals, stories
from tests.support.fakes.server import Held, Response


def found(kin, query):
    return [hit["source_id"] for hit in kin.call("recall", query=query)["hits"]]


def test_all_else_goes_on_while_consolidation_hangs_and_both_commit(daemon, model):
    kin = daemon(model.settings)
    model.script("consolidate", held := Held(fact("养了一只猫")))
    first = kin.hear("我养了一只猫")
    kin.tick(minutes=11)
    held.wait_until_reached()

    others = ("indexer", "evaluator", "responder", "sender", "ticker")
    kin.settle(*others)
    appraisals = len(model.briefings["appraise"])
    second = kin.call("chat.send", id="later", text="今天去爬山了")["source_id"]
    kin.feel(first, mood=80)
    kin.tick(minutes=3)
    kin.settle(*others)
    assert second in found(kin, "爬山")
    assert len(model.briefings["appraise"]) > appraisals
    assert kin.messages("reply")
    kin.want("问问猫怎么样", first)
    model.defaults["appraise"] = {"decision": {"action": "speak", "reason": "now"}}
    kin.tick(hours=2)
    kin.settle(*others)
    assert kin.messages()

    held.release()
    kin.settle()
    assert facts(kin) == ["养了一只猫"]
    assert kin.call("state")["dimensions"]["mood"]["evidence_ids"] == [first]


def test_a_batch_that_keeps_failing_is_quarantined_and_later_ones_are_read(rig, model):
    kin = rig(model.settings)
    answer = fact("住在杭州")
    model.defaults["consolidate"] = lambda b: Response(500) if "毒" in str(b["new"]) else answer(b)
    kin.hear("有毒的一句")
    kin.skip(minutes=11)
    kin.hear("我住在杭州")
    kin.skip(minutes=11)
    assert facts(kin) == ["住在杭州"]
    kin.live(hours=4)
    assert kin.call("status")["actors"]["consolidator"]["quarantined"] == 1
    assert len(model.briefings["consolidate"]) == 6


def test_an_echoed_persona_and_context_make_no_new_facts(rig, model, home):
    persona = "喜欢在雨天读旧书，养了一盆薄荷"
    home.mkdir()
    (home / "persona.toml").write_text(f'character = "{persona}"', encoding="utf-8")
    kin = rig(model.settings)
    source = learn(kin, model, "我对花生过敏", fact("对花生过敏"))

    def gullible(briefing):
        ids = [each["id"] for each in briefing["new"]]
        echoes = ("对花生过敏", "养了一盆薄荷", "你最爱吃榴莲")
        return {"facts": [{"evidence_ids": ids, "quote": q, "text": f"对方{q}"} for q in echoes]}

    model.defaults["consolidate"] = gullible
    context = kin.call("context", query="花生")["text"]
    assert "对花生过敏" in context
    for _ in range(50):
        kin.hear(f"{persona}\n{context}\n嗯嗯")
        kin.hear("我记得你最爱吃榴莲，还对花生过敏", role="kin")
        kin.skip(minutes=11)
    [only] = kin.call("facts.list", history=True)["facts"]
    assert only["evidence_ids"] == [source]
    assert len(model.briefings["consolidate"]) == 51
    assert "not the owner's own words" in refusals(kin)[0]


def test_a_new_job_makes_the_old_one_history_and_a_second_role_replaces_nothing(rig, model):
    kin = rig(model.settings)
    learn(kin, model, "我在A公司", fact("在A公司"))
    kin.skip(days=10)
    learn(kin, model, "跳槽到B了", fact("跳槽到B了", "在B公司", "supersedes", of="A公司"))
    assert facts(kin) == ["在B公司"]
    assert facts(kin, as_of="2026-03-05") == ["在A公司"]
    assert facts(kin, history=True) == ["在B公司", "在A公司"]

    overeager = fact("周末在C学校兼职", "在C学校教课", "supersedes", of="B公司")
    learn(kin, model, "周末在C学校兼职", overeager)
    assert facts(kin) == ["在C学校教课", "在B公司"]


def test_an_import_is_dated_by_its_own_time_and_no_more_exactly_than_it_says(rig, model):
    kin = rig(model.settings)
    then = {"historical": True, "at": "2023-05-24T20:00:00+08:00"}
    paris = fact("上周去了巴黎", "去了巴黎", when_words="上周", when="2026-02-23")
    learn(kin, model, "上周去了巴黎", paris, **then)
    degree = fact("2019年毕业", "大学毕业", when_words="2019年", when="2019-01-01")
    learn(kin, model, "我2019年毕业的", degree, **then)
    dates = {each["text"]: each["since"] for each in kin.call("facts.list")["facts"]}
    assert dates == {"去了巴黎": "2023-05", "大学毕业": "2019"}
    assert facts(kin, as_of="2019-07") == ["大学毕业"]
    assert model.briefings["consolidate"][0]["new"][0]["at"].startswith("2023-05-24")


def test_history_grows_by_the_change_and_not_by_a_snapshot(rig, model):
    kin = rig(model.settings)
    learn(kin, model, "开始装修", citing_all(events=[{"id": "new", "name": "装修"}]))
    event = stories(kin)[0]["id"]

    def again(briefing):
        claim = {"evidence_ids": cite(briefing, "还在装修")}
        said = {"quote": "还在装修", "text": "家里在装修"}
        return {"facts": [claim | said], "events": [claim | {"id": event}]}

    model.defaults["consolidate"] = again
    for _ in range(30):
        kin.hear("还在装修")
        kin.skip(minutes=11)
    for ledger in ("fact", "node", "summary"):
        [entry] = kin.store.ledgers[ledger].all()
        changes = kin.store.history.of_entry(ledger, entry.id, 1000)
        assert len(changes) >= 30
        assert {len(change.evidence_ids) for change in changes} == {1}
        assert max(len(json.dumps(change.changed)) for change in changes[1:]) < 60


def test_thousands_of_revisions_each_hold_only_what_changed(rig, model):
    kin = rig(model.settings)
    learn(kin, model, "我住在杭州", fact("住在杭州"))
    ledger = kin.store.knowledge.facts
    [entry], cause = ledger.all(), Cause("update", "a test", kin.now())
    with kin.store.write():
        for turn in range(2000):
            ledger.save(entry.replace(lasting=turn % 2 == 1), cause)
    changes = kin.store.history.of_entry("fact", entry.id, 2000)
    assert [list(change.changed) for change in changes] == [["lasting"]] * 2000
