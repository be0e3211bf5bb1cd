import pytest

from kind.mind.text.quote_match import QuoteMatcher

SAID = [
    "周三去协和做活检，先别告诉我妈",
    "My locker code is 48213, and the key is under the blue pot",
]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("你说周三去协和做活检来着", True),
        ("想起了「活检」这件事", True),
        ("It was 48213, right?", True),
        ("THE KEY IS UNDER THE BLUE POT!", True),
        ("周三有雨", False),
        ("「周末」快到了", False),
        ("The sky is blue", False),
    ],
)
def test_a_quotation_is_told_from_a_shared_word(text, quoted):
    assert QuoteMatcher(SAID).is_quoted_in(text) is quoted


def test_what_the_owner_also_said_elsewhere_is_not_particular():
    wording = QuoteMatcher(SAID)
    assert wording.is_echoed_in("活检的事")
    wording.discount("同事也做过活检")
    assert not wording.is_echoed_in("活检的事")


def test_two_pictures_share_no_wording():
    one, other = (f"[图片 sha256:{digit * 64}]" for digit in "12")
    assert not QuoteMatcher([one]).is_quoted_in(other)
    assert not QuoteMatcher([one]).is_quoted_in("用 sha256 校验一下")
    assert QuoteMatcher([one]).is_quoted_in(f"它的哈希是 {'1' * 64}")


@pytest.mark.parametrize("others", [0, 3_000])
@pytest.mark.parametrize(
    ("said", "retyped"),
    [
        ("周三去协和做活检先别告诉", "周 三，去…协_和\n做/活/检"),
        ("the café is on Große Straße", "THE CAFE\u0301 IS ON GROSSE STRASSE"),
        ("my final offer is fifty", "ｍｙ ﬁnal oﬀer is ﬁfty"),
        ("大人一生山水", "⼤⼈⼀⽣⼭⽔"),
        ("房间号是 A1207", "a１２０７"),
        ("我 used to 住在 Hang zhou", "我used to住在hang-zhou"),
    ],
)
def test_a_quotation_is_found_however_it_is_typed_and_however_much_is_forgotten(
    said, retyped, others
):
    assert QuoteMatcher([said, *(f"code{n:05}" for n in range(others))]).is_quoted_in(retyped)


def test_every_passage_of_a_long_message_is_found():
    said = "".join(map(chr, range(0x5200, 0x5240)))
    wording = QuoteMatcher([said])
    assert all(wording.is_quoted_in(said[at : at + 7]) for at in range(len(said) - 6))
