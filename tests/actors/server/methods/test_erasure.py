import errno
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from actors.services.backup import archive
from kind.client import KinError
from kind.errors import Busy
from kind.home import Home
from kind.protocol import METHODS
from store.db import integrity
from store.forget import tombstones
from store.forget.plan import ForgetPlan
from tests.scenarios.steps import draft_only, sent_times, states, texts, urge
from tests.scenarios.test_forgetting import SECRET, holders
from tests.support.harness import Rig

INTERVIEW = "明天下午三点面试，好紧张"


def forget(kin, source_id, **params):
    return kin.call("source.forget", source_id=source_id, **params)


def correct(kin, subject, text):
    result = kin.call("source.correct", id=f"fix {text}", subject=subject, text=text)
    kin.settle()
    return result


def said(kin):
    return [source.text for source in kin.store.sources.conversation(kin.now(), 100)]


def test_a_dry_run_lists_what_would_go_and_takes_nothing(rig):
    kin = rig()
    source_id = kin.hear(INTERVIEW)
    before = kin.call("state")
    preview = forget(kin, source_id, dry_run=True)
    assert [each["text"] for each in preview["sources"]] == [INTERVIEW]
    assert {"concern", "dimension"} <= {each["ledger"] for each in preview["deleted"]}
    assert kin.call("state") == before
    assert forget(kin, source_id)["deleted"] == preview["deleted"]
    after = kin.call("state")
    assert (after["concerns"], after["dimensions"]["worry"]["value"]) == ([], 10)
    assert after["revision"] > before["revision"]


def test_forgetting_again_succeeds_and_an_unknown_id_does_not(rig):
    kin = rig()
    source_id = kin.hear(SECRET)
    forget(kin, source_id)
    assert forget(kin, source_id)["sources"] == []
    with pytest.raises(KinError, match="no source has the id"):
        forget(kin, "src_0")


@pytest.mark.parametrize("short", ["好", "ok", "晚安", "good night"])
def test_a_short_message_takes_no_unrelated_text_with_it(rig, short):
    kin = rig()
    source_id = kin.hear(short)
    kin.hear(INTERVIEW)
    kin.hear(f"{short}，面试加油", role="kin")
    forget(kin, source_id)
    assert said(kin) == [INTERVIEW, f"{short}，面试加油"]
    assert [each["needs_review"] for each in kin.call("state")["concerns"]] == [False]


def test_another_message_of_the_owners_with_the_same_words_is_named_and_kept(rig):
    kin = rig()
    first, second = kin.hear(SECRET), kin.hear(SECRET)
    assert {"kind": "source", "name": second} in forget(kin, first)["beyond_reach"]
    assert said(kin) == [SECRET]


def test_jobs_that_wait_for_it_end_quietly(rig, home):
    kin = rig()
    source_id = kin.call("message.add", id="1", role="owner", text=SECRET)["source_id"]
    kin.step("evaluator")  # the proposal now waits in a job
    forget(kin, source_id)
    kin.settle()
    assert holders(home) == []
    assert [job for job in kin.call("jobs.list")["jobs"] if job["error"]] == []


def test_an_unsent_quotation_does_not_go(rig):
    kin = rig()
    source_id = kin.hear(INTERVIEW)
    kin.tick(hours=29)
    draft_only(kin)
    forget(kin, source_id)
    kin.live(days=1)
    [message] = kin.messages()
    assert (message["state"], set(states(message))) == ("cancelled", {"cancelled"})


def test_a_concern_that_rested_partly_on_it_is_stated_afresh(rig, home):
    kin = rig()
    source_id = kin.hear(SECRET)
    kin.hear("明天下午三点的面试要带简历")
    forget(kin, source_id)
    kin.settle()
    assert holders(home) == []
    kin.live(days=2)
    assert len(kin.messages()) == 1
    assert "简历" in texts(kin)[0]


def test_forgetting_the_last_message_does_not_make_earlier_ones_unanswered(rig):
    kin = rig("[contact]\nwhile_unanswered = false")
    kin.hear("早")
    urge(kin)
    kin.settle()
    forget(kin, kin.hear("看到了"))
    kin.skip(hours=3)
    urge(kin, "吉他")
    kin.settle()
    assert [each["state"] for each in kin.messages()] == ["accepted", "accepted"]


