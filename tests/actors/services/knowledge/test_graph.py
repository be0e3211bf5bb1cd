import pytest

from kind.client import KinError
from tests.support.fakes.claims import citing_all, learn, refusals, stories
from tests.support.fakes.server import Response

WANG = {"id": "wang", "name": "老王", "note": "同事"}
INTERVIEW = {"id": "talk", "name": "面试"}
HELPED = {"from_id": "wang", "relation": "took_part", "to_id": "talk", "label": "内推"}


@pytest.fixture
def kin(rig, model):
    kin = rig(model.settings)
    answer = citing_all(people=[WANG], events=[INTERVIEW], edges=[HELPED])
    kin.first = learn(kin, model, "老王内推我去面试", answer)
    return kin


def ids(kin, name):
    return [node["id"] for node in kin.call("graph.read", around=name, depth=0)["nodes"]]


def shape(kin):
    graph = kin.call("graph.read")
    return (
        {n["id"]: kin.call("events.read", id=n["id"])["source_ids"] for n in graph["nodes"]},
        {(edge["from_id"], edge["relation"], edge["to_id"]) for edge in graph["edges"]},
    )


def edit(kin, action, **fields):
    return kin.call("graph.edit", action=action, **fields)["id"]


def test_an_event_grows_and_its_last_summary_stays_while_it_refreshes(kin, model):
    model.script("summarise", Response(500), {"summary": "其实是笔试"})
    fragment = {"id": ids(kin, "面试")[0], "corrects": True}
    second = learn(kin, model, "说错了，是笔试", citing_all(events=[fragment]))
    [story] = stories(kin)
    assert story["source_ids"] == [kin.first, second]
    assert (story["summary"], story["summary_stale"]) == ("a summary", True)
    kin.skip(minutes=1)
    [story] = stories(kin)
    assert (story["summary"], story["summary_version"]) == ("其实是笔试", 2)
    assert not story["summary_stale"]
    assert model.briefings["summarise"][-1]["messages"][1]["corrects"]


def test_a_like_name_is_another_person_until_merged_and_the_merge_can_be_undone(kin, model):
    [colleague] = ids(kin, "老王")
    learn(kin, model, "楼下老王送了菜", citing_all(people=[WANG]))
    [neighbour] = set(ids(kin, "老王")) - {colleague}
    before = shape(kin)
    merged = edit(kin, "merge", id=colleague, into=neighbour, command_id="once")
    assert edit(kin, "merge", id=colleague, into=neighbour, command_id="once") == merged
    nodes, edges = shape(kin)
    assert colleague not in nodes
    assert len(nodes[neighbour]) == 2
    assert edges == {(neighbour, "took_part", *ids(kin, "面试"))}
    edit(kin, "undo", edit_id=merged)
    assert shape(kin) == before
    reasons = {step["reason_text"] for step in kin.call("why", subject=colleague)["steps"]}
    assert reasons == {
        "整理记忆时记下的",
        f"合并（第 {merged} 次改动）",
        f"撤回了第 {merged} 次改动",
    }


def test_a_split_takes_its_edges_along_and_is_undone_in_order(kin, model):
    [wang] = ids(kin, "老王")
    learn(kin, model, "楼下老王送了菜", citing_all(people=[{"id": wang}]))
    before = shape(kin)
    split = edit(kin, "split", id=wang, source_ids=[kin.first], name="王工")
    assert shape(kin)[1] == {(*ids(kin, "王工"), "took_part", *ids(kin, "面试"))}
    retracted = edit(kin, "retract", id=ids(kin, "王工")[0])
    assert shape(kin)[1] == set()
    with pytest.raises(KinError, match=f"edit {retracted} rests on edit {split}"):
        edit(kin, "undo", edit_id=split)
    edit(kin, "undo", edit_id=retracted)
    edit(kin, "undo", edit_id=split)
    assert shape(kin) == before


def test_a_person_is_never_merged_into_an_event(kin):
    with pytest.raises(KinError, match="a person cannot be merged"):
        edit(kin, "merge", id=ids(kin, "老王")[0], into=ids(kin, "面试")[0])


