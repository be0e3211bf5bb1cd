import shutil
import zipfile
from pathlib import Path

import pytest

from actors.services.backup import archive
from actors.services.memory import manifest
from kind.client import KinError
from kind.protocol import works as p
from tests.support.fakes.model import call


@pytest.fixture
def register(tmp_path):
    def run(kin, text, **fields):
        (path := tmp_path / "报告.md").write_text(text)
        return kin.call("work.register", id=text, path=str(path), title="周报", **fields)

    return run


def test_a_hosts_work_and_its_delivery_are_recorded_once(rig, register):
    kin = rig()
    kin.call("task.open", id="t", title="写周报")
    work = register(kin, "one", task_id="t")
    assert register(kin, "one", task_id="t") == work
    for _ in range(2):
        after = kin.call("work.delivered", work_id=work["id"], channel="slack", platform_id="9")
    assert [each["platform_id"] for each in after["deliveries"]] == ["9"]
    assert [each["kind"] for each in kin.call("task.read", id="t")["steps"]] == ["delivery"]
    [item] = manifest.read([], kin.world).works
    assert (item.kind, item.status) == ("work_by_host", "delivery_accepted")
    assert p.WORK_DELIVERED.tool is None


def test_a_backup_holds_the_files_of_works_until_they_are_forgotten(rig, register):
    kin = rig()
    asked = kin.hear("帮我写一份体检总结", historical=True)
    kept, _ = register(kin, "stays"), register(kin, "private-results", evidence_ids=[asked])
    backup = Path(kin.call("archive.backup")["path"])
    shutil.copyfile(backup, elsewhere := kin.home.path.with_name("elsewhere.db"))
    assert b"private-results" in backup.read_bytes()
    kin.call("source.forget", source_id=asked)
    kin.settle()
    assert b"private-results" not in backup.read_bytes()

    kin.close()
    shutil.rmtree(kin.home.works)
    archive.stage_restore(elsewhere, kin.home)
    archive.finish_restore(kin.home, kin.clock.now())
    files = rig(None).home.works.glob("*/*")
    assert [(path.parent.name, path.read_text()) for path in files] == [(kept["id"], "stays")]


def test_versions_follow_each_other_in_the_graph(rig, register):
    kin = rig()
    first, second = register(kin, "one"), register(kin, "two")
    assert [each["version"] for each in second["versions"]] == [1, 2]
    [edge] = kin.store.knowledge.edges.leaving(first["node_id"])
    assert (edge.relation, edge.to_id) == ("led_to", second["node_id"])


def test_a_zip_with_a_work_in_it_is_related_and_a_stranger_is_not(rig, register, tmp_path):
    kin = rig()
    work = register(kin, "one")
    for text, related in (("one", [work["id"]]), ("other", [])):
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            archive.writestr("x", text)
        traced = kin.call("work.trace", path=str(tmp_path / "all.zip"))
        assert (traced["works"], [each["id"] for each in traced["related"]]) == ([], related)


def test_a_path_that_is_no_file_is_refused_with_its_cause(rig, tmp_path):
    kin = rig()
    for path, cause in (("a.zip", "whole path"), (tmp_path, "directory"), (tmp_path / "x", "such")):
        with pytest.raises(KinError, match=cause):
            kin.call("work.register", id="w", path=str(path), title="周报")


def test_the_owner_can_ask_for_a_work_in_chat(rig, model, register):
    kin = rig(model.settings)
    work = register(kin, "one")

    def sending(told):
        return call("send_work", id=told["tool_results"][0]["data"][0]["id"])

    model.script("reply", call("list_works", words="周报"), sending, sending, {"bubbles": ["好"]})
    kin.chat("把周报再发我一下")
    texts = [each["text"] for each in kin.call("chat.inbox")["bubbles"]]
    assert texts == [f"📎 {work['path']}", "好"]


def test_a_works_text_is_cut_between_characters_and_other_bytes_are_not_shown(rig, tmp_path):
    kin = rig()
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        archive.writestr("long.md", "猫" * p.TEXT_BYTES)
        archive.writestr("cat.png", b"\x89PNG")
        for number in range(p.TEXT_FILES):
            archive.writestr(f"{number}.txt", "short")
    work = kin.call("work.register", id="all", path=str(path), title="全部")
    read = kin.call("work.text", work_id=work["id"])
    assert read["files"][:3] == [
        {"name": "long.md", "text": "猫" * (p.TEXT_BYTES // 3), "cut": True},
        {"name": "cat.png", "text": None, "cut": False},
        {"name": "0.txt", "text": "short", "cut": False},
    ]
    assert (len(read["files"]), read["more"]) == (p.TEXT_FILES, True)
