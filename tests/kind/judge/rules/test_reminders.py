from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kind.judge.rules import reminders as cues
from kind.mind.times.schedule import Unclear

ZONE = ZoneInfo("Asia/Singapore")
NOW = datetime(2026, 3, 2, 12, tzinfo=ZONE)  # a Monday
WEEKDAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"

# What is said | the reminder's text, or = for all of it | its first time | its rule
REQUESTS = f"""
明天早上八点提醒我吃药 | 吃药 | 03-03 08:00
明天早上８點提醒我吃藥 | 吃藥 | 03-03 08:00
明天 早上 8点 提醒我 吃药 | 吃药 | 03-03 08:00
早上八点提醒我吃药好吗 | 吃药 | 03-03 08:00
半小时后叫我 |  | 03-02 12:30
明天六点叫我起床 | 起床 | 03-03 06:00
今晚十二点提醒我抢票 | 抢票 | 03-03 00:00
今晚一点提醒我看球 | 看球 | 03-03 01:00
差一刻八点提醒我出门 | 出门 | 03-02 19:45
提醒我下午3点取消会议 | 取消会议 | 03-02 15:00
月底最后一天晚上8点提醒我交房租 | 交房租 | 03-31 20:00
农历八月十五晚上八点提醒我赏月 | 赏月 | 09-25 20:00
端午节上午九点提醒我包粽子 | 包粽子 | 06-19 09:00
明天早上八点提醒我下午三点要开会 | 下午三点要开会 | 03-03 08:00
明天下午三点开会，两点提醒我 | = | 03-03 14:00
下周三下午3点开会，提前半小时提醒我 | = | 03-11 14:30
明天三点开会，提前十分钟提醒我 | = | 03-03 14:50
我明天八点要交表记得提醒我 | = | 03-03 08:00
明天上午9点到11点培训，记得提醒我 | = | 03-03 09:00
remind me to call mum at 6pm | call mum | 03-02 18:00
Remind me at 6 to call Mum | call Mum | 03-02 18:00
remind me at 6 to call mum tomorrow | call mum | 03-03 18:00
remind me at 8pm to pack for tomorrow | pack for tomorrow | 03-02 20:00
remind me in 20 minutes to check the oven | check the oven | 03-02 12:20
remind me in 2 hours 15 minutes to take the bread out | take the bread out | 03-02 14:15
remind me a quarter of an hour from now to stir | stir | 03-02 12:15
remind me at quarter to 8 tonight to leave | leave | 03-02 19:45
remind me at seven thirty tonight to run for 30 minutes | run for 30 minutes | 03-02 19:30
remind me at 15:00 UTC to deploy | deploy | 03-02 23:00
remind me wed at 4 to call Bob | call Bob | 03-04 16:00
remind me on Monday at 9am to call Bob | call Bob | 03-09 09:00
remind me on March twelfth at 4:30 to call Bob | call Bob | 03-12 16:30
remind me Friday the twentieth at 7pm to call Bob | call Bob | 03-20 19:00
remind me a week from tomorrow at 9am to pay | pay | 03-10 09:00
remind me on the 5th of next month at noon to pay | pay | 04-05 12:00
remind me to send the weekly report tomorrow at 9 | send the weekly report | 03-03 09:00
remind me 10 minutes before my meeting at 3pm | my meeting | 03-02 14:50
I fly on Friday at 9am, remind me the day before at 8pm to check in | check in | 03-05 20:00
帮我定个明早6点的闹钟 |  | 03-03 06:00
明天八点提醒吃药 | 吃药 | 03-03 08:00
等下三点提醒我开会 | 开会 | 03-02 15:00
明晚8点有球赛，开始前10分钟提醒我 | = | 03-03 19:50
Reminder: pay the gas bill tomorrow at 9am | pay the gas bill | 03-03 09:00
从下周开始每天早上六点半叫我起床 | 起床 | 03-09 06:30 | FREQ=DAILY
remind me of the meeting at 3pm | the meeting | 03-02 15:00
remind me at 7am to run every day but Sunday | run | 03-03 07:00 | {WEEKDAYS},SA
wake me up at 6 |  | 03-03 06:00
提醒我八点三楼开会 | 三楼开会 | 03-02 20:00
提醒我八点二十个俯卧撑 | 二十个俯卧撑 | 03-02 20:00
八点五分提醒我开会 | 开会 | 03-02 20:05
亲爱的八点提醒我吃药 | 吃药 | 03-02 20:00
我想让你八点提醒我吃药 | 吃药 | 03-02 20:00
remind me at 8 to call Bob in the morning | call Bob | 03-03 08:00
remind me tomorrow at 8 to call Bob in the evening | call Bob | 03-03 20:00
remind me at 3pm to work on Python | work on Python | 03-02 15:00
I need you to remind me at 5pm to buy milk | buy milk | 03-02 17:00
don't forget to remind me at 5pm to buy milk | buy milk | 03-02 17:00
btw remind me at 5pm to buy milk | buy milk | 03-02 17:00
would you mind reminding me at 5pm to buy milk | buy milk | 03-02 17:00
my mum is coming so remind me at 5pm to cook | cook | 03-02 17:00
set up a reminder for 5pm to buy milk | buy milk | 03-02 17:00
text me at 5pm to leave | leave | 03-02 17:00
set a timer for 10 minutes |  | 03-02 12:10
set an alarm for 7 |  | 03-03 07:00
每隔三天早上八点提醒我浇花 | 浇花 | 03-03 08:00 | FREQ=DAILY;INTERVAL=3
周三八点提醒我吃药，连续三天 | 吃药 | 03-04 08:00 | FREQ=DAILY;COUNT=3
每天晚上十点提醒我睡觉 | 睡觉 | 03-02 22:00 | FREQ=DAILY
每晚十点提醒我睡觉 | 睡觉 | 03-02 22:00 | FREQ=DAILY
每早七点叫我 |  | 03-03 07:00 | FREQ=DAILY
每天八点提醒我吃药 | 吃药 | 03-03 08:00 | FREQ=DAILY
每天早上八点和晚上八点提醒我吃药 | 吃药 | 03-02 20:00 | FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0
周一到周五七点半叫我起床 | 起床 | 03-03 07:30 | {WEEKDAYS}
每天早上七点叫我起床，周末除外 | 起床 | 03-03 07:00 | {WEEKDAYS}
每周一早上九点提醒我交周报 | 交周报 | 03-09 09:00 | FREQ=WEEKLY;BYDAY=MO
每周一三五八点提醒我跑步 | 跑步 | 03-04 08:00 | FREQ=WEEKLY;BYDAY=MO,WE,FR
每两周的周三晚上八点提醒我浇花 | 浇花 | 03-04 20:00 | FREQ=WEEKLY;INTERVAL=2;BYDAY=WE
每隔两小时提醒我喝水 | 喝水 | 03-02 14:00 | FREQ=HOURLY;INTERVAL=2
每月15号上午十点提醒我还信用卡 | 还信用卡 | 03-15 10:00 | FREQ=MONTHLY;BYMONTHDAY=15
每月最后一天晚上八点提醒我记账 | 记账 | 03-31 20:00 | FREQ=MONTHLY;BYMONTHDAY=-1
每年3月5号早上九点提醒我体检 | 体检 | 03-05 09:00 | FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=5
remind me every morning at 7 to stretch | stretch | 03-03 07:00 | FREQ=DAILY
remind me every other day at 8am to run | run | 03-03 08:00 | FREQ=DAILY;INTERVAL=2
remind me every day at 9pm for the next 5 days | | 03-02 21:00 | FREQ=DAILY;COUNT=5
every Friday at 9am remind me to pay | pay | 03-06 09:00 | FREQ=WEEKLY;BYDAY=FR
remind me on the 1st of every month at 9am to pay | pay | 04-01 09:00 | FREQ=MONTHLY;BYMONTHDAY=1
remind me on the first Monday of every month at 10am | | 04-06 10:00 | FREQ=MONTHLY;BYDAY=1MO
"""

