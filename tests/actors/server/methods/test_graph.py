from tests.browser.homes.graph import furnish


def names(result):
    return [node["name"] for node in result["nodes"]]


def test_a_neighbourhood_is_nearest_first_and_ends_two_links_out(rig, model):
    kin = rig(model.settings)
    furnish(kin, model, "zh")
    [lin] = kin.call("graph.find", query="小林")["nodes"]
    whole, cut = (kin.call("graph.near", id=lin["id"], limit=limit) for limit in (3, 2))
    assert (names(whole), whole["truncated"]) == (["小林", "模拟面试", "面试"], False)
    assert (names(cut), cut["truncated"]) == (["小林", "模拟面试"], True)
    assert [edge["relation"] for edge in cut["edges"]] == ["took_part"]


def test_what_is_retracted_is_neither_reached_nor_quoted(rig, model):
    kin = rig(model.settings)
    said = furnish(kin, model, "zh")
    [lin] = kin.call("graph.find", query="小林")["nodes"]
    edge = kin.call("graph.near", id=lin["id"], limit=2)["edges"][0]["id"]
    assert [each["source_id"] for each in kin.call("graph.grounds", id=edge)["messages"]] == [said]
    kin.call("graph.edit", action="retract", id=edge)
    assert names(kin.call("graph.near", id=lin["id"])) == ["小林"]
    assert kin.call("graph.grounds", id=edge)["messages"] == []
    kin.call("graph.edit", action="retract", id=lin["id"])
    assert names(kin.call("graph.near", id=lin["id"])) == []
    assert "小林" not in names(kin.call("graph.find"))


def test_a_sitting_goes_by_its_first_words_and_quotes_none_twice(rig):
    kin = rig()
    kin.hear("早", role="kin")
    kin.hear("我领养了\n一只橘猫")
    kin.hear("它叫年糕")
    kin.skip(days=1)
    sitting = kin.call("graph.near")["nodes"][0]
    assert sitting["opening"] == "我领养了 一只橘猫"
    grounds = kin.call("graph.grounds", id=sitting["id"])
    assert (grounds["summary"], len(grounds["messages"])) == (None, 3)
