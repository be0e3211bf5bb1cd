"""Where forgetting, facts, the context and archives meet."""

import shutil
from contextlib import closing

import pytest

from config import files
from tests.scenarios.test_forgetting import command, holders
from tests.support.fakes.claims import cite, fact, facts, learn
from tests.support.harness import Rig


@pytest.fixture
def other(home):
    with closing(Rig(home.with_name("other"))) as kin:
        yield kin


def move(kin, other):
    staged = other.home.new_staged()
    shutil.move(kin.call("archive.export")["path"], staged)
    result = other.call("archive.import", name=staged.name)
    other.settle()
    return result


def block(kin, query):
    return kin.call("context", query=query)["text"]


def everything_about_it(briefing):
    cited = {"evidence_ids": cite(briefing, "鼋头渚")}
    return {
        "facts": [cited | {"quote": "鼋头渚", "text": "在太湖景区工作"}],
        "people": [cited | {"id": "p", "name": "老邬", "note": "太湖的同事"}],
        "events": [cited | {"id": "e", "name": "太湖入职"}],
        "edges": [cited | {"from_id": "p", "relation": "took_part", "to_id": "e", "label": "太湖"}],
    }


def test_forgetting_a_fact_takes_its_message_and_all_that_a_model_made_of_it(daemon, model, home):
    model.defaults["summarise"] = {"summary": "开始在太湖上班"}
    kin = daemon(model.settings)
    learn(kin, model, "我养了一只猫", fact("养了一只猫"))
    learn(kin, model, "我和老邬在鼋头渚上班", everything_about_it)
    kin.call("archive.backup")
    [fact_id] = [each["id"] for each in kin.call("facts.list")["facts"] if "太湖" in each["text"]]

    command(home, "forget", fact_id, "--yes")

    assert holders(home, ("鼋", "邬", "太湖")) == []
    assert facts(kin) == ["养了一只猫"]


def test_a_fact_with_other_evidence_is_learned_again_without_the_forgotten_words(rig, model, home):
    kin = rig(model.settings)
    first = learn(kin, model, "我在无锡鼋头渚上班", fact("上班", "在无锡鼋头渚上班"))
    learn(kin, model, "还在无锡上班", fact("上班", relation="same", of="无锡"))
    model.script("consolidate", fact("在无锡上班"))
    kin.call("source.forget", source_id=first)
    kin.settle()
    assert (facts(kin), holders(home)) == (["在无锡上班"], [])


def test_a_corrected_fact_is_left_out_and_then_comes_with_its_correction(rig, model):
    kin = rig(model.settings)
    learn(kin, model, "My sister Maya keeps bees", fact("sister Maya", "Has a sister, Maya"))
    [wrong] = kin.call("facts.list")["facts"]
    model.script("consolidate", fact("Mia", "Has a sister, Mia", "corrects", of="Maya"))
    kin.call("source.correct", id="fix", subject=wrong["id"], text="She is called Mia")
    assert facts(kin) == []
    kin.skip(minutes=11)
    assert facts(kin) == ["Has a sister, Mia"]
    lines = [line for line in block(kin, "bees").splitlines() if "sister" in line]
    assert [(line.partition(" (")[0], line.partition("): ")[2]) for line in lines] == [
        ("fact", '"Has a sister, Mia"'),
        ("mistake that the owner corrected", '"Has a sister, Maya"'),
        ("owner said", '"My sister Maya keeps bees"'),
    ]


def test_someone_from_an_imported_chat_is_never_shown_as_kin(rig, model):
    kin, shown = rig(model.settings), []
    kin.hear("我辞职了", role="kin", speaker="老王", historical=True)
    learn(kin, model, "真的吗", lambda b: shown.extend(b["new"]) or {"facts": []}, historical=True)
    assert [(each["from"], each.get("name")) for each in shown] == [
        ("named", "老王"),
        ("owner", None),
    ]
    assert '"老王" said' in block(kin, "辞职")
    assert "kin said" not in block(kin, "辞职")


def test_a_summary_by_rules_names_who_spoke(rig):
    kin = rig()
    kin.hear("我辞职了", role="kin", speaker="老王", historical=True)
    kin.skip(minutes=1)
    assert [each.text for each in kin.store.knowledge.summaries.all()] == ["老王：「我辞职了」"]


@pytest.mark.parametrize("edited", [False, True])
def test_a_whole_import_loses_neither_homes_persona_nor_notes(rig, other, edited):
    kin = rig()
    kin.hear("你好")
    kin.home.persona.write_text('name = "Mira"')
    kin.call("memory.append", text="- 喜欢猫\n- 住在无锡")
    other.home.persona.write_text('name = "Bo"' if edited else files.template("persona.zh.toml"))
    other.call("memory.append", text="- 不吃香菜\n- 喜欢猫")

    assert move(kin, other)["whole"]

    personas = {path.name: path.read_text() for path in other.home.path.glob("persona*")}
    beside = {"persona.toml": 'name = "Bo"', "persona.exported.toml": 'name = "Mira"'}
    assert personas == (beside if edited else {"persona.toml": 'name = "Mira"'})
    assert other.home.memory.read_text().split()[1::2] == ["不吃香菜", "喜欢猫", "住在无锡"]


def test_an_import_brings_the_correction_of_a_message_that_is_here_already(rig, other):
    kin = rig()
    source_id = kin.hear("明天下午三点面试，好紧张", id="same")
    other.hear("明天下午三点面试，好紧张", id="same")
    kin.call("source.correct", id="fix", subject=source_id, text="面试是后天")
    move(kin, other)
    assert [hit["text"] for hit in other.call("recall", query="面试")["hits"]] == ["面试是后天"]
    assert "明天" not in block(other, "面试")


def test_what_a_model_has_read_is_not_paid_for_again_after_a_move(rig, model, home):
    kin = rig(model.settings)
    learn(kin, model, "我养了一只猫", fact("养了一只猫"))
    kin.hear("从前的一句话", historical=True)
    with closing(Rig(home.with_name("new"), model.settings)) as new:
        move(kin, new)
        assert new.call("consolidation.estimate")["messages"] == 1
        assert facts(new) == ["养了一只猫"]
