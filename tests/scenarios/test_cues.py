"""Cues bring a fact to mind with no word in common, and are erased with it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from store import migrations
from tests.support.fakes.claims import fact, learn, refusing
from tests.support.harness import Rig

SAID, FACT, ASKED = "Prawns put me in hospital", "Reacts badly to prawns", "Plan a zarzuela feast"


def add(kin, text=FACT, said=None, **fields):
    cited = {"command_id": kin.new_id(), "evidence_ids": [said or kin.hear(SAID)]}
    return kin.call("fact.add", **cited, text=text, **fields)["fact_id"]


def comes_to_mind(kin):
    return FACT in kin.call("context", query=ASKED)["text"]


def labels(kin, fact_id):
    entry = kin.call("why", subject=fact_id)["entry"]
    return entry["cues"], entry["subject"], entry["importance"]


def labelling(**fields):
    label = {"cues": ["zarzuela"], "subject": "health", "importance": 3} | fields
    return lambda briefing: {"facts": [{"id": each["id"]} | label for each in briefing["facts"]]}


def test_a_cue_brings_its_fact_to_a_reply(rig, model):
    kin = rig(model.settings)
    claim = fact("虾一碰就起疹子", "对虾过敏", cues=["聚餐", "火锅"], lasting=False)
    learn(kin, model, "虾一碰就起疹子", claim, historical=True, at="2025-01-01T12:00:00+08:00")
    for number in range(25):
        kin.hear(f"第{number}天", historical=True)
    kin.chat("周末去哪家火锅店")
    assert [each["text"] for each in model.briefings["reply"][-1]["facts"]] == ["对虾过敏"]
    assert "过敏" not in kin.call("context", query="推荐一部电影")["text"]
    assert not model.briefings["cues"]


def test_a_fact_without_cues_gets_them_once_in_the_background(rig, model):
    kin = rig(model.settings)
    model.defaults["cues"] = labelling()
    fact_id = add(kin)
    assert not comes_to_mind(kin)
    kin.live(hours=2)
    assert labels(kin, fact_id) == (["zarzuela"], "health", 3)
    assert comes_to_mind(kin)
    assert len(model.briefings["cues"]) == 1


def test_the_model_leaves_what_the_owner_chose_even_after_a_correction(rig, model):
    kin = rig(model.settings)
    model.defaults["cues"] = labelling()
    first = add(kin, subject="tastes", importance=2)
    kin.skip(minutes=1)
    assert labels(kin, first) == (["zarzuela"], "tastes", 2)
    second = kin.call("fact.correct", id="fix", fact_id=first, text="Dislikes prawns")["fact_id"]
    kin.skip(minutes=1)
    assert labels(kin, second) == (["zarzuela"], "tastes", 2)


def test_labelling_keeps_to_its_share_of_the_day(rig, model):
    kin = rig(
        f"{model.settings}[appraisal]\ndaily_tokens = 1000\n[consolidation]\nhistory_share = 0.3"
    )
    model.defaults["cues"] = labelling()
    said = kin.hear(SAID)
    for number in range(80):
        last = add(kin, f"Owns postcard {number}", said)
    kin.live(hours=1)
    assert [len(each["facts"]) for each in model.briefings["cues"]] == [25, 25]
    kin.skip(days=1)
    assert labels(kin, last)[0] == ["zarzuela"]


def test_an_imported_fact_is_sent_only_with_consent(rig, model):
    kin = rig(model.settings)
    model.defaults["cues"] = labelling()
    fact_id = add(kin, said=kin.hear(SAID, historical=True))
    kin.live(hours=1)
    assert not model.briefings["cues"]
    kin.call("consolidation.begin")
    kin.skip(minutes=1)
    assert labels(kin, fact_id)[0] == ["zarzuela"]


@pytest.mark.parametrize(
    ("answer", "cues"),
    [
        ("Sorry, I cannot", []),
        ({"facts": "none"}, []),
        (labelling(id="fac_0"), []),
        (labelling(cues=7), []),
        (labelling(cues=["paella", "", None, "x" * 99], subject="food", importance=9), ["paella"]),
        (lambda b: {"facts": [7, {}, {"id": b["facts"][0]["id"], "cues": ["paella"]}]}, ["paella"]),
    ],
)
def test_a_bad_answer_does_no_harm_and_is_not_paid_for_all_day(rig, model, answer, cues):
    kin = rig(model.settings)
    model.defaults["cues"] = answer
    fact_id = add(kin)
    kin.live(hours=8)
    assert labels(kin, fact_id) == (cues, "other", 2)
    assert len(model.briefings["cues"]) <= 10
    model.defaults["cues"] = labelling()
    later = add(kin, "Has a cat")
    kin.live(hours=1)
    assert labels(kin, later)[0] == ["zarzuela"]


def test_a_filtered_fact_costs_the_others_nothing(rig, model):
    kin = rig(model.settings)
    model.defaults["cues"] = refusing("prawns", labelling())
    ids = [add(kin, text) for text in ("Has a cat", FACT, "Has a dog")]
    kin.live(hours=1)
    assert [labels(kin, each)[0] for each in ids] == [["zarzuela"], [], ["zarzuela"]]


def test_bad_labels_do_not_cost_a_new_fact(rig, model):
    kin = rig(model.settings)
    slips = {
        "cues": "聚餐，火锅",
        "importance": "high",
        "subject": None,
        "banned": None,
        "kind": None,
    }
    learn(kin, model, "我对虾过敏", fact("对虾过敏", **slips))
    [kept] = kin.call("facts.list")["facts"]
    assert labels(kin, kept["id"]) == (["聚餐", "火锅"], "other", 2)


@pytest.mark.parametrize("also_said", [False, True])
def test_forgetting_erases_cues_from_every_file(rig, model, also_said):
    kin = rig(model.settings)
    add(kin, "Has a cat", kin.hear("The cat is asleep"), cues=["vet"])
    model.script("cues", labelling())
    said = kin.hear(SAID)
    add(kin, said=said)
    if also_said:
        add(kin, said=kin.hear("As I told you, no seafood"))
    kin.skip(minutes=1)
    kin.call("archive.backup")
    assert comes_to_mind(kin)
    kin.call("source.forget", source_id=said)
    kin.live(hours=1)
    assert kin.call("recall", query="zarzuela")["hits"] == []
    files = [path for path in kin.home.path.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"zarzuel" in path.read_bytes()] == []


def test_an_export_and_a_backup_keep_the_labels(rig, home):
    kin = rig()
    wrong = add(kin, "Has two cats", kin.hear("Two cats here"))
    kin.call("fact.correct", id="fix", fact_id=wrong, text="Has three cats")
    kin.call("profile.add", id="ban", text="Never mention Tom again", kind="instruction")
    add(kin, cues=["zarzuela"], subject="health", importance=3)
    kin.settle()
    with closing(Rig(home.with_name("new"))) as new:
        staged = new.home.new_staged()
        shutil.copy(kin.call("archive.export")["path"], staged)
        assert new.call("archive.import", name=staged.name)["whole"]
        new.settle()
        assert new.store.knowledge.facts.all() == kin.store.knowledge.facts.all()
        assert comes_to_mind(new)
    with closing(sqlite3.connect(kin.call("archive.backup")["path"])) as copy:
        rows = copy.execute("SELECT cues, importance FROM fact WHERE subject = 'health'")
        assert rows.fetchall() == [('["zarzuela"]', 3)]


def as_schema_20(path: Path):
    """Puts the rows of a database into the tables of schema 20, with an empty word index."""
    old = path.with_name("old.db")
    with closing(sqlite3.connect(old, isolation_level=None)) as db:
        db.executescript(f"{''.join(migrations.scripts()[:20])}; PRAGMA user_version = 20")
        db.execute("ATTACH ? AS new", [str(path)])
        [[application]] = db.execute("PRAGMA new.application_id")
        db.execute(f"PRAGMA application_id = {application}")
        for table in ("source", "change", "evidence", "fact"):
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM new.{table}")
    old.replace(path)


def test_the_facts_of_an_older_database_get_cues_and_marks(rig, model, home):
    with closing(Rig(home)) as old:
        fact_id, cats = add(old), old.hear("Two cats here")
        old.call("fact.correct", id="fix", fact_id=add(old, "Two cats", cats), text="Three cats")
    as_schema_20(old.home.database)
    model.defaults["cues"] = lambda briefing: labelling()({"facts": briefing["facts"][:1]})
    kin = rig(model.settings)
    assert FACT in kin.call("context", query="badly")["text"]
    kin.skip(minutes=1)
    assert labels(kin, fact_id) == (["zarzuela"], "health", 3)
    assert comes_to_mind(kin)
    correction = kin.call("source.read", source_id=cats)["corrected_by"]
    assert kin.call("source.read", source_id=correction)["source"]["text"] == "Three cats"
