"""From a result to what the owner hears of it, and never twice."""

import json
import sys
from pathlib import Path

import pytest

from actors.services.mind import situation
from kind.cli import main
from kind.client import KinError
from kind.judge.briefing import render
from kind.mind.history import Cause
from kind.mind.sources import source_id
from tests.scenarios.steps import a_new_desire, send, speak_when_able, texts
from tests.support.fakes.model import WAIT, call
from tests.support.fakes.server import Response
from tests.support.fakes.webhook import ACCEPT

QUESTION = "章鱼有什么特别的"
HEARTS, BLOOD, TASTE = FOUND = ["章鱼有三颗心脏", "章鱼的血液是蓝色的", "章鱼能用腕足尝味道"]
REWORDED = "你知道吗，章鱼的心脏居然有三个"
SHARE, KEEP = ({"action": action, "reason": "on balance"} for action in ("share", "keep"))


@pytest.fixture
def finds(tmp_path):
    """Sets what the command executor finds, and gives the settings that run it."""

    def finds(*found):
        result = {"findings": [{"text": text, "sources": []} for text in found]}
        (tmp_path / "result.json").write_text(json.dumps(result))
        program = "import sys; sys.stdin.read(); print(open(sys.argv[1]).read())"
        command = json.dumps([sys.executable, "-c", program, str(tmp_path / "result.json")])
        return f'\n[explore]\nexecutors = ["command"]\ncommand = {command}\n'

    return finds


@pytest.fixture
def kept(rig, model, finds):
    """A Kin with a model, and three findings that it has kept to itself."""
    model.defaults |= {"appraise": act_when_able, "weigh a result": KEEP}
    kin = rig(model.settings + finds(*FOUND))
    explore(kin)
    return kin


def act_when_able(briefing):
    for each in briefing.get("desires", ()):
        if (each["kind"], each["state"]) == ("explore", "wanted"):
            why = {"reason": "curious", "desire_id": each["desire_id"]}
            return {"decision": {"action": "explore"} | why}
    return speak_when_able(briefing)


def explore(kin, question=QUESTION, **fields):
    evidence = kin.hear(f"想知道{question}", historical=True)
    kin.want(question, evidence, kind="explore", **fields)
    kin.feel(evidence, curiosity=95)
    kin.skip(minutes=1)
    kin.skip(minutes=1)
    return next(
        e for e in kin.call("exploration.list")["explorations"] if e["question"] == question
    )


def standings(kin):
    return {each["finding"]["text"]: each for each in kin.call("share.list")["findings"]}


def told(kin):
    return [text for text, each in standings(kin).items() if each["told"]]


def naming(kin, text, mode="new"):
    return {"findings": [{"finding_id": standings(kin)[text]["finding"]["id"], "mode": mode}]}


def tellings(kin, text):
    return [(s["mode"], s["channel"], s["receipt"]) for s in standings(kin)[text]["shares"]]


def write_first(kin, topic):
    desire_id = kin.want(topic)
    kin.skip(minutes=1)
    return kin.desire(desire_id)["state"]


def test_a_remark_leads_to_three_findings_and_the_one_told_is_never_new_again(daemon, model, finds):
    def wonder(briefing):
        return WAIT | {"desires": [a_new_desire(briefing, QUESTION, kind="explore")]}

    model.defaults |= {"appraise": act_when_able, "weigh a result": SHARE}
    model.script("appraise", wonder)
    model.script("draft", send("查到了，章鱼有三颗心脏"))
    kin = daemon(model.settings + finds(*FOUND))
    kin.chat("今天在水族馆看了好久章鱼")
    kin.skip(minutes=3)
    kin.skip(hours=2)
    kin.skip(minutes=1)
    [result] = kin.call("exploration.list")["explorations"]
    assert result["decision"] == "share"
    assert [each["shared"] for each in result["findings"]] == [True, False, False]
    assert texts(kin) == ["查到了，章鱼有三颗心脏"]

    kin.restart()
    model.script("draft", send(REWORDED), send("它的血液是蓝色的哦"), send("它还能用腕足尝味道"))
    kin.live(hours=6)
    assert texts(kin)[1:] == ["它的血液是蓝色的哦", "它还能用腕足尝味道"]
    assert model.briefings["draft"][2]["too_close_to"] == HEARTS
    assert [each["told"] for each in model.briefings["draft"][1]["findings"]] == [
        True,
        False,
        False,
    ]

    kin.skip(days=4, hours=-6)
    translated = send("An octopus has three hearts!") | naming(kin, HEARTS)
    model.script("draft", send(REWORDED), translated)
    assert write_first(kin, "再聊聊海洋") == "abandoned"
    assert len(texts(kin)) == 3
    assert len(model.briefings["weigh a result"]) == 1


