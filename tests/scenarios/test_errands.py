"""Work asked for in Kin's own chat, on default settings: a file to make, or a thing to look up."""

import json
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from actors.services.executors import builtin
from actors.services.runs.eligibility import abilities
from tests.actors.explorer.steps import reconfigure, runs
from tests.scenarios.steps import a_new_desire, texts
from tests.support.fakes.model import call, calls, completion
from tests.support.fakes.server import DROP, Response
from tests.support.fakes.site import FakeSite

MINUTE = timedelta(minutes=1)
PACKING = "回老家要带充电器和降压药"
OFF = "[explore]\nexecutors = []\n"


@pytest.fixture
def model(model):
    def create(briefing):
        """Copies what the owner said into a file."""
        if "tool_results" in briefing:
            return {"findings": [{"text": "一份清单"}]}
        talk = json.loads(briefing["context"])["conversation"]
        said = "\n".join(each["text"] for each in talk if each["from"] == "owner")
        return call("write_file", path="清单.md", text=said)

    model.defaults |= {
        "create": create,
        "inspect": {"complete": True, "reason": "都在"},
        "prepare": {"brief": "steam in ovens"},
    }
    return model


@pytest.fixture
def site(monkeypatch):
    with closing(FakeSite()) as site:
        monkeypatch.setattr(builtin, "Fetcher", lambda: site.fetcher)
        yield site


def ask(kin, model, text="帮我整理个清单，做成个文件", title="行李清单", kind="list"):
    model.script("reply", call("take_task", title=title, kind=kind), {"bubbles": ["好"]})
    return kin.chat(text)


def look_up(kin, model):
    ask(kin, model, "帮我查查烤箱怎么造蒸汽", "烤箱造蒸汽", "research")
    kin.live(MINUTE, minutes=2)


def states(kin):
    return [task["state"] for task in kin.call("task.list")["tasks"]]


def said(kin):
    return [bubble["text"] for bubble in kin.call("chat.inbox")["bubbles"]]


def works(kin):
    return kin.call("work.list")["works"]


def context(model, task="create"):
    return json.loads(model.briefings[task][-1]["context"])


def test_a_file_is_made_from_the_conversation_and_delivered_within_minutes(rig, model):
    kin = rig(model.settings)
    kin.call("profile.add", id="p", text="我对花生过敏")
    kin.chat(PACKING)
    ask(kin, model)
    kin.skip(minutes=1)
    [work] = works(kin)
    assert said(kin)[-2:] == ["做好了，给你", f"📎 {work['path']}"]
    assert PACKING in Path(work["path"]).read_text()
    assert "我对花生过敏" in str(context(model)["profile"])
    kin.skip(minutes=1)
    assert (states(kin), kin.call("task.list")["lock_held"]) == (["completed"], False)
    kin.live(hours=2)
    assert (model.briefings["review"], len(runs(kin))) == ([], 1)


def test_what_was_said_long_before_is_recalled_for_a_file(rig, model):
    kin = rig(model.settings)
    kin.hear("行李里别忘了放降压药")
    kin.skip(days=2)
    for number in range(40):
        kin.hear(f"猫咪第 {number} 次跳上桌子")
    ask(kin, model)
    kin.skip(minutes=1)
    assert [each["text"] for each in context(model)["memories"]] == ["行李里别忘了放降压药"]


def test_a_change_to_a_delivered_file_starts_from_that_file(rig, model):
    kin = rig(model.settings)
    kin.chat(PACKING)
    ask(kin, model)
    kin.live(MINUTE, minutes=2)
    [work] = works(kin)
    ask(kin, model, "再加一把伞", "行李清单加一把伞")
    kin.skip(minutes=1)
    last = {"name": "清单.md", "text": Path(work["path"]).read_text()}
    assert context(model)["last_file"] == last


def test_forgetting_what_a_file_was_made_from_removes_it(rig, model):
    kin = rig(model.settings)
    detail = kin.chat(PACKING)
    ask(kin, model)
    kin.live(MINUTE, minutes=2)
    kin.call("source.forget", source_id=detail)
    kin.skip(minutes=1)
    assert (works(kin), list(kin.home.works.iterdir())) == ([], [])


