import pytest

from kind.errors import Invalid
from tests.kind.importers.samples import WHATSAPP, causes, ids, read, shown, threads, zipped

EVENING = "2024-01-31 21:05"


@pytest.mark.parametrize(
    ("stamp", "meant"),
    [
        ("[31/01/2024, 21:05:00] ", EVENING),
        ("\u200e[1/31/24, 9:05:00\u202fPM] ", EVENING),
        ("1/31/24, 12:05\u202fAM - ", "2024-01-31 00:05"),
        ("1/31/24, 12:05 pm - ", "2024-01-31 12:05"),
        ("31/1/2024, 9:05\xa0p.\xa0m. - ", EVENING),
        ("2024-01-31, 9:05 p.m. - ", EVENING),
        ("31.01.2024, 21:05 - ", EVENING),
        ("31.1.2024 klo 21.05 - ", EVENING),
        ("31-01-2024 21:05 - ", EVENING),
        ("31/01/2024 à 21:05 - ", EVENING),
        ("[2024/1/31 下午9:05:00] ", EVENING),
        ("2024年1月31日 21:05 - ", EVENING),
        ("2024/1/31 晚上9:05 - ", EVENING),
        ("2024/1/31 凌晨12:05 - ", "2024-01-31 00:05"),
        ("2024/1/31 中午11:05 - ", "2024-01-31 11:05"),
        ("2024/1/31 中午1:05 - ", "2024-01-31 13:05"),
    ],
)
def test_each_locale_gives_the_same_message(stamp, meant):
    assert shown(f"{stamp}Lin: at 9:30: bread\n", "Lin") == [
        ("owner", "Lin", "at 9:30: bread", meant)
    ]


def test_spaces_that_do_not_break_part_the_name_from_the_text():
    said = shown("31/01/2024,\xa021:05\xa0-\xa0Lin\xa0:\xa0pain\n", "Lin")
    assert said == [("owner", "Lin", "pain", EVENING)]


def test_an_unknown_part_of_the_day_is_named_and_not_guessed():
    assert "24-hour" in causes("31/01/2024, 9:05 μ.μ. - Lin: bread\n", "Lin")[0]


def test_the_order_of_day_and_month_is_asked_unless_the_file_settles_it():
    first = "01/02/24, 09:05 - Lin: a\n"
    with pytest.raises(Invalid, match="--date-order dmy"):
        read(first, "Lin")
    assert shown(first, "Lin", date_order="mdy")[0][3] == "2024-01-02 09:05"
    assert shown(first + "13/02/24, 09:05 - Lin: b\n", "Lin")[0][3] == "2024-02-01 09:05"
    assert shown(first + "01/13/24, 09:05 - Lin: b\n", "Lin")[0][3] == "2024-01-02 09:05"


def test_an_iphones_notices_and_media_are_no_ones_words():
    lines = [
        "Bakers: \u200eMessages and calls are end-to-end encrypted.",
        "Lin: \u200eimage omitted",
        "Lin: 看这个 \u200e<附件：00000012-PHOTO.jpg>",
        "Lin: menu.pdf • \u200e3 pages \u200edocument omitted",
        "Lin: \u200eMissed voice call, \u200eTap to call back",
        "~\u202fBo: hi @\u2068Lin\u2069 \u200e<This message was edited>",
        "\u202a+65\xa08000\xa00000\u202c: <sigh>",
    ]
    chat = "".join(f"[31/01/2024, 12:00:00] {each}\r\n" for each in lines)
    assert [each[1:3] for each in shown(chat, "Lin")] == [
        ("Lin", "看这个"),
        ("Bo", "hi @Lin"),
        ("+65 8000 0000", "<sigh>"),
    ]
    assert len(causes(chat, "Lin")) == 4


def test_androids_notices_are_left_out_and_a_message_keeps_its_lines():
    pasted = "plan:\n\n[30/01/2024, 08:00] Bo: pasted\n1.2.2024 10:00 - dentist"
    lines = [
        "消息和通话已进行端到端加密。",
        'Lin changed the subject from "Bread" to "Bread: rye"',
        "Mira: <省略影音内容>",
        "Mira: This message was deleted",
        "Mira: IMG-20240131-WA0001.jpg (file attached)\nmy loaf",
        f"Lin: {pasted}",
    ]
    chat = "".join(f"31/01/2024, 12:00 - {each}\n" for each in lines)
    assert [each[:3] for each in shown(chat, "Lin")] == [
        ("kin", "Mira", "my loaf"),
        ("owner", "Lin", pasted),
    ]
    assert len(causes(chat, "Lin")) == 4


def test_a_zip_reads_as_its_chat_whatever_is_attached():
    members = {"_chat.txt": WHATSAPP, "0001-notes.txt": "rye", "0002.zip": "x", "a.jpg": b"\xff"}
    assert read(zipped(members), "Lin") == read(WHATSAPP, "Lin") != []


def test_a_longer_export_is_the_same_chat_and_a_group_is_another():
    longer = WHATSAPP + "31/01/2024, 12:02 - Bo: me too\n"
    assert ids(longer, "Lin")[:2] == ids(WHATSAPP, "Lin")
    assert len({*threads(longer, "Lin"), *threads(WHATSAPP, "Lin")}) == 1
    group = "31/01/2024, 11:00 - Mira: Welcome, all\n" + longer
    assert not {*threads(group, "Lin")} & {*threads(WHATSAPP, "Lin")}
