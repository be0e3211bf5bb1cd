import pytest

from kind.errors import Invalid
from kind.importers.wording import place_name
from tests.kind.importers.samples import items


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("row 12", "第 12 行"),
        ("conversations.json, conversation 2", "conversations.json, 第 2 段对话"),
        ("conversation 2, message 30", "第 2 段对话第 30 条消息"),
        ("line 3 crew, message 7", "line 3 crew, 第 7 条消息"),
    ],
)
def test_a_place_is_told_in_chinese_and_a_chats_name_is_kept(place, said):
    assert (place_name(place, "zh"), place_name(place, "en")) == (said, place)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "文件是空的"),
        ("类型,发送人,时间,内容\n".encode("gbk"), "`--encoding gbk`"),
        ("类型,发送人,时间\n文本,我,1", "缺少这些列：内容"),
        ('{"id": "a", "at": "01/02/2024"}', "第 1 行：日期 01/02/2024 不止一种读法；是 2024-02-01"),
    ],
)
def test_a_refused_file_is_explained_in_chinese(content, said):
    with pytest.raises(Invalid) as refused:
        items(content)
    assert said in refused.value.zh


def test_skipped_records_are_explained_in_chinese():
    lines = ['{"id": "a", "role": "owner"}', "{oops", '{"id": "b", "at": "soon"}']
    assert [each.say("zh") for each in items("\n".join(lines))] == [
        "text：缺少这一项",
        "不是有效的 JSON（第 2 列）",
        "看不懂这个时间；请写成 2026-03-01 15:00 这样",
    ]
