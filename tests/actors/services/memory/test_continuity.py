"""Compaction, the manifest and segments."""

from pathlib import Path

import pytest

from actors.services.memory import continuity
from kind.client import KinError
from kind.mind.continuity import total_tokens
from tests.support.fakes.claims import citing_all, learn, stories
from tests.support.fakes.model import WAIT, completion
from tests.support.fakes.proposals import cited, concern
from tests.support.fakes.server import Response

SMALL = "\n[continuity]\nwindow_tokens = 1500\n"
PLAN = "四月想带妈妈去大理住一周，预算八千以内，她膝盖不好不能爬山"


@pytest.fixture
def modelled(rig, model):
    model.defaults["compact"] = {"summary": "聊了去大理的打算"}
    return rig(model.settings + SMALL)


def say(kin, text, role="owner", **fields):
    return kin.call("message.add", id=kin.new_id(), role=role, text=text, **fields)["source_id"]


def talk(kin, exchanges=13):
    """Thirteen exchanges carry the small window past 65%."""
    turns = (("owner", "第{}句"), ("kin", "回答{}"))
    return [say(kin, text.format(n), role) for n in range(exchanges) for role, text in turns]


def compactions(kin):
    return [c for segment in kin.call("segment.list")["segments"] for c in segment["compactions"]]


def compacted(kin):
    plan = say(kin, PLAN)
    said = talk(kin)
    kin.skip(minutes=1)
    return plan, said


def shown(kin):
    return [each.id for each in continuity.window(kin.world).messages]


def section(kin, name):
    return [(each["text"], each["status"]) for each in kin.call("continuity.manifest")[name]]


def advise(kin, *source_ids):
    segment_id = kin.call("continuity.manifest")["segment_id"]
    return kin.call("segment.advise", segment_id=segment_id, fault="mistake", **cited(*source_ids))


def test_a_window_below_the_mark_is_left_alone(rig):
    kin = rig(SMALL)
    said = talk(kin, 11)
    kin.skip(minutes=1)
    assert 0.55 < kin.call("segment.list")["used_tokens"] / 1500 < 0.65
    assert (compactions(kin), shown(kin)) == ([], said)


def test_rules_compact_by_quoting_and_keep_the_last_four_exchanges(rig):
    kin = rig(SMALL)
    plan, said = compacted(kin)
    [compaction] = compactions(kin)
    assert PLAN in compaction["summary"]
    assert compaction["evidence_ids"] == [plan, *said[:-8]]
    assert shown(kin) == said[-8:]
    assert kin.call("recall", query="大理")["hits"][0]["source_id"] == plan


def test_a_summary_is_written_once_and_reused(modelled, model):
    compacted(modelled)
    talk(modelled)
    modelled.skip(minutes=1)
    first, second = (str(each) for each in model.briefings["compact"])
    assert PLAN in first
    assert "大理" not in second
    assert section(modelled, "summaries") == [("聊了去大理的打算", None)] * 2


def test_replies_go_on_in_a_bounded_window_while_compaction_fails(modelled, model):
    model.defaults["compact"] = Response(status=503)
    modelled.call("task.open", id="trip", title="排行程")
    talk(modelled, 40)
    last = modelled.chat("还在吗")
    assert model.briefings["compact"]
    assert (compactions(modelled), len(modelled.messages("reply"))) == ([], 1)
    messages = continuity.window(modelled.world).messages
    assert model.briefings["reply"][-1]["open_matters"]["tasks"][0]["text"] == "排行程"
    assert 1400 < total_tokens(messages) <= 1500
    assert last in [each.id for each in messages]


def test_a_stretch_that_the_provider_filters_is_quoted(modelled, model):
    model.defaults["compact"] = completion("", finish_reason="content_filter")
    compacted(modelled)
    assert PLAN in compactions(modelled)[0]["summary"]


def test_an_import_neither_fills_the_window_nor_goes_to_the_model(modelled, model):
    old = {"role": "owner", "historical": True, "at": "2025-01-01T00:00:00Z"}
    live = say(modelled, "今天的话")
    messages = [{"id": f"old-{n}", "text": f"旧话{n}", **old} for n in range(200)]
    modelled.call("message.add_many", messages=messages)
    modelled.skip(minutes=1)
    assert (len(shown(modelled)), shown(modelled)[-1]) == (20, live)
    assert model.briefings["compact"] == []


def test_a_message_that_arrives_late_is_still_shown(rig):
    kin = rig(SMALL)
    compacted(kin)
    late = say(kin, "断网时发的", at="2026-03-02T09:00:00+08:00")
    assert shown(kin)[0] == late


def test_the_responders_use_is_recorded_once_it_has_answered(modelled, model):
    compacted(modelled)
    model.script("reply", Response(status=503))
    modelled.chat("接着说")
    assert compactions(modelled)[0]["taken_in"] == []
    modelled.skip(minutes=5)
    modelled.chat("然后呢")
    assert [each["to_host"] for each in compactions(modelled)[0]["taken_in"]] == [False]


