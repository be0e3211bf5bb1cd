"""Kin asks something of the owner, and each answer has its own follow-up."""

from pathlib import Path

import pytest

from kind.client import KinError
from kind.judge.rules.requests import read
from tests.scenarios.steps import texts
from tests.support.fakes.model import WAIT
from tests.support.fakes.proposals import cited, concern

ACTION = "拍一张窗外的晚霞"
PHOTO = {"kind": "photo", "action": ACTION, "reason": "就是想看", "completion": "收到照片"}


def a_request(source_id, **fields):
    about = {"key": "request:晚霞", "topic": "晚霞", "content": "想看照片", "owner_request": PHOTO}
    return concern(source_id, basis="internal_thought", **about | fields)


def manage(kin, move):
    return kin.call("concern.manage", request=move | {"command_id": kin.new_id()})["concern_id"]


def asked(kin):
    """The request, and the message in which Kin made it."""
    question = kin.hear(f"可以{ACTION}吗？", role="kin")
    return manage(kin, a_request(question)), question


def answer(kin, text):
    source_id = kin.hear(text)
    kin.skip(minutes=3)
    return source_id


def move(kin, concern_id, source_id, action="update", **fields):
    manage(kin, {"action": action, "concern_id": concern_id, **cited(source_id), **fields})


def standing(kin):
    [found] = kin.call("state")["concerns"]
    return found["owner_request"]["status"], found["state"]


@pytest.mark.parametrize(
    ("status", "said"),
    [
        ("accepted", ["好啊", "好的！", "好呀好呀", "沒問題", "Sure!", "ok, will do", "ＯＫ"]),
        ("waiting", ["晚点吧", "好，等会儿", "改天吧~", "later", "Not now.", "ok, later"]),
        ("declined", ["不要", "不了，算了吧", "no", "No, thanks", "I’d rather not"]),
        ("completed", ["发你了", "搞定", "Done!"]),
        (None, ["好累", "不要紧", "好吗", "ok?", "no idea", "not sure", "see you later", "…"]),
    ],
)
def test_only_a_plain_answer_is_read_as_one(status, said):
    assert {text: read(text) for text in said} == dict.fromkeys(said, status)


@pytest.mark.parametrize(
    ("said", "after", "follow_up"),
    [
        ("好啊", ("accepted", "active"), [f"之前说的「{ACTION}」，还愿意吗？", "不想也没关系。"]),
        ("晚点吧", ("waiting", "active"), [f"「{ACTION}」，现在方便吗？", "不想也没关系。"]),
        ("不要", ("declined", "archived"), []),
        ("发你了", ("completed", "resolved"), []),
        ("今天好忙", ("proposed", "active"), []),
    ],
)
def test_each_answer_has_its_own_follow_up(rig, said, after, follow_up):
    kin = rig()
    asked(kin)
    answer(kin, said)
    assert (standing(kin), texts(kin)) == (after, [])
    for _ in range(12):
        kin.skip(hours=6)
    assert texts(kin) == follow_up


def test_a_second_later_earns_no_second_return_and_a_yes_is_still_heard(rig):
    kin = rig()
    asked(kin)
    answer(kin, "晚点吧")
    kin.skip(hours=7)
    answer(kin, "晚点吧")
    kin.skip(hours=18)
    assert len(kin.messages()) == 1
    kin.hear("那晚霞还拍吗？", role="kin")
    answer(kin, "好啊")
    assert standing(kin) == ("accepted", "active")


@pytest.mark.parametrize(
    ("role", "between"), [("kin", "对了，要喝茶吗？"), ("owner", "我先去吃饭")]
)
def test_a_yes_to_something_else_moves_nothing(rig, role, between):
    kin = rig()
    asked(kin)
    kin.hear(between, role=role)
    answer(kin, "好啊")
    assert standing(kin) == ("proposed", "active")


@pytest.mark.parametrize(
    "change",
    [
        {"answer": "accepted"},
        {"owner_request": PHOTO | {"status": "completed"}},
        {"action": "resolve"},
    ],
)
def test_only_the_owners_later_words_move_a_request(rig, change):
    kin = rig()
    before = answer(kin, "今天天气不错")
    concern_id, question = asked(kin)
    for no_answer in (before, question, kin.hear("对方肯定愿意", role="kin")):
        with pytest.raises(KinError, match="only the owner's own answer"):
            move(kin, concern_id, no_answer, **change)
    assert standing(kin) == ("proposed", "active")
    move(kin, concern_id, kin.hear("给你看看这个"), **change)
    assert standing(kin) != ("proposed", "active")


def test_a_request_cannot_be_born_answered_on_kins_word(rig):
    kin = rig()
    with pytest.raises(KinError, match="only the owner's own answer"):
        manage(kin, a_request(kin.hear("想看晚霞", role="kin"), answer="accepted"))


def test_rewording_a_request_keeps_its_answer(rig):
    kin = rig()
    concern_id, question = asked(kin)
    answer(kin, "好啊")
    move(kin, concern_id, question, owner_request=PHOTO | {"reason": "好奇"})
    assert standing(kin) == ("accepted", "active")


def test_a_refusal_stands_until_the_owner_has_a_change_of_heart(rig):
    kin = rig()
    concern_id, question = asked(kin)
    desire_id = kin.want("再问问晚霞", question, concern_ids=[concern_id])
    grievance = kin.score("grievance")
    answer(kin, "不要")
    assert (kin.desire(desire_id)["state"], kin.score("grievance")) == ("abandoned", grievance)
    with pytest.raises(KinError, match="declined"):
        manage(kin, a_request(question))
    with pytest.raises(KinError, match="declined"):
        kin.want("再求一次", question, concern_ids=[concern_id])
    move(kin, concern_id, kin.hear("还是给你拍一张"), answer="accepted")
    assert standing(kin) == ("accepted", "active")


def test_a_model_may_ask_on_a_whim_but_not_answer_for_the_owner(rig, model):
    def proposing(make):
        return lambda briefing: WAIT | {"concerns": [make(briefing["new"][0]["id"])]}

    def accepted(source_id):
        about = {"action": "update", "concern_id": "request:晚霞", "answer": "accepted"}
        return about | cited(source_id)

    kin = rig(model.settings)
    answer(kin, "早")
    model.script("appraise", proposing(a_request), proposing(accepted), proposing(accepted))
    kin.skip(hours=2)
    kin.skip(hours=4)
    assert "only the owner's own answer" in kin.call("state")["last_appraisal"]["refused"][0]
    assert standing(kin) == ("proposed", "active")
    answer(kin, "行，下班给你拍")
    assert standing(kin) == ("accepted", "active")


def test_forgetting_erases_a_requests_words(rig):
    kin = rig()
    _, question = asked(kin)
    answer(kin, "晚点吧")
    kin.skip(hours=7)
    words = ["晚霞", "就是想看", "收到照片"]

    def kept():
        everything = Path(kin.call("archive.export")["path"]).read_text()
        return [each for each in words if each in everything]

    assert kept() == words
    kin.call("source.forget", source_id=question)
    kin.settle()
    assert kept() == []
