from datetime import UTC, datetime

import pytest

from config.settings import Settings
from kind.judge.rules import RulesJudge
from kind.mind import concerns
from kind.mind.proposal import Trigger
from tests.kind.judge.situations import (
    NOW,
    SETTINGS,
    appraise,
    at,
    concern_from,
    fallen_due,
    situation,
    source,
)

ZH = "明天下午三点面试，好紧张"
EN = "I have a job interview tomorrow at 3pm and I'm so nervous"

COMING = f"""
{ZH} | 面试 | 03-05 17:00
{EN} | job interview | 03-05 17:00
明天下午三點面試，好緊張 | 面試 | 03-05 17:00
明天下午３：００面试 | 面试 | 03-05 17:00
明天 下午三点 面试 | 面试 | 03-05 17:00
明天下午三点，我有个面试 | 面试 | 03-05 17:00
明天面试，下午三点 | 面试 | 03-05 17:00
有个面试，时间是明天下午三点 | 面试 | 03-05 17:00
明天要早起，有个面试 | 面试 | 03-05 19:00
今天好累，明天还要面试 | 面试 | 03-05 19:00
明天就要面试了 | 面试 | 03-05 19:00
明天面试了，好紧张 | 面试 | 03-05 19:00
明天面试，我不紧张 | 面试 | 03-05 19:00
明天面试怎么办？ | 面试 | 03-05 19:00
明天有面试你能帮我准备吗 | 面试 | 03-05 19:00
希望明天面试顺利 | 面试 | 03-05 19:00
在准备明天的面试 | 面试 | 03-05 19:00
我约了明天下午三点面试 | 面试 | 03-05 17:00
告诉你哦我周五面试 | 面试 | 03-06 19:00
面试时间是明天下午三点 | 面试 | 03-05 17:00
明天不是要面试嘛，好紧张 | 面试 | 03-05 19:00
明天第一天上班 | 第一天上班 | 03-05 19:00
下周五考试 | 考试 | 03-13 19:00
3月5号手术 | 手术 | 03-05 19:00
我妈后天做手术 | 手术 | 03-06 19:00
今晚八点演出 | 演出 | 03-04 22:30
明晚演出 | 演出 | 03-05 22:30
我在看电影 | 电影 | 03-04 12:30
my exam is on Friday | exam | 03-06 19:00
My exam is on Friday and I haven't studied | exam | 03-06 19:00
Interview in two hours! | interview | 03-04 14:00
I have an interview. It's tomorrow at 3 p.m. | interview | 03-05 17:00
Tomorrow is a big day, I have an interview | interview | 03-05 19:00
I'm studying for my exam on Friday | exam | 03-06 19:00
Can you help me with my interview tomorrow? | interview | 03-05 19:00
Grandpa's funeral is on March 9th | funeral | 03-09 19:00
I'm watching a movie | movie | 03-04 12:30
周五要带猫去打疫苗 | 打疫苗 | 03-06 19:00
后天下午两点科三，怕挂 | 科三 | 03-06 16:30
明天要跟老板谈加薪 | 谈加薪 | 03-05 19:00
周五论文就要交了 | 论文就要交了 | 03-06 19:00
明天出成绩，睡不着 | 出成绩 | 03-05 19:00
周日去爬山 | 爬山 | 03-08 19:00
后天去领证 | 领证 | 03-06 19:00
My essay is due on Friday | essay is due | 03-06 19:00
I'm flying to Tokyo on Saturday | flying to | 03-07 19:00
I'm meeting her parents on Sunday | meeting her parents | 03-08 19:00
Starting my new job next Monday | starting my new job | 03-09 19:00
We're viewing a flat on Friday | viewing a flat | 03-06 19:00
"""

NOT_COMING = """
上周五面试了
昨天面试
今天面试了
今天去面试了
今天早上七点面试
今天面试的时候好紧张
明天不用面试
明天没有考试
明天的面试取消了
每周五考试
每周五，考试
如果明天面试就好了
要是下雨，明天比赛就不去了
你明天有面试吗
明天面试吗？
祝你明天考试顺利
明天在家准备面试
面试好难，明天再说吧
有个面试
明天天气不错
月底最后一天晚上8点提醒我交房租
下个月晚上八点面试
the exam was on Friday
I had an interview on Monday
I had my exam today
I won a tournament on Friday
my exam on Friday got cancelled
I don't have an interview tomorrow
I have a quiz every Friday
if I have an interview tomorrow I'll panic
do you have an exam on Friday?
good luck with your interview tomorrow
I'm studying for my exam tonight
今天去爬了山
上周去上海出差了
明天不去爬山了
今天的成绩出来了
I went hiking on Sunday
I have therapy every Friday
"""


