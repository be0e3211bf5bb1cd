"""Role-play is remembered as fiction, and changes nothing else."""

import json
from contextlib import closing
from pathlib import Path

import openai
import pytest

from actors.services.mind.situation import build_situation
from kind.errors import KinError
from kind.judge import briefing
from kind.mind.sources import source_id
from tests.support.harness import Rig

ORPHAN = "我是孤儿，在青石镇的破庙里长大"


def play(app, *lines):
    history = []
    for line in lines:
        history += [line, app.say(*history, line, model="kin-story")]
    app.kin.settle()
    return history


def hits(kin, query="青石镇"):
    return kin.call("recall", query=query)["hits"]


def entries(kin):
    return {name: ledger.all() for name, ledger in kin.store.ledgers.items()}


def test_what_is_said_in_character_changes_nothing(serve):
    kin = (app := serve("")).kin  # with no model, the rules would read all of it
    before = entries(kin)
    lines = (
        ORPHAN,
        "别再找我了",
        "以后叫我殿下",
        "明天九点提醒我练剑",
        "明天面试，好紧张",
        "我对花生过敏",
    )
    for line in lines:
        with pytest.raises(openai.APIError, match="还没有可以用来回复的模型"):
            app.say(line, model="kin-story")
    kin.live(hours=1)
    assert kin.call("status")["sources"] == len(lines)
    assert entries(kin) == before
    assert kin.store.sources.last_heard() is None
    assert kin.call("context", query="")["recent"] == []


def test_a_story_is_recalled_as_fiction_and_is_no_evidence(app, upstream):
    kin = app.kin
    history = play(app, ORPHAN)
    assert "tell a story" in upstream.requests[0]["messages"][0]["content"]
    app.say(*history[:-1], model="kin-story")  # regenerated
    kin.settle()
    hit = hits(kin)[0]
    assert (hit["role"], hit["thread"]) == ("owner_in_story", "kin-story")
    after = kin.call("source.read", source_id=hit["source_id"])["after"]
    assert [(each["role"], each["text"]) for each in after] == [("kin_in_story", "回复2")]
    assert "fiction, not real life" in kin.call("context", query="青石镇")["text"]
    with pytest.raises(KinError, match="fiction"):
        kin.call("task.open", id="t", title="找父母", evidence_ids=[hit["source_id"]])

    kin.call("message.add", id="real", role="owner", text="青石镇的破庙怎么样了")
    situation = build_situation(kin.world, [kin.store.sources.get(source_id("real"))])
    spoken = json.loads(briefing.render(situation, "answer", speaking=True))["memories"][0]
    assert spoken["text"] == ORPHAN
    assert "fiction" in spoken
    assert "孤儿" not in briefing.render(situation, "new")


def test_signs_of_danger_get_the_safety_words_and_change_nothing(app):
    before = entries(app.kin)
    assert "你现在安全吗" in play(app, "我不想活了")[-1]
    assert entries(app.kin) == before


def test_a_turn_of_fiction_is_no_edit_of_a_real_one(app):
    app.say("在吗", "在", "我在青石镇的学校里长大")
    app.say("在吗", "在", "我在青石镇的破庙里长大", model="kin-story")
    assert app.remembered() == ["owner: 我在青石镇的学校里长大", "kin: 回复1"]


def test_export_and_forgetting_reach_a_story(app, upstream, home):
    kin = app.kin
    upstream.script.append(f"你说「{ORPHAN}」，我记下了")
    play(app, ORPHAN)
    with closing(Rig(home.with_name("other"))) as other:
        other.hear("a life of its own")
        staged = Path(kin.call("archive.export")["path"]).rename(other.home.new_staged())
        other.call("archive.import", name=staged.name)
        other.settle()
        found = {(each["role"], each["thread"]) for each in hits(other)}
        assert found == {("owner_in_story", "kin-story"), ("kin_in_story", "kin-story")}

    [said] = (each for each in hits(kin) if each["text"] == ORPHAN)
    kin.call("source.forget", source_id=said["source_id"])
    kin.settle()
    assert "青石镇" not in Path(kin.call("archive.export")["path"]).read_text()
    assert kin.call("status")["sources"] == 0


def test_the_story_model_may_be_typed_in_any_case(app, upstream):
    upstream.script += ["Ahoy"]
    app.say("I am a pirate king", model=" Kin-Story")
    assert [each.is_fiction for each in app.kin.store.sources.page(0, 9)] == [True, True]