def test_with_rules_each_finding_is_told_once_by_template_and_not_at_night(rig, finds):
    kin = rig(finds(*FOUND), at="2026-03-02T23:00:00+08:00")
    assert explore(kin)["decision"] == "share"
    assert texts(kin) == [f"我查了查「{QUESTION}」", f"查到一个说法（未核实）：{HEARTS}"]
    kin.live(hours=9)
    assert told(kin) == [HEARTS]
    kin.live(hours=6)
    kin.feel(initiative=100)
    kin.live(hours=2)
    assert [text.split("：")[1] for text in texts(kin)[1::2]] == FOUND
    assert tellings(kin, TASTE) == [("new", "local", "accepted")]


def test_an_exploration_that_cites_an_old_one_gets_its_own_decision(kept, model, finds):
    [old] = kept.call("exploration.list")["explorations"]
    finds("章鱼游泳时主心脏会停跳")
    model.script("weigh a result", SHARE)
    model.script("draft", send("章鱼游泳时主心脏会停跳"))
    new = explore(kept, "为什么要那么多心脏", exploration_id=old["id"])
    listed = kept.call("exploration.list")["explorations"]
    assert {e["id"]: e["decision"] for e in listed} == {old["id"]: "keep", new["id"]: "share"}
    [message] = kept.messages()
    assert kept.desire(message["desire_id"])["exploration_id"] == new["id"]
    assert told(kept) == ["章鱼游泳时主心脏会停跳"]


def test_a_deferred_result_waits_for_its_condition(rig, model, finds):
    later = {"action": "defer", "condition": "owner_reply", "reason": "they are busy"}
    model.defaults |= {"appraise": act_when_able, "weigh a result": later, "draft": send(HEARTS)}
    kin = rig(model.settings + finds(HEARTS))
    assert explore(kin)["decision"] == "defer"
    kin.live(hours=3)
    assert texts(kin) == []
    kin.hear("忙完啦")
    kin.skip(minutes=3)
    assert texts(kin) == [HEARTS]
    assert len(model.briefings["weigh a result"]) == 1


def test_what_is_found_again_is_told_already(rig, finds):
    kin = rig(finds(HEARTS))
    explore(kin)
    finds("三颗心脏，章鱼就有")
    again = explore(kin, "哪些动物不寻常")
    assert (again["decision"], again["findings"][0]["shared"]) == ("keep", True)
    kin.live(hours=5)
    assert len(kin.messages()) == 1


def test_a_new_finding_may_build_on_a_told_one(rig, finds):
    kin = rig(finds(HEARTS))
    explore(kin)
    finds(more := "章鱼有三颗心脏，其中两颗专门给鳃供血，游泳时第三颗会停跳")
    explore(kin, "血液循环")
    kin.live(hours=3)
    assert told(kin) == [HEARTS, more]


def test_a_reply_counts_at_once_and_a_return_must_be_marked(kept, model):
    model.script("reply", call("check_findings", words="心脏"), {"bubbles": [REWORDED]})
    kept.chat("查到什么了")
    [[looked_up]] = [each["data"] for each in model.briefings["reply"][1]["tool_results"]]
    assert (looked_up["text"], looked_up["told"]) == (HEARTS, False)
    assert told(kept) == [HEARTS]

    recalled = {"bubbles": ["上次说的章鱼三颗心脏"]} | naming(kept, HEARTS, "reminiscence")
    model.script("reply", {"bubbles": [f"告诉你，{HEARTS}"]}, recalled)
    kept.chat("还有呢")
    assert texts(kept, "reply") == [REWORDED, "上次说的章鱼三颗心脏"]
    assert [mode for mode, *_ in tellings(kept, HEARTS)] == ["new", "reminiscence"]


def test_a_reply_that_keeps_repeating_is_still_sent(kept, model):
    kept.hear(HEARTS, role="kin", channel="slack")
    model.defaults["reply"] = {"bubbles": [REWORDED]}
    kept.chat("再说一遍")
    assert tellings(kept, HEARTS) == [("new", "slack", "reported"), ("repeat", "local", "accepted")]