# What is said | the doubt | the words that Kin quotes
DECLINED = """
提醒我吃药 | NO_TIME
明天早上提醒我吃药 | NO_TIME
remind me to book a table for 7pm | NO_TIME
每两周早上九点提醒我浇花 | NO_DAY
昨天八点提醒我吃药 | PASSED | 昨天 八点
9999-12-31 8:00提醒我 | WORDS | 9999-12-31
2月30号八点提醒我 | WORDS | 2月30号
下班后提醒我买菜 | WORDS | 下班后
三点前提醒我交表 | WORDS | 三点前
每隔两天八点提醒我浇花 | WORDS | 每隔两天
隔半小时提醒我关火 | WORDS | 隔半小时
冬至晚上六点提醒我吃饺子 | WORDS | 冬至
五一早上八点提醒我出门 | WORDS | 五一 一早上八点
妈妈生日那天早上九点提醒我打电话 | WORDS | 妈妈生日那天
发工资那天，早上九点提醒我还钱 | WORDS | 发工资那天
三点提醒我打电话，我是说明天 | WORDS | 我是说明天
明天八点提醒我吃药，连续三周 | WORDS | 连续三周
每天八点和周六九点提醒我吃药 | SEVERAL
remind me every Monday at 9am and Friday at 5pm to log | SEVERAL
remind me every last Friday at 9am to pay | WORDS | every last friday
remind me to take pills at 8 and 8 every day | WORDS | 8 and 8
remind me at 3pm to call on Diwali | WORDS | on diwali
remind me at 3pm to call mum on Mother's Day | WORDS | on mother's day
remind me at 3pm to call mum on her birthday | WORDS | on her birthday
remind me at 9am to pay at the end of next month | WORDS | end of next month
remind me at 9am to call Bob over the weekend | WORDS | over the weekend
remind me at 9am to call Bob when I'm back | WORDS | when i'm back
remind me at 5pm to go, actually make it 6 | WORDS | actually make it 6
set a daily reminder at 5pm to stretch | WORDS | daily
remind me tomorrow about the 3pm meeting | NO_TIME
wake me up tomorrow at 3 | AMBIGUOUS | 3
remind me after lunch to call | WORDS | after lunch
remind me on 3/5 at 4pm to pay | WORDS | 3/5
明天八点提醒我吃药，九点提醒我开会 | SEVERAL
每天七点叫我起床，周末九点 | WORDS | 周末九点
一两个小时后提醒我 | WORDS | 一两个小时后
明天三点多提醒我 | WORDS | 三点多
提醒我立冬晚上六点吃饺子 | WORDS | 立冬
提醒我过年的时候早上八点拜年 | WORDS | 过年的时候
提醒我明天八点悉尼时间开会 | WORDS | 明天八点悉尼时间
remind me to call Bob at 3pm on my birthday | WORDS | 3pm on my birthday
remind me to call at 3pm on Diwali | WORDS | 3pm on diwali
remind me to watch Saturday Night Live at 11pm | WORDS | saturday night live at 11pm
remind me at 9am on the 2nd to last day of the month to pay | WORDS | on the 2nd
remind me to move the 3pm meeting to 4pm | NO_TIME
remind me tomorrow that the meeting is at 3pm | NO_TIME
早上八点和晚上八点提醒我吃药 | AMBIGUOUS | 早上八点 晚上八点
明天考试，晚上八点提醒我复习 | AMBIGUOUS | 晚上八点
remind me Friday the 19th at 7pm to call | AMBIGUOUS | friday the 19th
"""