def test_a_file_is_made_again_if_some_of_its_talk_is_forgotten_before_it_is_sent(rig, model):
    kin = rig(model.settings)
    detail = kin.chat(PACKING)
    ask(kin, model)
    kin.tick(minutes=1)
    assert kin.step("ticker") and kin.step("explorer")
    kin.call("source.forget", source_id=detail)
    kin.live(MINUTE, minutes=3)
    [work] = works(kin)
    assert (states(kin), "降压药" in Path(work["path"]).read_text()) == (["completed"], False)


def test_a_desire_for_the_same_file_ends_with_the_task(rig, model):
    def also_wants_it(briefing):
        desire = a_new_desire(briefing, "做清单", kind="create")
        return {"desires": [desire], "decision": {"action": "explore", "reason": "they asked"}}

    kin = rig(model.settings)
    model.script("appraise", also_wants_it)
    ask(kin, model)
    kin.live(MINUTE, minutes=5)
    assert [each.state for each in kin.store.desires.all()] == ["completed"]
    assert (len(runs(kin)), len(works(kin))) == (1, 1)


def test_a_file_goes_out_though_its_inspection_gives_no_usable_answer(rig, model):
    kin = rig(model.settings)
    model.defaults["inspect"] = "no JSON"
    ask(kin, model)
    kin.live(MINUTE, minutes=2)
    assert states(kin) == ["completed"]


def test_a_file_that_the_platform_refuses_fails_the_task_and_is_left_on_disk(rig, model):
    kin = rig(model.settings)
    ask(kin, model)
    kin.tick(minutes=1)
    assert kin.step("ticker") and kin.step("explorer") and kin.step("explorer")
    [work] = works(kin)
    Path(work["path"]).write_text("changed")
    kin.live(MINUTE, minutes=2)
    assert states(kin) == ["failed"]
    assert said(kin)[-1] == f"文件可能没发到你那里，我把它留在了 {work['path']}"


@pytest.mark.parametrize(
    ("settings", "kind", "ability"),
    [("", "research", "search_web"), ("", "computer", "read_computer"), (OFF, "list", "make_file")],
)
def test_what_no_executor_can_do_is_refused_with_the_cause(rig, model, settings, kind, ability):
    kin = rig(model.settings + settings)
    ask(kin, model, kind=kind)
    kin.live(MINUTE, minutes=2)
    [result] = model.briefings["reply"][-1]["tool_results"]
    assert result["error"].endswith(abilities(kin.world)[ability])
    assert (states(kin), runs(kin)) == ([], [])


def test_abilities_are_true_or_give_one_cause(rig, model, site):
    kin = rig(model.settings + site.settings)
    can = abilities(kin.world)
    assert (can["search_web"], can["make_file"]) == (True, True)
    assert can["read_computer"] == "reading the computer is off until reach.roots lists a folder"
    reconfigure(kin, model.settings + "[appraisal]\ndaily_tokens = 100\n")
    kin.chat("你好")
    assert abilities(kin.world)["make_file"] == "today's token budget is spent"


def test_a_lookup_that_loses_the_web_fails_aloud_and_invents_nothing(rig, model, site):
    kin = rig(model.settings + site.settings)
    ask(kin, model, kind="research")
    reconfigure(kin, model.settings)
    kin.skip(minutes=1)
    assert (states(kin), runs(kin)) == (["failed"], [])
    assert said(kin)[-1] == "「行李清单」我现在做不了：你还没有同意上网搜索"


def test_a_task_that_must_wait_for_the_budget_says_so_once_and_is_done_the_next_day(rig, model):
    kin = rig(model.settings + "[appraisal]\ndaily_tokens = 50000\n")
    spent = completion('{"bubbles": ["好"]}', tokens=60_000)
    model.script("reply", call("take_task", title="行李清单", kind="list"), spent)
    kin.chat("帮我整理个清单")
    kin.live(MINUTE, minutes=3)
    assert texts(kin, "notice").count("要晚一些了：「行李清单」等明天的 token 额度") == 1
    kin.skip(hours=12)
    kin.skip(minutes=1)
    assert states(kin) == ["completed"]