def test_a_crash_between_the_file_and_the_database_ends_in_forgetting(rig, home):
    kin = rig()
    source_id = kin.hear(SECRET)
    kin.hear(f"你说：{SECRET}", role="kin")
    tombstones.append(kin.home.tombstones, {source_id})
    kin.close()
    assert said(rig()) == []
    assert holders(home) == []


def test_a_paragraph_leaves_memory_md_and_the_rest_keeps_its_bytes(rig):
    kin = rig()
    kin.call("memory.append", text=SECRET)
    kin.home.memory.write_bytes(f"\ufeff喜欢猫\r\n\r\n{SECRET}\r\n\r\n住在无锡\r\n".encode())
    [source] = kin.call("source.find", words=["鼋头渚"])["sources"]
    assert forget(kin, source["source_id"])["memory_file"]
    assert kin.home.memory.read_bytes() == "\ufeff喜欢猫\r\n\r\n住在无锡\r\n".encode()


def test_forgetting_a_correction_takes_the_version_that_it_replaced(rig, home):
    kin = rig()
    forget(kin, correct(kin, kin.hear(SECRET), "后天才去")["source_id"])
    kin.settle()
    assert holders(home) == []


@pytest.mark.parametrize("subject", ["message", "concern"])
@pytest.mark.parametrize(("text", "day"), [("面试是后天", 4), ("面试是明天下午五点", 3)])
def test_a_correction_leads_to_one_follow_up_on_the_right_day(rig, subject, text, day):
    kin = rig()
    source_id = kin.hear(INTERVIEW)
    [concern] = kin.call("state")["concerns"]
    result = correct(kin, source_id if subject == "message" else concern["id"], text)
    assert {"ledger": "concern", "id": concern["id"]} in result["under_review"]
    kin.live(days=4)
    assert [at.day for at in sent_times(kin)] == [day]
    assert text in texts(kin)[0]


def test_a_follow_up_in_the_outbox_stops_when_its_grounds_are_corrected(rig):
    kin = rig()
    source_id = kin.hear(INTERVIEW)
    kin.tick(hours=29)
    draft_only(kin)
    correct(kin, source_id, "面试是后天")
    kin.live(days=3)
    assert [each["state"] for each in kin.messages()] == ["cancelled", "accepted"]


def test_a_correction_can_be_repeated_but_its_id_not_reused(rig):
    kin = rig()
    source_id = kin.hear(INTERVIEW)
    correct(kin, source_id, "面试是后天")
    assert correct(kin, source_id, "面试是后天")["duplicate"]
    with pytest.raises(KinError, match="other content"):
        kin.call("source.correct", id="fix 面试是后天", subject=source_id, text="别的")
    assert said(kin) == ["面试是后天"]


def test_an_understanding_becomes_what_the_owner_says_it_is(rig):
    kin = rig()
    kin.hear(INTERVIEW)
    [understanding] = kin.call("state")["understandings"]
    correct(kin, understanding["id"], "其实是兴奋")
    assert kin.call("why", subject=understanding["id"])["summary"] == "其实是兴奋"


def test_a_flagged_desire_waits_until_a_sound_change_clears_it(rig):
    kin = rig()
    desire_id = urge(kin)
    kin.call("entry.flag", entry_id=desire_id, reason="seems wrong")
    kin.settle()
    assert kin.messages() == []
    kin.move_desire(desire_id, "update", content="问问面包")
    kin.skip(minutes=1)
    assert len(kin.messages()) == 1