def cells(row):
    return [cell.strip() for cell in row.split("|")]


@pytest.mark.parametrize("row", REQUESTS.strip().splitlines())
def test_a_request_is_read(row):
    said, text, at, *rule = cells(row)
    request = cues.request(said, NOW)
    assert request.text == (said if text == "=" else text)
    assert (f"{request.when.at:%m-%d %H:%M}", request.when.rrule) == (at, *(rule or [None]))


@pytest.mark.parametrize("row", DECLINED.strip().splitlines())
def test_a_doubtful_time_is_declined_with_its_words(row):
    said, doubt, *words = cells(row)
    unclear = cues.request(said, NOW).when
    assert (unclear.doubt.name, " ".join(unclear.words)) == (doubt, "".join(words))


@pytest.mark.parametrize(
    ("hour", "said", "at"),
    [
        (23, "一点提醒我关灯", "03-03 01:00"),
        (22, "remind me at 6 to leave", "03-03 06:00"),
        (19, "remind me at 3 to leave", None),
        (1, "今晚两点提醒我关灯", "03-02 02:00"),
        (1, "明天早上八点叫我起床", None),
    ],
)
def test_the_hour_of_asking_settles_a_time_or_leaves_it_in_doubt(hour, said, at):
    when = cues.request(said, NOW.replace(hour=hour)).when
    assert (None if isinstance(when, Unclear) else f"{when.at:%m-%d %H:%M}") == at


