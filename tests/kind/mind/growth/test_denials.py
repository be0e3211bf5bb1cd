from datetime import UTC, datetime, timedelta

import pytest

from kind.mind.growth.denials import denied_trait, may_deny
from kind.mind.growth.records import Trait
from kind.mind.sources import Source

NOW = datetime(2026, 3, 20, tzinfo=UTC)


def trait(name, text, days):
    at = NOW - timedelta(days=days)
    return Trait(id=name, text=text, state="established", created_at=at, established_at=at)


def said(text, role="owner"):
    return Source(id=text, message_id=text, role=role, text=text, at=NOW, recorded_at=NOW)


OLD = [trait("jokes", "Kin 喜欢开玩笑", 30), trait("puns", "Kin tends to make puns", 20)]
TRAITS = [*OLD, trait("new", "Kin 容易吃醋", 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这不像你", "new"),
        ("不对，你才不是这样的！", "new"),
        ("這不像你🙁", "new"),
        ("No, that’s not you.", "new"),
        ("you aren't like that at all", "new"),
        ("老开玩笑，这不像你", "jokes"),
        ("妳不是一個愛開玩笑的人", "jokes"),
        ("你不是一个爱开玩笑的人", "jokes"),
        ("All those puns? That's not you", "puns"),
        ("you're not someone who makes puns", "puns"),
    ],
)
def test_a_denial_names_its_trait(text, expected):
    assert may_deny(text)
    assert denied_trait(said(text), TRAITS, []).id == expected


@pytest.mark.parametrize(
    "text",
    [
        "这不像你吗",
        "这不像你？",
        "这很像你",
        "这不是你的错",
        "我没说这不像你",
        "他说，这不像你",
        "聲音怪怪的，老開玩笑，這不像你",
        "“这不像你”",
        "这张照片不像你",
        "你今天都不开玩笑，这不像你",
        "开玩笑又吃醋，这不像你",
        "起这么早，这不像你",
        "这不像你，哈哈",
        "that's not your fault",
        "it's not you, it's me",
        "No puns today? That's not like you",
        "I never said that's not you",
        "that's so you",
    ],
)
def test_an_everyday_or_ambiguous_remark_revokes_nothing(text):
    assert denied_trait(said(text), TRAITS, []) is None


def test_a_trait_in_traditional_characters_is_named_in_either_script():
    traits = [*OLD, trait("care", "Kin 愛嘮叨", 30)]
    assert denied_trait(said("愛嘮叨，這不像你"), traits, []).id == "care"
    assert denied_trait(said("爱唠叨，这不像你"), traits, []).id == "care"


def test_a_bare_denial_answers_what_kin_has_just_said():
    assert denied_trait(said("这不像你"), TRAITS, [said("我就爱开玩笑", "kin")]).id == "jokes"
    assert denied_trait(said("这不像你"), TRAITS, [said("早点睡", "kin")]) is None


def test_a_bare_denial_needs_one_newly_established_trait():
    assert denied_trait(said("这不像你"), OLD, []) is None
    assert denied_trait(said("这不像你"), [*TRAITS, trait("twin", "Kin 很安静", 1)], []) is None