def test_a_model_may_look_and_flag_but_not_erase_or_correct():
    names = ("source.preview_forget", "entry.flag", "source.forget", "source.correct")
    assert [bool(METHODS[name].tool) for name in names] == [True, True, False, False]
    assert "dry_run" not in METHODS["source.preview_forget"].request.model_fields


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- alpha beta\n  gamma delta\n- other\n", "- other\n"),
        ("\ufeff1. alpha\n   beta\n2. other", "\ufeff2. other"),
        ("- other\n- alpha\n  beta\n\nlast\n", "- other\n\nlast\n"),
    ],
)
def test_a_list_item_leaves_memory_md_with_all_its_lines(rig, before, after, end):
    kin = rig()
    kin.call("memory.append", text=before.removeprefix("\ufeff"))
    kin.home.memory.write_bytes(before.replace("\n", end).encode())
    [source] = kin.call("source.find", words=["alpha"])["sources"]
    forget(kin, source["source_id"])
    assert kin.home.memory.read_bytes() == after.replace("\n", end).encode()


def test_a_quotation_in_memory_md_goes_though_wrapped_and_other_notes_stay(rig):
    kin = rig()
    source_id = kin.hear("my biopsy at Harrow clinic came back positive")
    notes = "likes cats\nSaid: biopsy at Harrow\nclinic came back positive\nlives in Wuxi\n"
    kin.call("memory.append", text=notes)
    forget(kin, source_id)
    assert kin.home.memory.read_text() == "likes cats\nlives in Wuxi\n"


def test_a_linked_memory_md_is_cleaned_where_it_really_is(rig, tmp_path):
    kin, real = rig(), tmp_path / "notes.md"
    real.write_text(f"- 喜欢猫\n- {SECRET}\n")
    kin.home.memory.unlink(missing_ok=True)
    kin.home.memory.symlink_to(real)
    forget(kin, kin.hear(SECRET))
    assert (real.read_text(), kin.home.memory.is_symlink()) == ("- 喜欢猫\n", True)


def test_a_memory_md_that_cannot_be_read_is_named(rig):
    kin = rig()
    kin.home.memory.write_text(SECRET, encoding="gbk")
    went = forget(kin, kin.hear(SECRET))
    assert {"kind": "file", "name": str(kin.home.memory)} in went["beyond_reach"]


def test_a_file_of_another_user_s_is_named_and_stops_no_forgetting(rig, home, monkeypatch):
    def refusing(path, *args, **kwargs):
        if path == kin.home.settings:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return opening(path, *args, **kwargs)

    kin, opening = rig(), Path.open
    source_id = kin.hear(SECRET)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing)
        went = forget(kin, source_id)
        kin.settle()
        with pytest.raises(KinError, match=r"may not use .*kin\.toml"):
            kin.call("archive.backup")
    assert {"kind": "file", "name": str(kin.home.settings)} in went["beyond_reach"]
    assert kin.call("jobs.list")["jobs"] == []
    assert holders(home) == []


def test_a_turn_of_phrase_of_kins_takes_none_of_its_other_messages(rig):
    kin, ids = rig(), []
    answers = [f"{each}。如果还有别的问题随时告诉我" for each in ("多喝水", "去鼋头渚", "早点睡")]
    for answer in answers:
        ids.append(kin.hear(answer, role="kin"))
        kin.skip(minutes=1)
    forget(kin, ids[1])
    assert said(kin) == [answers[0], answers[2]]


def test_a_quotation_that_stays_between_two_forgettings_is_named(rig):
    kin = rig()
    first, quotation = kin.hear(SECRET), kin.hear(f"你说：{SECRET}", role="kin")
    kin.skip(minutes=1)
    second = kin.hear(SECRET)
    forget(kin, first)
    assert {"kind": "source", "name": quotation} in forget(kin, second)["beyond_reach"]


def test_it_is_out_of_recall_during_the_survey_and_what_quotes_it_meanwhile_goes(
    rig, home, monkeypatch
):
    kin, recalled = rig(), []
    source_id = kin.hear(SECRET)
    other = kin.hear("周末想去爬黄山")

    def meanwhile():
        recalled.extend(kin.call("recall", query="鼋头渚")["hits"])
        kin.call("message.add", id="late", role="kin", text=f"你说过：{SECRET}")
        kin.want(SECRET, other)
        kin.call("affect.record", event=kin._command(other) | remark)
        kin.store.db.disconnect()

    def survey_and_be_overtaken(erasure):
        found = echoing_changes(erasure)
        monkeypatch.undo()
        with ThreadPoolExecutor() as writer:
            writer.submit(meanwhile).result()
        return found

    remark, echoing_changes = (
        {"values": {"care": 90}, "reason": "鼋头渚"},
        ForgetPlan.echoing_changes,
    )
    monkeypatch.setattr(ForgetPlan, "echoing_changes", survey_and_be_overtaken)
    forget(kin, source_id)
    kin.settle()
    assert recalled == []
    assert kin.score("care") == 90
    assert holders(home) == []


