"""From a plan or a task to a file in the owner's hands, and from that file back again."""

import json
import sys
import zipfile
from base64 import b64decode
from datetime import timedelta
from io import BytesIO

import pytest

from kind.cli import main
from tests.scenarios.test_forgetting import holders
from tests.support.fakes.model import call
from tests.support.fakes.server import Response

ZIP = """
with zipfile.ZipFile("recipes.zip", "w") as archive:
    archive.writestr("酸面包.md", "面粉 500 克")
    archive.writestr("贝果.md", "先煮后烤")
"""
MINUTES = timedelta(minutes=5)


def maker(script):
    program = f"import os, zipfile\n{script}\nprint('{{\"findings\": []}}')"
    command = json.dumps([sys.executable, "-c", program], ensure_ascii=False)
    return f'[explore]\nexecutors = ["command"]\ncommand = {command}\n'


def plan(kin):
    said = kin.hear("想要一份自己的面包食谱")
    step = {"kind": "create", "content": "整理面包食谱", "completion": "有两份食谱"}
    made = kin.call("plan.create", title="食谱", reason="想帮忙", evidence_ids=[said], steps=[step])
    kin.feel(curiosity=95, initiative=95)
    kin.live(MINUTES, minutes=15)
    return made["id"], said


def assign(kin, model):
    model.defaults["review"] = {"verdict": "keep", "version": 1, "reason": "not yet"}
    model.script(
        "reply", call("take_task", title="整理面包食谱", kind="writing"), {"bubbles": ["好"]}
    )
    kin.chat("帮我整理面包食谱")
    kin.live(timedelta(minutes=1), minutes=3)
    [task] = kin.call("task.list")["tasks"]
    return kin.call("task.read", id=task["id"])


def files(webhook):
    return [each for each in webhook.delivered if "file" in each]


def works(kin):
    return kin.call("work.list")["works"]


