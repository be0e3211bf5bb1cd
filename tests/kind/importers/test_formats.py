"""How formats are told apart, what all of them promise, and the smaller ones."""

import json

import pytest

from kind import importers
from kind.errors import Invalid
from tests.kind.importers.samples import (
    NEWER,
    OLDER,
    PYWXDUMP,
    WHATSAPP,
    causes,
    chat,
    claude_chat,
    conversation,
    ids,
    post,
    read,
    shown,
    tavern,
    threads,
    turn,
    weflow,
    zipped,
)

BREAD = [conversation("Bread", turn("user", "好"), turn("assistant", "嗯"))]
CLAUDE = [claude_chat("Bread", {"text": "好"}, {"text": "嗯", "sender": "assistant"})]
POSTS = post(1, "Lin", "好"), post(2, "Mira", "嗯")
TWO_CHATS = {
    "chatgpt": (BREAD, [BREAD[0] | {"id": "other"}]),
    "claude": (CLAUDE, [CLAUDE[0] | {"uuid": "other"}]),
    "telegram": (chat("Mira", *POSTS), chat("Bakers", *POSTS)),
    "sillytavern": (tavern({"mes": "好"}), tavern({"mes": "好"}).replace("600000", "605000")),
    "older": (OLDER, OLDER.replace(",5,", ",6,")),
    "newer": (NEWER.replace("阿林", "Lin"), NEWER.replace("阿林", "Lin").replace("小满", "Bo")),
    "pywxdump": (PYWXDUMP, PYWXDUMP.replace("wxid_man", "wxid_bo")),
    "weflow": (weflow(), weflow("wxid_bo")),
    "whatsapp": (WHATSAPP, WHATSAPP.replace("Mira", "Bo")),
}


@pytest.mark.parametrize("name", TWO_CHATS)
def test_each_chat_has_one_thread_of_its_own(name):
    one, other = ({*threads(each, "Lin")} for each in TWO_CHATS[name])
    assert (len(one), len(other), len((one | other) - {None})) == (1, 1, 2)


RELEASED_IDS = {
    "chatgpt": "chatgpt:cb423f9b81f039f0b2f8d36e8bf7a4f4",
    "telegram": "telegram:194d62a86c316600468fb91bd6146a26",
    "sillytavern": "sillytavern:ea885cf3f85068bf400571d3512139d0:1",
    "older": "wechat:a600c9f1bd90d3a13b0d6b2790c1046b:1",
    "newer": "wechat:711b9de28b7762c3c6a2f9bdef5db433:1",
}


@pytest.mark.parametrize("name", RELEASED_IDS)
def test_ids_are_those_that_were_released(name):
    assert ids(TWO_CHATS[name][0], "Lin")[0] == RELEASED_IDS[name]


def test_pywxdump_gives_text_and_replies_without_what_they_quote():
    assert shown(PYWXDUMP) == [
        ("owner", None, "面包发起来了, 真香", "2024-01-31 12:00"),
        ("kin", "wxid_man", "给我留一块", "2024-01-31 12:01"),
    ]
    assert causes(PYWXDUMP) == ["messages of type 图片"]
    resaved = PYWXDUMP.replace("7312345678901234561", "7.31E+18").replace(
        ",2024-01-31 12:00:07", ",2024/1/31 12:00"
    )
    assert ids(resaved.encode("gbk"), encoding="gbk") == ids(PYWXDUMP)


def test_an_older_pywxdump_has_its_text_in_json():
    header = "id,MsgSvrID,type_name,is_sender,talker,room_name,content,CreateTime\n"
    row = '1,7,文本,1,我,wxid_man,"{""src"": """", ""msg"": ""好""}",2024-01-31 12:00:07\n'
    assert shown(header + row) == [("owner", None, "好", "2024-01-31 12:00")]