def test_a_lookup_is_answered_in_bubbles_with_sources_doubts_and_gaps(rig, model, site):
    kin = rig(model.settings + site.settings)
    page, dead = site.publish("/a", "Use a pot."), site.publish("/dead", "")
    site.pages["/dead"] = Response(404)
    findings = [
        {"text": "用铸铁锅加盖最省事", "sources": [page]},
        {"text": "冰块会伤到玻璃门", "sources": [dead]},
        {"text": "喷壶效果最弱"},
    ]
    model.script(
        "explore",
        call("search", query="steam"),
        calls(("fetch", {"url": page}), ("fetch", {"url": dead})),
        {"findings": findings},
    )
    look_up(kin, model)
    [run] = runs(kin)
    assert said(kin)[1:] == [
        "「烤箱造蒸汽」查到了这些",
        f"用铸铁锅加盖最省事\n{page}",
        f"冰块会伤到玻璃门\n{dead} （未核实）",
        "喷壶效果最弱（未核实）",
        f"没能打开：{run['unknown'][0]}",
    ]
    assert (states(kin), works(kin)) == (["completed"], [])
    assert [each["shared"] for each in run["findings"]] == [True] * 3
    kin.live(hours=3)
    assert (model.briefings["share"], model.briefings["review"], kin.messages()) == ([], [], [])


def test_a_lookup_keeps_memories_from_the_web(rig, model, site):
    kin = rig(model.settings + site.settings)
    kin.call("profile.add", id="p", text="我对花生过敏")
    kin.chat("我住在梧桐巷")
    model.script("explore", call("search", query="steam"), {"findings": []})
    look_up(kin, model)
    told = context(model, "prepare")
    assert [each["text"] for each in told["conversation"]][-2] == "我住在梧桐巷"
    assert {each["from"] for each in told["conversation"]} == {"owner"}
    assert told.keys().isdisjoint({"profile", "memories"})
    outside = str([model.briefings["explore"], [each.path for each in site.requests]])
    assert "梧桐巷" not in outside and "花生" not in outside


def test_a_long_answer_leads_with_bubbles_and_ends_with_the_whole_in_a_file(rig, model, site):
    kin = rig(model.settings + site.settings)
    model.script("explore", {"findings": [{"text": f"第 {n} 种做法"} for n in range(1, 9)]})
    look_up(kin, model)
    [work] = works(kin)
    assert said(kin)[-3:] == ["第 6 种做法（未核实）", "完整的结果在文件里", f"📎 {work['path']}"]
    assert "- 第 8 种做法（未核实）" in Path(work["path"]).read_text()
    assert (states(kin), model.briefings["inspect"]) == (["completed"], [])


def test_a_lookup_that_reaches_nothing_says_so(rig, model, site):
    kin = rig(model.settings + site.settings)
    site.pages["/search"] = DROP
    model.script("explore", call("search", query="steam"), {"findings": []})
    look_up(kin, model)
    nothing, gap = said(kin)[1:]
    assert (nothing, states(kin)) == ("「烤箱造蒸汽」我没查到", ["failed"])
    assert "the connection failed" in gap


@pytest.mark.parametrize(("more", "files"), [("算了，不用了", 0), ("记得写上伞", 1)])
def test_a_task_goes_with_the_answer_that_is_taken_back(rig, model, more, files):
    kin = rig(model.settings)
    take, agree = call("take_task", title="行李清单", kind="list"), {"bubbles": ["好"]}
    model.script("reply", take, agree, *[take] * files, agree)
    for text in ("帮我整理个清单", more):
        kin.call("chat.send", id=kin.new_id(), text=text)
        kin.step("responder")
    kin.live(MINUTE, minutes=5)
    assert (states(kin), len(works(kin))) == (["dismissed", *["completed"] * files], files)


def test_a_promise_that_arrives_after_its_task_has_lapsed_is_withdrawn(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("take_task", title="行李清单", kind="list"), {"bubbles": ["马上做"]})
    kin.call("chat.send", id="1", text="帮我整理个清单")
    kin.step("responder")
    kin.tick(minutes=30)
    kin.step("ticker")
    kin.live(MINUTE, minutes=3)
    assert said(kin) == ["马上做", "刚才消息不通，「行李清单」我还没做。还要的话再跟我说一声"]


def test_a_preview_in_chat_names_the_file_that_would_go(rig, model):
    kin = rig(model.settings)
    kin.chat("我和小王吵架了")
    ask(kin, model)
    kin.live(MINUTE, minutes=2)
    kin.chat("忘掉小王的事")
    assert "- 我存着的文件：清单.md" in said(kin)[-2]
    kin.chat("删除")
    kin.skip(minutes=1)
    assert list(kin.home.works.iterdir()) == []
