"""A search shows only what holds a word of it, in any script, and says what matched."""

import pytest

SAID = [
    "最近变化真大",
    "恐怕要下雨了",
    "端午去看龙舟",
    "路上捡了块石头",
    "我的猫在博物馆门口睡觉",
    "Went Hiking on Sunday",
    "어제 도서관에서 책을 빌렸어요",
    "เมื่อวานไปตลาดน้ำกับแม่",
    "new plant 🌵 on the sill",
    "终于跑完了👍🏽",
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("恐龙化石", []),
        ("恐龙博物馆", [(4, ["博物馆"])]),
        ("猫", [(4, ["猫"])]),
        ("hike", [(5, ["Hiking"])]),
        ("도서관", [(6, ["도서관"])]),
        ("책", [(6, ["책"])]),
        ("자전거", []),
        ("ตลาด", [(7, ["ตลาด"])]),
        ("โรงเรียน", []),
        ("🌵", [(8, ["🌵"])]),
        ("👍", [(9, ["👍"])]),
        ("🦕", []),
    ],
)
def test_a_hit_holds_a_word_of_the_query(rig, query, found):
    kin = rig()
    for day, text in enumerate(SAID, start=10):
        kin.hear(text, historical=True, at=f"2026-01-{day}T12:00:00+08:00")
    hits = kin.call("recall", query=query)["hits"]
    shown = [(SAID.index(hit["text"]), hit["matched"]) for hit in hits]
    assert shown == found


def test_one_korean_syllable_in_common_is_no_match(rig):
    kin = rig()
    kin.hear("도서관에 갔어요")
    assert kin.call("recall", query="도시락")["hits"] == []


def test_a_match_at_the_end_of_a_long_paste_is_highlighted(rig):
    kin = rig()
    kin.hear("log line " * 5000 + "why the timeout?")
    assert [hit["matched"] for hit in kin.call("recall", query="timeout")["hits"]] == [["timeout"]]
