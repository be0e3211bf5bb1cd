from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kind.mind.times.reading import periods

TODAY = date(2026, 3, 4)  # a Wednesday


@pytest.mark.parametrize(
    ("wordings", "first", "end"),
    [
        ("昨天|昨晚|yesterday|last night", "2026-03-03", "2026-03-04"),
        ("前天|两天前|2 days ago|the day before yesterday", "2026-03-02", "2026-03-03"),
        ("上周|上个星期|上周一起吃饭|last week|a week ago", "2026-02-23", "2026-03-02"),
        ("上周五|last friday|2月27号|feb 27th", "2026-02-27", "2026-02-28"),
        ("上周末|last weekend", "2026-02-28", "2026-03-02"),
        ("上个月|二月份|last month|in february", "2026-02-01", "2026-03-01"),
        ("三个月前|十二月|three months ago", "2025-12-01", "2026-01-01"),
        ("去年三月|last march|march last year", "2025-03-01", "2025-04-01"),
        ("2023年5月|二〇二三年五月|in may 2023|2023-05", "2023-05-01", "2023-06-01"),
        ("2023年5月8日|8 may, 2023|may 8, 2023|2023/5/8", "2023-05-08", "2023-05-09"),
        ("去年夏天|last summer|summer of 2025", "2025-06-01", "2025-09-01"),
        ("去年|2025年|last year|in 2025", "2025-01-01", "2026-01-01"),
    ],
)
def test_a_period_in_either_language(wordings, first, end):
    for text in wordings.split("|"):
        assert [tuple(map(str, d)) for d in periods(text, TODAY)[0]] == [(first, end)], text


@pytest.mark.parametrize(
    "text",
    ["i may go", "we march on", "2月30日", "13月", "9999年12月31日", "以前天天跑", "晚上月亮"],
)
def test_what_only_looks_like_a_date_stays_words(text):
    assert periods(text, TODAY) == ([], text)


@given(st.text("0129十二两零年月日号上周天前个去-/ "))
def test_any_text_can_be_read(text):
    days, rest = periods(text, TODAY)
    assert len(rest) == len(text) and all(first < end for first, end in days)