def test_weflow_gives_text_and_replies_in_any_order_of_keys():
    assert shown(weflow()) == [
        ("owner", "阿林", "面包发起来了", "2024-01-31 12:00"),
        ("kin", "小满", "给我留一块", "2024-01-31 12:01"),
    ]
    assert causes(weflow()) == ["pictures"]
    assert read(json.dumps(weflow(), sort_keys=True)) == read(weflow())


def test_claude_gives_the_last_branch_without_its_thinking():
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Rye"}]
    reply = {"sender": "assistant", "parent_message_uuid": "m0"}
    export = [
        claude_chat(
            "Bread",
            {"text": "Which flour?", "parent_message_uuid": "root", "content": []},
            reply | {"text": "Wheat"},
            reply | {"text": "hm Rye", "content": blocks},
        )
    ]
    assert shown(export) == [
        ("owner", None, "Which flour?", "2024-01-31 12:00"),
        ("kin", None, "Rye", "2024-01-31 12:00"),
    ]
    assert causes(export) == ["discarded branches"]
    assert read(zipped({"users.json": [], "conversations.json": export})) == read(export)
    assert read(export[0]) == read(export)
    assert causes([claude_chat("Bread", {})]) == ["it has no `text` or `content`"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('Try <entity|["city","Gouda",0]> in May. <cite|turn0search2>', "Try Gouda in May."),
        ('去<entity|["city","大理"]>吧<cite|turn0news1|turn0news2>。', "去大理吧。"),
        ("See <url|the map|https://example.com>.", "See the map."),
        ("\ue203It rains.\ue204 <cite|turn0search1>\n\nGo【4†source】", "It rains.\n\nGo"),
        ("Cut <entity|[oops> short <cite|turn0", "Cut short"),
        (" 【注意】 as typed ", " 【注意】 as typed "),
    ],
)
def test_chatgpts_markup_leaves_only_what_was_shown(written, meant):
    marked = written.translate(str.maketrans("<>|", "\ue200\ue201\ue202"))
    assert read([conversation("Trip", turn("assistant", marked))])[0].text == meant


def test_the_privacy_portals_inner_zip_is_read_and_held_to_the_limits():
    inner = zipped({"conversations-000.json": BREAD})
    portal = {"a.txt": "a", "Activity/Files__1.zip": "x", "Activity/Conversations__1.zip": inner}
    assert read(zipped(portal)) == read(zipped({"export.zip": inner})) == read(BREAD)
    small = zipped({"conversations.json": "[" + " " * 9_000_000 + "]"})
    with pytest.raises(Invalid, match="200 times"):
        read(zipped({"1.zip": small, "2.zip": small}))


UNKNOWN = {
    "list": [{"a": 1}],
    "object": '{"id": "a", "items": [{"text": "a"}]}',
    "table": "name,amount\nrye,3\n",
    "GBK": "今天烤了面包，真香".encode("gbk"),
    "picture": b"\xff\xd8\xff\xe0\x00\x10JFIF,\x00",
    "ZIP": zipped({"notes.txt": "rye"}),
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_an_unknown_file_gets_the_list_of_formats(name):
    with pytest.raises(Invalid) as refused:
        read(UNKNOWN[name])
    for each in importers.FORMATS:
        assert each.NAME in str(refused.value)
        assert each.NAME in refused.value.zh


CARD = {"spec": "chara_card_v3", "data": {"name": "Mira"}}
CARDS = {
    "JSON": json.dumps(CARD),
    "V1": {"name": "Mira", "first_mes": "Hello"},
    "CHARX": zipped({"card.json": CARD}),
    "CHARX behind a JPEG": b"\xff\xd8\xff\xe0\x00" + zipped({"card.json": CARD}),
    "PNG": b"\x89PNG\r\n",
}


@pytest.mark.parametrize("name", CARDS)
def test_a_card_is_pointed_to_its_own_command(name):
    with pytest.raises(Invalid, match="kin persona import"):
        read(CARDS[name])