@pytest.mark.parametrize("row", COMING.strip().splitlines())
def test_a_coming_event_opens_one_concern_due_when_it_is_over(row):
    text, topic, due = row.split(" | ")
    (move,) = appraise(text).concerns
    assert (move.action, move.topic, move.due_at) == ("create", topic, at(due))
    assert move.basis == "explicit"
    assert move.content in text


@pytest.mark.parametrize("text", NOT_COMING.strip().splitlines())
def test_what_is_past_denied_habitual_supposed_or_kins_opens_none(text):
    assert appraise(text).concerns == ()


def test_dates_resolve_from_the_messages_own_time_in_the_owners_zone():
    written = datetime(2026, 3, 8, 2, tzinfo=UTC)  # the evening before New York's clocks change
    shown = situation(
        source("interview tomorrow at 3pm", written),
        now=datetime(2026, 3, 8, 18, tzinfo=UTC),
        settings=Settings(timezone="America/New_York"),
    )
    (move,) = RulesJudge().appraise(shown, Trigger.EXPERIENCE).proposal.concerns
    assert move.due_at == datetime(2026, 3, 8, 21, tzinfo=UTC)


def test_an_event_today_is_due_later_once_the_evening_has_come():
    assert concern_from("今天还有个面试", at("03-04 19:30")).due_at == at("03-04 21:30")


def test_a_long_message_is_kept_by_its_relevant_sentence():
    filler = "今天做了很多事情，感觉还可以。" * 30
    assert concern_from(f"{filler}{ZH}。{filler}").content == ZH


def test_two_events_open_two_concerns():
    moves = appraise("明天面试，周五考试").concerns
    assert [move.key for move in moves] == ["interview:2026-03-05", "exam:2026-03-06"]


def test_a_pasted_timetable_opens_only_a_few():
    assert len(appraise("\n".join(f"4月{day}号考试" for day in range(1, 29))).concerns) == 5


def after(first, second, now=NOW):
    concern = concern_from(first)
    for move in appraise(second, now, held=[concern]).concerns:
        assert move.concern_id == concern.id
        concern = concerns.apply(concern, move, SETTINGS.concerns, now)
    return concern


@pytest.mark.parametrize(
    ("first", "second", "due"),
    [
        (ZH, "明天的面试好难准备", "03-05 17:00"),
        (ZH, "明天下午要面试", "03-05 17:00"),
        (ZH, "interview tomorrow", "03-05 17:00"),
        ("明天面试", "面试是明天上午十点", "03-05 12:00"),
        ("明天面试", "面试在明天晚上", "03-05 22:00"),
        (ZH, "面试改到周五上午十点了", "03-06 12:00"),
        (ZH, "明天的面试推迟到下周一", "03-09 19:00"),
        (ZH, "面试改到四点了", "03-05 18:00"),
        (ZH, "明天的面试取消了，改到周五", "03-06 19:00"),
        (ZH, "明天不面试了，改周五", "03-06 19:00"),
        (EN, "the interview was moved to Monday at 10am", "03-09 12:00"),
        (EN, "they moved my interview from tomorrow to Friday", "03-06 19:00"),
    ],
)
def test_speaking_of_it_again_keeps_one_concern_with_the_best_known_time(first, second, due):
    concern = after(first, second)
    assert (concern.state, concern.due_at) == ("active", at(due))


OVER = """
面试过了
面完了
面试结束啦，感觉还行
今天的面试很顺利
面试没过
我通过面试了
拿到offer了！
面试取消了
今天不用面试了
the interview went well
The interview didn't go well
I got the job
just finished my interview
they cancelled the interview
"""

NOT_OVER = """
面试还没开始
还没面完
面试还没结束
希望面试顺利
面试过了就请你吃饭
等面试结束了再聊
面试完了再说
如果面试过了
上次面试挂了
上周五的面试过了
面试不会取消
面试不去不行
考砸了
你面试过了吗
我朋友面试过了
still nervous about the interview
I hope I got the job
I'll tell you once the interview is over
my last interview went badly
the interview isn't cancelled
my sister got the job
"""


@pytest.mark.parametrize("text", OVER.strip().splitlines())
def test_the_outcome_or_a_cancellation_resolves_the_concern(text):
    assert after(ZH, text, at("03-05 14:00")).state == "resolved"


@pytest.mark.parametrize("text", NOT_OVER.strip().splitlines())
def test_hopes_and_other_peoples_or_times_outcomes_resolve_nothing(text):
    concern = after(ZH, text, at("03-05 14:00"))
    assert (concern.state, concern.due_at) == ("active", at("03-05 17:00"))


