"""What is stored in English is shown in plain words of the home's language."""

import pytest

from actors.services.stored_reasons import failure, plain, refused
from kind.channels import BOTS
from kind.errors import KinError
from tests.support.fakes.server import Response


@pytest.mark.parametrize(
    ("stored", "zh"),
    [
        ("today's token budget is spent", "今天的 token 预算用完了"),
        ("embedding: the endpoint answered 500", "按意思索引出了问题：服务返回了错误 500"),
        ("deepseek: no answer within 90 s", "deepseek：等了 90 秒没有回应，请检查网络或代理"),
        ("wechat: too many requests", "wechat：请求太频繁，Kin 会稍后再试"),
        ("KeyError('a private word')", "Kin 内部出了错，原因记在日志里"),
        ("something {new}", "出错了（something {new}）"),
    ],
)
def test_a_failure_is_put_into_chinese(stored, zh):
    assert failure(stored, "zh") == zh


def test_each_platforms_refusal_is_read_back_from_its_note():
    errors = [(name, each.error("42")) for name, bot in BOTS.items() for each in bot.REFUSALS]
    assert {name for name, _ in errors} == BOTS.keys()
    for name, error in errors:
        assert failure(f"{name}: {error}", "zh") == f"{name}：{error.zh}"
        assert failure(f"{name}: {error}", "en") == f"{name}: {error}"


def test_a_coded_reason_is_reworded_and_any_other_is_not():
    assert plain("consolidate (edit 9)", "en") == "Noted while sorting memories"
    assert plain("undo (edit 9)", "zh") == "撤回了第 9 次改动"
    shut = plain("decision: the gate is shut: paused", "zh")
    assert shut == "本来想说，但现在不方便：你暂停了主动联系"
    assert plain("she said: it never finished", "zh") is None
    assert plain("HTTP 是什么", "zh") is None


def test_a_job_keeps_its_english_error_beside_the_plain_words(rig, model):
    kin = rig(model.settings)
    model.outage = Response(402, {"error": {"message": "insufficient balance"}})
    kin.hear("早")
    kin.skip(minutes=5)
    job = next(each for each in kin.call("jobs.list")["jobs"] if each["kind"] == "appraise")
    assert job["error"].endswith("the account has no balance")
    assert (job["label"], job["error_text"].endswith("的账户余额不足")) == ("体会新消息", True)


def test_a_refusal_reaches_the_client_in_both_languages(rig):
    kin = rig()
    with pytest.raises(KinError, match="limit: Input should be") as invalid:
        kin.call("jobs.list", limit=-1)
    assert invalid.value.say("zh") == "limit：不能小于 1"
    with pytest.raises(KinError, match="no job has the id 7") as missing:
        kin.call("jobs.retry", id=7)
    assert missing.value.say("zh").startswith("找不到 7")


def test_a_refusal_shows_no_pattern_and_no_class(rig):
    kin = rig()
    for method, params, en, zh in [
        ("facts.list", {"as_of": "May"}, "write it as 2023, 2023-05", "要写成 2023、2023-05"),
        ("facts.list", {"as_of": "2023-13"}, "no such date", "没有这个日期"),
        ("habits.set", {"name": "foo", "value": "x"}, "be 'quiet_hours', ", "是 'quiet_hours'、"),
    ]:
        with pytest.raises(KinError, match=en) as invalid:
            kin.call(method, **params)
        assert zh in invalid.value.say("zh")


@pytest.mark.parametrize(
    ("stored", "zh"),
    [
        ("fact 2: it cites nothing new", "一条事实：没有新的依据"),
        ("people.name: is required", "一个人物：内容或依据不合要求"),
        ("summary of nod_1: deepseek filtered the content", "一段摘要：deepseek 不处理这段内容"),
        ("src_1: deepseek filtered the content", "src_1：deepseek 不处理这段内容"),
    ],
)
def test_what_was_turned_down_is_put_into_chinese(stored, zh):
    assert refused(stored, "zh") == zh
