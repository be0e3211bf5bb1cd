import pytest

from actors.services.plans.methods import methods_for
from kind.client import KinError
from tests.support.fakes.model import call

RECIPE = {
    "title": "先给结论",
    "applies_when": "整理资料时",
    "steps": ["第一行写结论"],
    "success": "不用追问",
    "counterexamples": ["想自己琢磨时"],
    "reason": "长文看不下去",
}


def propose(kin, **fields):
    return kin.call("method.propose", **RECIPE | fields, evidence_ids=[kin.hear("太长了")])["id"]


def use(kin, method_id, occasion, source_id, worked=True):
    report = {"method_id": method_id, "occasion": occasion, "worked": worked, "reason": "told"}
    method = kin.call("method.use", **report, evidence_ids=[source_id])
    return method["standing"], len(method["uses"])


def test_a_method_is_a_candidate_until_two_distinct_cases_have_worked(rig):
    kin = rig()
    method, first = propose(kin), kin.hear("租房那份很清楚")
    assert use(kin, method, "租房", first) == ("candidate", 1)
    assert use(kin, method, "换个名字", first) == ("candidate", 1)
    assert use(kin, method, "租房！", kin.hear("真的很清楚")) == ("candidate", 1)
    assert use(kin, method, "保险", kin.hear("保险那份没看懂"), worked=False) == ("candidate", 2)
    assert use(kin, method, "机票", kin.hear("机票那份也好")) == ("proven", 3)
    assert use(kin, method, "机票", kin.hear("其实买错了"), worked=False) == ("candidate", 3)


def test_kins_own_word_counts_for_nothing(rig):
    kin = rig()
    with pytest.raises(KinError, match="owner's words"):
        use(kin, propose(kin), "租房", kin.hear("我做得很好", role="kin"))


def test_a_forgotten_case_stops_counting(rig):
    kin = rig()
    method, second = propose(kin), kin.hear("机票那份也好")
    use(kin, method, "租房", kin.hear("很清楚"))
    assert use(kin, method, "机票", second) == ("proven", 2)
    kin.call("source.forget", source_id=second)
    kin.settle()
    assert [each["standing"] for each in kin.call("method.list")["methods"]] == ["candidate"]


def test_executors_are_given_only_the_methods_that_apply(rig):
    kin = rig()
    method = propose(kin)
    propose(kin, title="Proof overnight", applies_when="baking bread")
    offered = methods_for("整理一份租房的资料", kin.world)
    assert ("想自己琢磨时" in offered, "candidate" in offered, "bread" in offered) == (
        True,
        True,
        False,
    )
    assert methods_for("what is the moon made of", kin.world) == ""
    kin.call("method.retire", id=method)
    assert methods_for("整理一份租房的资料", kin.world) == ""


def test_a_reply_proposes_a_method_and_reports_its_use(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("propose_method", **RECIPE))
    kin.chat("以后先说结论")
    [method] = kin.call("method.list")["methods"]
    report = {"method_id": method["id"], "occasion": "租房", "worked": True, "reason": "told"}
    model.script("reply", call("report_method", **report), call("report_method", **report))
    said = kin.chat("这次一眼就看懂了")
    [method] = kin.call("method.list")["methods"]
    assert [each["evidence_ids"] for each in method["uses"]] == [[said]]