def test_kin_may_write_first_to_reflect_on_a_told_finding(kept, model):
    kept.hear(HEARTS, role="kin")
    kept.skip(days=3)
    model.script("draft", send("还在想章鱼那三颗心脏") | naming(kept, HEARTS, "reflection"))
    assert write_first(kept, "一点感想") == "completed"
    assert tellings(kept, HEARTS)[-1] == ("reflection", "local", "accepted")


def test_a_hosts_words_count_and_the_owners_do_not(kept):
    owners = kept.hear(HEARTS)
    kept.hear(TASTE, role="kin", historical=True)
    assert told(kept) == []
    kept.hear("说到章鱼的血", role="kin")
    kept.hear("竟然是蓝色", role="kin")
    assert told(kept) == [BLOOD]

    report = {"finding_id": standings(kept)[HEARTS]["finding"]["id"], "platform_id": "p1"}
    with pytest.raises(KinError, match="not something that Kin said"):
        kept.call("share.record", source_id=owners, **report)
    said = kept.hear("Three hearts, would you believe", role="kin", channel="slack")
    for _ in range(2):
        kept.call("share.record", source_id=said, **report)
    assert tellings(kept, HEARTS) == [("new", "slack", "accepted")]
    [checked] = kept.call("share.check", text=REWORDED)["findings"]
    assert (checked["finding"]["text"], checked["told"]) == (HEARTS, True)


def test_a_host_that_writes_first_may_not_retell(rig, finds):
    kin = rig('[contact]\nchannel = "host"\n' + finds(*FOUND))
    explore(kin)

    def recheck(claim, words):
        return kin.call("contact.recheck", claim_id=claim["claim_id"], bubbles=[words])

    [bubble] = recheck(kin.call("contact.claim")["claim"], HEARTS)["bubbles"]
    kin.call("contact.settle", bubble_id=bubble["id"], state="unconfirmed")
    assert tellings(kin, HEARTS) == [("new", "host", "unconfirmed")]
    assert told(kin) == [HEARTS]
    kin.skip(minutes=1)
    kin.skip(hours=2)
    verdict = recheck(kin.call("contact.claim")["claim"], REWORDED)
    assert (verdict["verdict"], verdict["too_close_to"]) == ("redraft", HEARTS)


def test_a_host_names_the_findings_that_its_draft_tells_or_returns_to(rig, finds):
    kin = rig('[contact]\nchannel = "host"\n' + finds(*FOUND))
    explore(kin)
    claim = {"claim_id": kin.call("contact.claim")["claim"]["claim_id"]}
    draft = claim | {"bubbles": ["They taste with their arms"]}
    with pytest.raises(KinError, match="fin_none"):
        kin.call("contact.recheck", **draft, findings=[{"finding_id": "fin_none"}])
    [bubble] = kin.call("contact.recheck", **draft, **naming(kin, TASTE))["bubbles"]
    kin.call("contact.settle", bubble_id=bubble["id"], state="accepted", platform_id="p1")
    assert told(kin) == [TASTE]

    kin.skip(minutes=1)
    kin.skip(hours=2)
    intent = kin.call("contact.claim")["claim"]
    assert HEARTS in intent["desire"]["content"]  # it was passed over, and keeps its turn
    draft = {"claim_id": intent["claim_id"], "bubbles": ["Imagine licking all that you touch"]}
    assert kin.call("contact.recheck", **draft, **naming(kin, TASTE))["verdict"] == "redraft"
    assert kin.call("contact.recheck", **draft, **naming(kin, TASTE, "reflection"))["bubbles"]


def test_forgetting_a_question_takes_every_telling_as_its_preview_says(kept):
    [asked] = kept.call("exploration.list")["explorations"][0]["evidence_ids"]
    words = "Three hearts, would you believe"
    said = kept.hear(words, role="kin")
    kept.call("share.record", source_id=said, **naming(kept, HEARTS)["findings"][0])
    preview = kept.call("source.forget", source_id=asked, dry_run=True)
    assert {*FOUND, words} <= {each["text"] for each in preview["sources"]}
    done = kept.call("source.forget", source_id=asked)
    kept.settle()
    assert (done["deleted"], done["blanked"]) == (preview["deleted"], preview["blanked"])
    assert [w for w in (*FOUND, words) if w.encode() in kept.home.database.read_bytes()] == []


