import pytest
from pydantic import ValidationError

from kind.errors import Invalid, NotFound
from kind.mind import sources
from kind.mind.sources import Role
from kind.records import MAX_TEXT_BYTES, Basis, MessageText, Record, Time, describe
from tests.kind.judge.situations import NOW, at, source


def test_evidence_must_exist_and_not_be_from_the_future():
    said = source("你好")
    known = {said.id: said}
    assert sources.verify([said.id, said.id], known, NOW) == [said]
    with pytest.raises(NotFound, match="src_other"):
        sources.verify(["src_other"], known, NOW)
    with pytest.raises(Invalid, match="from the future"):
        sources.verify([said.id], known, at("03-04 09:59"))


@pytest.mark.parametrize("role", [Role.KIN, Role.INTERNAL])
def test_only_the_owners_words_are_an_explicit_basis(role):
    with pytest.raises(Invalid, match="owner's own words"):
        sources.verify_basis(Basis.EXPLICIT, [source("…", role=role)])


@pytest.mark.parametrize(
    ("turns", "kept"),
    [("okOOkkok", "OOkkok"), ("okOkokoo", "Okokoo"), ("kok", "kok"), ("", "")],
)
def test_the_last_exchanges_are_whole_and_keep_what_is_unanswered(turns, kept):
    conversation = [source(each, role=Role.KIN if each == "k" else Role.OWNER) for each in turns]
    assert "".join(each.text for each in sources.last_exchanges(conversation, 2)) == kept


class Said(Record):
    text: MessageText = "你好"
    at: Time = NOW


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"at": "2026-03-04T10:00"}, "at: the time has no zone"),
        ({"at": 1772589600}, "at: write an ISO 8601 time"),
        ({"at": "9999-12-31T23:00-08:00"}, "at: the year must be"),
        ({"text": " \n"}, "text: is blank"),
        ({"text": "猫" * (MAX_TEXT_BYTES // 3 + 1)}, "text: longer than the limit"),
        ({"txet": "你好"}, "txet: unknown key"),
    ],
)
def test_a_bad_record_is_described_by_place_and_cause(fields, fault):
    with pytest.raises(ValidationError) as refused:
        Said(**fields)
    assert describe(refused.value).startswith(fault)
