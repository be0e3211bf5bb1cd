import threading
from datetime import timedelta

import pytest

from kind.client import KinError
from kind.mind.history import Cause
from kind.mind.knowledge.facts import Fact


def learn(kin, source_id, text, **fields):
    source, facts = kin.store.sources.get(source_id), kin.store.knowledge.facts
    fact = Fact(id=facts.new_id(), text=text, said_at=source.at, line="work", **fields)
    with kin.store.write():
        facts.save(fact, Cause("create", "", kin.now(), [source]))


def changed_jobs(kin):
    at = (kin.now() - timedelta(days=400)).isoformat()
    old = kin.hear("我在青石公司", historical=True, at=at)
    new = kin.hear("跳槽到蓝湖了", historical=True, at=at)
    learn(kin, old, "在青石公司工作", state="superseded", until="2025-01")
    learn(kin, new, "在蓝湖工作")
    return old, new


def test_exchanges_of_many_messages_are_given_whole_with_their_times(rig):
    kin = rig()
    turns = [
        (role, f"{role} {n} {m}") for n in range(6) for role in ("owner", "kin") for m in range(30)
    ]
    messages = [
        {"id": text, "role": role, "text": text, "historical": True} for role, text in turns
    ]
    kin.call("message.add_many", messages=messages)
    recent = kin.call("context", query="")["recent"]
    assert [(each["role"], each["text"]) for each in recent] == turns[120:]
    assert {each["at"] for each in recent} == {"2026-03-02T04:00:00Z"}


def test_of_a_long_monologue_only_the_end_is_recent(rig):
    kin, notes = rig(), [f"note {n}" for n in range(300)]
    messages = [{"id": text, "role": "owner", "text": text, "historical": True} for text in notes]
    kin.call("message.add_many", messages=messages)
    assert [each["text"] for each in kin.call("context", query="")["recent"]] == notes[-32:]


def test_a_past_fact_is_marked_and_comes_with_what_holds_now(rig):
    kin = rig()
    old, new = changed_jobs(kin)
    context = kin.call("context", query="青石")
    lines = context["text"].splitlines()
    past = lines.index('past fact, no longer so (said 2025-01-26, until 2025-01): "在青石公司工作"')
    assert lines[past + 1] == 'fact (said 2025-01-26): "在蓝湖工作"'
    assert {old, new} <= set(context["source_ids"])


def test_a_fact_under_review_is_left_out(rig):
    kin = rig()
    learn(kin, kin.hear("我在青石公司", historical=True), "在青石公司工作", needs_review=True)
    assert "fact" not in kin.call("context", query="青石")["text"]


def test_a_judge_is_shown_the_facts_and_the_memory_file(rig, model):
    kin = rig(model.settings)
    changed_jobs(kin)
    for n in range(20):
        kin.hear(f"filler {n}", historical=True)
    kin.home.memory.write_text("不吃香菜", encoding="utf-8")
    kin.chat("青石怎么样")
    briefing = model.briefings["reply"][0]
    assert [(each["text"], each["state"]) for each in briefing["facts"]] == [
        ("在青石公司工作", "superseded")
    ]
    assert "在蓝湖工作" in str(briefing["profile"])
    assert briefing["memory_files"] == "# Memory\n\n## Home memory.md\n\n不吃香菜"


def test_context_is_given_while_a_writer_holds_the_write_lock(rig, model):
    kin = rig(model.settings)
    long = kin.hear("签证的事。" * 200)
    for role in ("kin", "owner") * 6:
        kin.hear(kin.new_id(), role=role)
    answers = []
    reader = threading.Thread(target=lambda: answers.append(kin.call("context", query="签证")))
    with kin.store.write():
        reader.start()
        reader.join(30)
        assert answers[0]["omitted"] == [long]


def test_memory_files_stand_outside_the_budget(rig, tmp_path):
    kin = rig('[memory]\nfolder = ".notes"')
    bare = kin.call("context", query="", workspace=str(tmp_path))
    (tmp_path / ".notes").mkdir()
    (tmp_path / ".notes/memory.md").write_text("tabs " * 5000)
    context = kin.call("context", query="", workspace=str(tmp_path))
    assert bare["memory_files"] == ""
    assert context["memory_files"].count("tabs") == 5000
    assert context["tokens"] == bare["tokens"]


def test_a_relative_workspace_is_refused(rig):
    with pytest.raises(KinError, match="workspace: give the folder's whole path"):
        rig().call("context", query="", workspace="garden")


def test_two_people_who_say_the_same_are_both_shown(rig):
    kin = rig()
    for speaker in ("小林", "老王"):
        kin.hear("生日快乐", role="kin", speaker=speaker, historical=True)
    assert [each["text"] for each in kin.call("context", query="生日")["recent"]] == [
        "生日快乐"
    ] * 2