def test_it_is_out_of_the_conversation_though_the_survey_fails_and_can_be_asked_for_again(
    rig, home, monkeypatch
):
    def fail(_):
        raise Busy("the database is busy")

    kin = rig()
    kin.hear("周末想去爬黄山")
    source_id = kin.hear(SECRET)
    monkeypatch.setattr(ForgetPlan, "find_affected", fail)
    with pytest.raises(KinError, match="busy"):
        forget(kin, source_id)
    recent = kin.call("context", query="面试")["recent"]
    assert [each["text"] for each in recent] == ["周末想去爬黄山"]
    assert source_id not in str(kin.call("continuity.manifest")["exchanges"])
    with pytest.raises(KinError, match="no source has the id"):
        kin.call("source.read", source_id=source_id)
    assert integrity.damaged_parts(kin.store.db) == set()
    monkeypatch.undo()
    forget(kin, source_id)
    kin.settle()
    assert holders(home) == []


@pytest.mark.parametrize("way", ["a restart", "an export", "a backup"])
def test_a_forgetting_that_was_cut_short_is_finished_after(rig, home, monkeypatch, way):
    def fail(_):
        raise Busy("the database is busy")

    kin = rig()
    kin.hear("周末想去爬黄山")
    source_id = kin.hear(SECRET)
    with monkeypatch.context() as patch, pytest.raises(KinError, match="busy"):
        patch.setattr(ForgetPlan, "find_affected", fail)
        forget(kin, source_id)
    new = Home(home if way == "a restart" else home.with_name("new"))
    new.create()
    if way == "a backup":
        archive.stage_restore(Path(kin.call("archive.backup")["path"]), new)
        archive.finish_restore(new, kin.now())
    with closing(Rig(new.path)) as other:
        if way == "an export":
            staged = Path(kin.call("archive.export")["path"]).rename(new.new_staged())
            other.call("archive.import", name=staged.name)
            staged.unlink()
            other.settle()
        assert said(other) == ["周末想去爬黄山"]
        assert holders(new.path) == []


@pytest.mark.parametrize("indexed", [True, False])
def test_wording_that_stays_is_spared_whether_or_not_it_is_indexed_yet(rig, indexed):
    kin = rig()
    source_id = kin.hear("周三去协和做活检 with the running nurses")
    stays = "周三，去协和做活检。With the Running nurses"
    other = kin.call("message.add", id="other", role="owner", text=stays)["source_id"]
    kin.call("message.add", id="answer", role="kin", text=stays)
    if indexed:
        kin.settle()
    assert {"kind": "source", "name": other} in forget(kin, source_id)["beyond_reach"]
    assert said(kin) == [stays, stays]


def test_a_backup_made_before_the_erasing_has_run_holds_nothing(rig, home):
    kin = rig()
    forget(kin, kin.hear(SECRET))
    kin.call("archive.backup")
    kin.settle()
    assert holders(home) == []


def test_a_correction_that_begins_with_many_spaces_is_kept_as_its_words(rig):
    kin = rig()
    meaning = {"meaning": "在学做蛋糕", "basis": "inferred", "confidence": 0.5}
    event = {"command_id": "1", "evidence_ids": [kin.hear("最近在学做面包")], "reason": "a test"}
    kin.call("affect.record", event=event | {"values": {"mood": 70}, "understanding": meaning})
    entry = kin.call("understandings.list")["understandings"][-1]
    kin.call("source.correct", id="2", subject=entry["id"], text=" " * 2000 + "是面包")
    assert kin.call("why", subject=entry["id"])["entry"]["meaning"] == "是面包"
    assert kin.call("status")["damaged"] == []
