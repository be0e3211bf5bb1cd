import pytest

from tests.kind.judge.situations import appraise

STATED = """
我生日是3月15号 | 我生日 | 03-15
对了，我妈的生日是农历八月十五哦 | 我妈生日 | lunar 08-15
我奶奶农历生日是腊月初八 | 我奶奶生日 | lunar 12-08
我的生日是1995年7月31日 | 我生日 | 07-31
明天是我生日 | 我生日 | 03-05
6月12号是我们的结婚纪念日 | 我们结婚纪念日 | 06-12
My birthday is on February 29th | my birthday | 02-29
I was born on 5 May 1990 | my birthday | 05-05
Our wedding anniversary is June 12 | our wedding anniversary | 06-12
It's my sister's birthday on Friday! | my sister's birthday | 03-06
"""
NOT_STATED = """
你生日是3月15号
我生日是3月15号吗？
我生日不是3月15号
我生日是15号
我生日在五月
我生日是八月十五
我生日是8月15号，农历
周六给我妈过生日
明天要买生日蛋糕
if my birthday is on March 15
is your birthday on March 15?
I need a birthday present by Friday
"""


@pytest.mark.parametrize("row", STATED.strip().splitlines())
def test_a_stated_date_opens_one_yearly_concern(row):
    text, topic, yearly = row.split(" | ")
    assert [(move.topic, move.yearly) for move in appraise(text).concerns] == [(topic, yearly)]


@pytest.mark.parametrize("text", NOT_STATED.strip().splitlines())
def test_a_party_a_question_or_half_a_date_opens_none(text):
    assert appraise(text).concerns == ()