def test_associations_stand_apart_and_volumes_can_be_undone(kin, model):
    [interview] = ids(kin, "面试")
    hunch = {"from_id": interview, "relation": "led_to", "to_id": "job", "kind": "association"}
    volume = {"id": "v", "name": "换工作", "events": [interview, "job"]}
    answer = citing_all(events=[{"id": "job", "name": "入职"}], edges=[hunch], volumes=[volume])
    learn(kin, model, "今天入职", answer)

    def near(**asked):
        return {node["name"] for node in kin.call("graph.read", around="入职", **asked)["nodes"]}

    assert near(associations=False) == {"入职", "换工作"}
    assert near() == {"入职", "换工作", "面试"}
    assert "老王" in near(depth=2)
    assert kin.call("graph.read", limit=2)["truncated"]
    assert len(stories(kin, volumes=True)[0]["event_ids"]) == 2
    edit(kin, "undo", edit_id=kin.call("graph.edits")["edits"][0]["id"])
    assert (stories(kin, volumes=True), len(stories(kin))) == ([], 2)


def test_a_made_up_person_and_their_edge_are_refused(kin, model):
    answer = citing_all(people=[{"id": "wang", "name": "小李"}], events=[INTERVIEW], edges=[HELPED])
    learn(kin, model, "又有一场面试", answer)
    assert [why.split(":")[0] for why in refusals(kin)] == ["person 1", "edge 1"]
    assert len(stories(kin)) == 2


def test_the_graph_is_rebuilt_from_what_is_not_forgotten(kin, model):
    more = citing_all(people=[{"id": ids(kin, "老王")[0]}], events=[{"id": ids(kin, "面试")[0]}])
    second = learn(kin, model, "谢谢老王，过了", more)
    model.script("summarise", {"name": "通过了", "summary": "过了"})
    kin.call("source.forget", source_id=kin.first)
    assert stories(kin) == []
    kin.settle()
    [story] = stories(kin)
    assert (story["name"], story["summary"], story["source_ids"]) == ("通过了", "过了", [second])
    assert list(model.briefings["summarise"][-1]) == ["messages"]
    [person] = kin.call("graph.read", around="老王")["nodes"]
    assert person["note"] == ""


def test_with_rules_an_event_is_a_sitting_that_quotes_the_owner(rig):
    kin = rig()
    for text, minutes in [("明天去面试", 5), ("有点紧张", 120), ("晚上吃火锅", 1)]:
        last = kin.hear(text)
        kin.skip(minutes=minutes)
    assert [each["summary"] for each in stories(kin)] == [
        "「晚上吃火锅」",
        "「明天去面试」\n「有点紧张」",
    ]
    [volume] = stories(kin, volumes=True)
    assert (volume["name"], len(volume["event_ids"])) == ("2026 年 3 月", 2)
    kin.call("source.forget", source_id=stories(kin)[1]["source_ids"][0])
    kin.settle()
    assert [each["summary"] for each in stories(kin)] == ["「晚上吃火锅」", "「有点紧张」"]
    [volume] = stories(kin, volumes=True)
    assert len(volume["event_ids"]) == 2
    assert last in volume["source_ids"]


@pytest.mark.parametrize(("switch", "events"), [("events", 0), ("volumes", 2)])
@pytest.mark.parametrize("by_rules", [True, False])
def test_events_and_volumes_can_be_switched_off(rig, model, switch, events, by_rules):
    kin = rig(("" if by_rules else model.settings) + f"[consolidation]\n{switch} = false\n")
    both = [INTERVIEW, {"id": "job", "name": "入职"}]
    volume = {"id": "v", "name": "换工作", "events": ["talk", "job"]}
    kin.hear("面试了", at="2026-03-01T12:00:00+08:00")
    learn(kin, model, "入职了", citing_all(events=both, volumes=[volume]))
    assert (len(stories(kin)), stories(kin, volumes=True)) == (events, [])


def test_a_flagged_edge_is_taken_out_and_one_with_other_evidence_outlives_forgetting(kin, model):
    [wang], [interview] = ids(kin, "老王"), ids(kin, "面试")
    told = {"from_id": wang, "relation": "told", "to_id": interview}
    answer = citing_all(people=[{"id": wang}], events=[{"id": interview}], edges=[told])
    second = learn(kin, model, "跟老王说了结果", answer)
    learn(kin, model, "老王已经知道", answer)
    kin.call("entry.flag", entry_id=kin.call("graph.read")["edges"][0]["id"], reason="doubtful")
    kin.call("source.forget", source_id=second)
    kin.settle()
    assert shape(kin)[1] == {(wang, "told", interview)}