@pytest.mark.parametrize(
    "said",
    [
        "妈妈提醒我明天八点吃药",
        "妈妈每年都提醒我体检",
        "他叫我明天八点到",
        "以后叫我小明",
        "谢谢你提醒我",
        "你提醒我了",
        "别提醒我了",
        "you remind me of my sister",
        "she will remind me at 6pm",
        "don't remind me",
        "these songs remind me of 3am drives",
        "I asked Siri to remind me at 5pm",
        "did you set a reminder for 5pm",
    ],
)
def test_talk_of_reminding_is_no_request(said):
    assert cues.request(said, NOW) is None


@pytest.mark.parametrize(
    ("said", "answers", "at"),
    [
        ("明天晚上提醒我吃药", ["八点"], "03-03 20:00"),
        ("提醒我吃药", ["半小时后"], "03-02 12:30"),
        ("提醒我吃药", ["明天", "八点"], "03-03 08:00"),
        ("remind me to call mum tomorrow", ["8"], "03-03 08:00"),
        ("下班后提醒我买菜", ["六点"], "03-02 18:00"),
        ("每两周早上九点提醒我浇花", ["周六"], "03-07 09:00"),
        ("明天考试，晚上八点提醒我复习", ["今天"], "03-02 20:00"),
        ("每隔两天早上八点提醒我浇花", ["每三天"], "03-03 08:00"),
        ("清明节提醒我扫墓", ["八点"], None),
        ("清明节提醒我扫墓", ["4月5号八点"], "04-05 08:00"),
    ],
)
def test_an_answer_supplies_what_was_missing_and_no_more(said, answers, at):
    assert all(cues.told(answer, NOW) for answer in answers)
    when = cues.request(said, NOW, answers).when
    assert (None if isinstance(when, Unclear) else f"{when.at:%m-%d %H:%M}") == at


PIECES = """每 隔 天 周 一 五 十 两 点 半 月 号 年 个 小时 分钟 后
提前 到 从 除了 周末 工作日 农历 初 底 明天
晚上 0 9 31 99 ， 2月 every_ at_ 5pm_ on_ the_ 30th_ of_ friday_ until_ for_ days_ utc_ last_"""
JUMBLES = st.lists(st.sampled_from([each.replace("_", " ") for each in PIECES.split()]), max_size=8)


@given(JUMBLES.map("".join), JUMBLES.map("".join))
def test_any_jumble_is_set_for_the_future_or_declined(before, after):
    request = cues.request(f"{before} 提醒我 {after}", NOW)
    assert request is None or isinstance(request.when, Unclear) or request.when.at > NOW