@pytest.mark.parametrize("position", [0, 1])
def test_forgetting_one_template_bubble_leaves_the_other_findings_to_be_told(rig, finds, position):
    kin = rig(finds(*FOUND))
    explore(kin)
    kin.live(hours=2, minutes=30)
    first, second = sorted(kin.messages(), key=lambda each: each["created_at"])
    kin.call("source.forget", source_id=source_id(first["bubbles"][position]["id"]))
    kin.live(hours=6)
    said = texts(kin)
    assert [sum(each in text for text in said) for each in FOUND] == [0, 1, 1]
    assert second["bubbles"][0]["text"] in said
    assert told(kin) == FOUND


def test_forgetting_a_telling_names_the_finding_and_leaves_it(kept, model):
    model.script("reply", {"bubbles": [HEARTS]})
    kept.chat("查到什么了")
    [reply] = kept.messages("reply")
    went = kept.call("source.forget", source_id=source_id(reply["bubbles"][0]["id"]))
    finding = standings(kept)[HEARTS]["finding"]
    assert {"kind": "source", "name": finding["source_id"]} in went["beyond_reach"]
    assert told(kept) == [HEARTS]


def test_an_opening_line_that_arrives_alone_tells_nothing(rig, finds, webhook):
    webhook.posts += [ACCEPT, Response(400)]
    kin = rig(webhook.as_channel + finds(*FOUND))
    explore(kin)
    assert tellings(kin, HEARTS) == [("new", "webhook", "rejected")]
    assert told(kin) == []


def test_a_finding_told_in_passing_is_not_brought_up(rig, finds):
    kin = rig(finds(*FOUND))
    explore(kin)
    kin.skip(minutes=1)
    kin.hear(BLOOD, role="kin")
    kin.live(hours=6)
    assert [text.split("：")[1] for text in texts(kin)[1::2]] == [HEARTS, TASTE]


def test_the_manifest_the_graph_and_the_command_show_what_is_told(daemon, finds, capsys):
    kin = daemon('language = "en"\n' + finds(*FOUND))
    explore(kin)
    listed = kin.call("continuity.manifest")["findings"]
    assert [each["status"] for each in listed] == ["told", "untold", "untold"]
    main(["shares", "--home", str(kin.home.path)])
    shown = capsys.readouterr().out
    assert f"  told  {HEARTS} (unverified)" in shown
    assert f"  untold  {BLOOD}" in shown


def test_a_new_version_of_a_finding_is_untold(kept):
    kept.hear(HEARTS, role="kin")
    ledger = kept.store.explorations.findings
    with kept.store.write():
        finding = ledger.get(standings(kept)[HEARTS]["finding"]["id"])
        ledger.save(finding.replace(version=2), Cause("revise", "", kept.world.now()))
    assert told(kept) == []


def test_every_briefing_shows_what_is_told(kept):
    kept.hear(HEARTS, role="kin")
    shown = json.loads(render(situation.build_situation(kept.world, []), "answer"))["findings"]
    assert [each["told"] for each in shown] == [True, False, False]


def test_forgetting_a_finding_takes_every_telling_of_it(kept, model):
    model.script("reply", {"bubbles": ["Three hearts!"]} | naming(kept, HEARTS))
    kept.chat("查到什么了")
    graph = kept.store.knowledge
    [edge] = [each for each in graph.edges.all() if each.relation == "told"]
    ends = [graph.nodes.get(key) for key in (edge.from_id, edge.to_id)]
    assert [(n.kind, n.name) for n in ends] == [("share", "Three hearts!"), ("finding", HEARTS)]
    kept.call("source.forget", source_id=standings(kept)[HEARTS]["finding"]["source_id"])
    kept.skip(minutes=1)
    everything = Path(kept.call("archive.export")["path"]).read_text()
    assert BLOOD in everything
    assert HEARTS not in everything
    assert "Three hearts" not in everything


def test_a_hosts_context_says_which_findings_are_told(kept):
    kept.hear(HEARTS, role="kin")
    lines = kept.call("context", query="章鱼", purpose="work")["text"].splitlines()
    marks = [next(x for x in lines if each in x and "Kin found" in x) for each in FOUND]
    assert ["already told" in each for each in marks] == [True, False, False]
    assert ["not yet told" in each for each in marks] == [False, True, True]