def test_the_outcome_of_someone_elses_event_resolves_the_concern_about_them():
    assert after("我妈明天手术", "我妈手术很顺利", at("03-05 14:00")).state == "resolved"


def test_a_bad_outcome_resolves_too():
    assert after("周五考试", "考砸了", at("03-06 12:00")).state == "resolved"


@pytest.mark.parametrize("text", ["面试过了", "挺顺利的", "It went well, thanks!"])
def test_an_answer_to_the_follow_up_resolves_the_concern(text):
    concern, _, now = fallen_due(ZH)
    assert [move.action for move in appraise(text, now, held=[concern]).concerns] == ["resolve"]


def test_an_outcome_that_names_nothing_leaves_a_coming_event_alone():
    assert after(ZH, "挺顺利的").state == "active"


def test_an_outcome_is_of_the_event_that_has_happened_and_not_of_the_next():
    done, _, now = fallen_due(ZH)
    (move,) = appraise("面试过了", now, held=[concern_from("下周五面试"), done]).concerns
    assert move.concern_id == done.id


def test_one_message_may_end_one_round_and_announce_the_next():
    moves = appraise("面试过了，下周三二面", at("03-05 16:00"), held=[concern_from(ZH)]).concerns
    assert [(move.action, move.due_at) for move in moves] == [
        ("resolve", None),
        ("create", at("03-11 19:00")),
    ]


def test_an_event_announced_and_cancelled_in_one_burst_opens_nothing():
    shown = situation(source(ZH), source("面试取消了"))
    assert RulesJudge().appraise(shown, Trigger.EXPERIENCE).proposal.concerns == ()


def test_talking_over_an_event_whose_outcome_was_told_does_not_reopen_it():
    now = at("03-05 18:00")
    shown = situation(source("今天的面试好紧张", now), now=now)
    shown.recent.append(source("面试过了", at("03-05 17:30")))
    assert RulesJudge().appraise(shown, Trigger.EXPERIENCE).proposal.concerns == ()


def test_danger_opens_one_check_in_however_often_it_is_said():
    concern = after("不想活了", "真的想自杀", at("03-04 11:00"))
    assert (concern.kind, concern.due_at) == ("distress", at("03-04 13:00"))


FRIDAY = "I have an interview on Friday at 10am, nervous"


@pytest.mark.parametrize(
    ("second", "due"),
    [
        ("Sorry, the interview is on Thursday, not Friday", "03-05 19:00"),
        ("The interview isn't on Friday, it's actually on Monday at 2pm", "03-09 16:00"),
        ("面试不是周五，是周四", "03-05 19:00"),
        ("记错了，面试是下周一", "03-09 19:00"),
        ("刚接到电话，推迟到下周一了", "03-09 19:00"),
        ("They moved it to Monday", "03-09 19:00"),
        ("面试延期了，下周二", "03-10 19:00"),
        ("面试提前到今天早上七点了", "03-04 12:00"),
        ("The interview is postponed, no new date yet", None),
        ("It's been postponed", None),
        ("面试推迟了，时间还没定", None),
        ("快递推迟到下周一了", "03-06 12:00"),
        ("快递还没到，推迟到下周一了", "03-06 12:00"),
        ("I hope the interview is postponed", "03-06 12:00"),
        ("面试没有推迟", "03-06 12:00"),
        ("面试会不会延期？", "03-06 12:00"),
        ("我会提前到面试的地方，希望顺利", "03-06 12:00"),
    ],
)
def test_an_event_follows_its_corrections_and_waits_when_put_off(second, due):
    concern = after(FRIDAY, second)
    assert (concern.state, concern.due_at) == ("active", due and at(due))


def test_an_event_that_was_put_off_takes_its_new_date():
    waiting = after(FRIDAY, "the interview is postponed")
    (move,) = appraise("my interview is next Tuesday at 3pm", held=[waiting]).concerns
    assert (move.concern_id, move.due_at) == (waiting.id, at("03-10 17:00"))


def test_a_change_that_could_be_of_either_event_moves_neither():
    held = [concern_from(ZH), concern_from("周五考试")]
    assert appraise("推迟到下周一了", held=held).concerns == ()


@pytest.mark.parametrize(
    "text",
    [
        "面试提前到今天了，很顺利",
        "面试提前了，已经结束了，挺顺利的",
        "面试提前到今天上午了，已经面完了，感觉不错",
        "面试改到今天了，过了！",
        "The interview was brought forward and went well",
        "They moved the interview up to this morning. It went really well!",
        "I had the interview today instead, it went great",
    ],
)
def test_an_event_that_was_held_early_is_over(text):
    assert after(ZH, text, at("03-04 14:00")).state == "resolved"