def test_a_host_compacts_once_and_its_use_is_recorded_when_it_acknowledges(rig):
    kin = rig()

    def report(used):
        talk(kin, 6)
        answer = kin.call("continuity.report", used_tokens=used, window_tokens=1000)
        kin.settle()
        return answer["compact"], len(compactions(kin))

    assert [report(649), report(650), report(700)] == [(False, 0), (True, 1), (True, 1)]
    manifest_id = kin.call("continuity.manifest")["manifest_id"]
    assert compactions(kin)[0]["taken_in"] == []
    first = kin.call("continuity.acknowledge", manifest_id=manifest_id)
    kin.skip(minutes=1)
    assert kin.call("continuity.acknowledge", manifest_id=manifest_id) == first
    assert compactions(kin)[0]["taken_in"] == [first]
    assert report(700) == (True, 2)
    with pytest.raises(KinError, match="man_unknown"):
        kin.call("continuity.acknowledge", manifest_id="man_unknown")


def test_what_awaits_an_outcome_is_read_fresh(rig):
    kin = rig()
    due = concern(kin.hear("有件事"), due_at="2026-03-02T15:00:00+08:00", command_id="c")
    kin.call("concern.manage", request=due)
    say(kin, "要不要一起复习？", "kin")
    exam, asked = "An exam is coming", "要不要一起复习？"
    assert section(kin, "awaiting") == [(exam, "ahead"), (asked, "unanswered")]
    kin.tick(hours=4)
    say(kin, "再想想")
    assert section(kin, "awaiting") == [(exam, "due"), (asked, "owner_has_written_since")]
    say(kin, "好。", "kin")
    assert section(kin, "awaiting") == [(exam, "due")]


def test_a_sent_bubble_is_listed_with_its_receipt_until_it_is_consolidated(modelled):
    modelled.call("chat.send", id="hello", text="在吗")
    modelled.step("responder")
    assert section(modelled, "sent") == [("嗯，我在", "unsent")]
    modelled.settle()
    assert section(modelled, "sent") == [("嗯，我在", "accepted")]
    modelled.live(hours=1)
    assert section(modelled, "sent") == []


def test_forgetting_rewrites_the_summary_and_leaves_the_window_where_it_was(rig):
    kin = rig(SMALL)
    plan, said = compacted(kin)
    assert "大理" in section(kin, "summaries")[0][0]
    kin.call("source.forget", source_id=plan)
    assert section(kin, "summaries") == []
    kin.skip(minutes=1)
    [(summary, _)] = section(kin, "summaries")
    assert "第0句" in summary
    kept = Path(kin.call("archive.export")["path"]).read_text()
    assert ("第0句" in kept, "大理" in kept) == (True, False)
    assert shown(kin) == said[-8:]


def test_a_new_segment_needs_a_compaction_and_a_later_turn(rig):
    kin = rig(SMALL)
    with pytest.raises(KinError, match="compact first"):
        advise(kin, say(kin, "你记错了"))
    plan, said = compacted(kin)
    for too_early in (plan, said[-1], say(kin, "旧话", historical=True)):
        with pytest.raises(KinError, match="after the last compaction"):
            advise(kin, too_early)
    with pytest.raises(KinError, match="not a known source"):
        advise(kin, "src_invented")
    assert len(kin.call("segment.list")["segments"]) == 1


def test_a_new_segment_carries_tasks_and_exchanges_over_and_starts_once(rig):
    kin = rig(SMALL)
    task_id = kin.call("task.open", id="trip", title="排行程")["id"]
    plan, _ = compacted(kin)
    old = kin.call("continuity.manifest")["segment_id"]
    complaint = say(kin, "我说过她不能爬山")
    new = advise(kin, plan, complaint)
    assert kin.call("segment.advise", segment_id=old, fault="mistake", **cited(complaint)) == new
    manifest = kin.call("continuity.manifest")
    assert old != manifest["segment_id"] == new["segment_id"]
    assert (manifest["summaries"], manifest["tasks"][0]["id"]) == ([], task_id)
    assert manifest["exchanges"][-1]["id"] == shown(kin)[-1] == complaint
    with pytest.raises(KinError, match="compact first"):
        advise(kin, complaint)


def test_a_judges_advice_is_checked_like_a_hosts(modelled, model):
    def blame(briefing):
        return WAIT | {"new_segment": {"fault": "omission", **cited(briefing["new"][0]["id"])}}

    model.script("appraise", blame)
    modelled.hear("你忘了")
    modelled.skip(minutes=3)
    assert "compact first" in modelled.call("state")["last_appraisal"]["refused"][0]
    compacted(modelled)
    modelled.skip(minutes=3)
    model.script("appraise", blame)
    modelled.hear("你又忘了")
    modelled.skip(minutes=3)
    assert [s["fault"] for s in modelled.call("segment.list")["segments"]] == [None, "omission"]


@pytest.mark.parametrize("stale", [False, True])
def test_an_events_summary_is_reused_while_it_is_current(modelled, model, stale):
    learn(modelled, model, PLAN, citing_all(events=[{"id": "trip", "name": "大理"}]))
    if stale:
        model.defaults["summarise"] = Response(500)
        [story] = stories(modelled)
        learn(modelled, model, "改成五月", citing_all(events=[{"id": story["id"]}]))
    talk(modelled)
    modelled.skip(minutes=1)
    first, *rest = model.briefings["compact"][0]["messages"]
    assert (first.get("story"), first.get("text")) == (
        (None, PLAN) if stale else ("a summary", None)
    )
    assert "回答0" in [each["text"] for each in rest]