def test_a_planned_zip_is_delivered_and_leads_back_when_renamed_and_repacked(
    daemon, webhook, tmp_path
):
    kin = daemon(maker(ZIP) + webhook.as_channel)
    plan_id, _ = plan(kin)
    [bubble] = files(webhook)
    assert webhook.texts == ["我做了个东西，想给你看看", "📎 recipes.zip"]
    assert kin.call("plan.read", id=plan_id)["state"] == "completed"

    repacked = tmp_path / "新建压缩文件 (2).bin"
    with (
        zipfile.ZipFile(BytesIO(b64decode(bubble["file"]["base64"]))) as received,
        zipfile.ZipFile(repacked, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for number, name in enumerate(reversed(received.namelist())):
            archive.writestr(f"folder/{number}.md", received.read(name))
        archive.writestr("__MACOSX/folder/._0.md", "litter")
    kin.restart()

    [work] = kin.call("work.trace", path=str(repacked))["works"]
    [run] = kin.call("exploration.list")["explorations"]
    assert (work["plan_id"], work["exploration_id"]) == (plan_id, run["id"])
    [delivery] = work["deliveries"]
    assert (delivery["state"], delivery["platform_id"]) == ("accepted", f"platform-{bubble['id']}")
    kin.feel(initiative=95)
    kin.live(hours=2)
    assert len(files(webhook)) == 1


def test_an_unasked_work_waits_for_the_end_of_quiet_hours(rig, webhook):
    kin = rig(maker(ZIP) + webhook.as_channel, at="2026-03-02T08:00:00+08:00")
    plan(kin)
    assert [each["delivery"] for each in works(kin)] == ["not_sent"]
    assert webhook.delivered == []
    kin.live(hours=1)
    kin.feel(initiative=95)
    kin.live(MINUTES, minutes=10)
    assert [each["delivery"] for each in works(kin)] == ["accepted"]


def test_a_creation_that_links_out_of_its_folder_makes_no_work(rig, webhook, tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    kin = rig(maker(f"os.symlink({str(secret)!r}, 'notes.txt')") + webhook.as_channel)
    plan(kin)
    desire = kin.desire(kin.call("exploration.list")["explorations"][0]["desire_id"])
    assert (desire["state"], "链接" in desire["reason"]) == ("abandoned", True)
    assert (works(kin), files(webhook)) == ([], [])


def test_the_result_of_a_task_is_an_answer_though_the_task_holds_the_lock(rig, model):
    model.script("inspect", {"complete": True, "reason": "两份都在"})
    kin = rig(model.settings + maker(ZIP))
    task = assign(kin, model)
    [work] = works(kin)
    assert (work["task_id"], work["delivery"], task["locked"]) == (task["id"], "accepted", False)
    assert kin.call("chat.inbox")["bubbles"][-1]["text"] == f"📎 {work['path']}"
    assert (task["steps"][-1]["kind"], task["steps"][-1]["status"]) == ("delivery", "succeeded")
    assert model.briefings["inspect"][0]["files"][0] == {
        "name": "酸面包.md",
        "begins": "面粉 500 克",
    }


def test_the_judge_sees_a_long_file_cut_between_characters(rig, model):
    model.script("inspect", {"complete": True, "reason": "写全了"})
    kin = rig(model.settings + maker("open('a.md', 'wb').write(('#' + '面' * 600).encode())"))
    assign(kin, model)
    assert model.briefings["inspect"][0]["files"][0]["begins"] == "#" + "面" * 499


def test_what_the_judge_finds_unfinished_is_kept_and_not_sent(rig, model):
    model.script("inspect", {"complete": False, "reason": "只有提纲"})
    kin = rig(model.settings + maker(ZIP))
    assert assign(kin, model)["state"] == "failed"
    assert [(each["complete"], each["delivery"]) for each in works(kin)] == [(False, "not_sent")]
    assert "只有提纲" in kin.call("chat.inbox")["bubbles"][-1]["text"]


@pytest.mark.parametrize("delivered", [True, False])
def test_forgetting_what_a_work_was_made_for_removes_its_file(rig, webhook, delivered):
    hour = "12" if delivered else "03"
    kin = rig(maker(ZIP) + webhook.as_channel, at=f"2026-03-02T{hour}:00:00+08:00")
    _, said = plan(kin)
    assert len(list(kin.home.works.rglob("*.zip"))) == 1
    kin.call("source.forget", source_id=said)
    kin.live(MINUTES, minutes=10)
    assert (works(kin), list(kin.home.works.iterdir())) == ([], [])
    assert holders(kin.home.path, ["recipes"]) == ["kin.toml"]  # which names the command
    assert len(files(webhook)) == delivered


def test_a_second_work_for_the_same_remark_is_a_new_version_and_no_repeat(rig, webhook):
    kin = rig(maker("open('recipes.md', 'w').write(os.getcwd())") + webhook.as_channel)
    for _ in range(2):
        plan(kin)
        kin.live(hours=2)
    assert [(w["version"], w["delivery"]) for w in works(kin)] == [(1, "accepted"), (2, "accepted")]


def test_a_creations_notes_are_not_counted_as_untold(daemon, capsys):
    notes = """print('{"findings": [{"text": "two recipes"}]}'); raise SystemExit"""
    kin = daemon('language = "en"\n' + maker(ZIP + notes))
    plan(kin)
    assert kin.call("exploration.list")["explorations"][0]["findings"]
    main(["explorations", "--home", str(kin.home.path)])
    shown = capsys.readouterr().out
    assert ("finished" in shown, "told" in shown) == (True, False)


def test_a_work_that_is_asked_for_while_its_offer_waits_arrives_once(rig, webhook):
    webhook.posts.append(Response(429, headers={"Retry-After": "3600"}))
    kin = rig(maker(ZIP) + webhook.as_channel)
    plan(kin)
    [work] = works(kin)
    assert (work["delivery"], webhook.delivered) == ("sending", [])
    kin.hear("把食谱发我")  # which calls off whatever was unasked
    kin.call("work.send", id="send", work_id=work["id"])
    kin.settle()
    assert len(files(webhook)) == 1
    kin.feel(initiative=95)
    kin.live(hours=3)
    assert len(files(webhook)) == 1


def test_sending_one_making_of_a_file_withdraws_the_offer_of_another(rig, webhook):
    kin = rig(maker(ZIP) + webhook.as_channel, at="2026-03-02T08:00:00+08:00")
    plan(kin)
    plan(kin)
    _, second = works(kin)
    kin.call("work.send", id="send", work_id=second["id"])
    kin.live(hours=1)
    kin.feel(initiative=95)
    kin.live(hours=3)
    assert len(files(webhook)) == 1
