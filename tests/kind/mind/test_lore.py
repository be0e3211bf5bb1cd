import pytest

from config.persona import Lore, Persona
from kind.mind import lore
from kind.mind.sources import Role
from tests.kind.judge.situations import source


@pytest.mark.parametrize(
    ("entry", "said", "applies"),
    [
        ({"keys": ["cat"]}, "My CAT's bowl", True),
        ({"keys": ["cat"]}, "a catalogue of bobcats", False),
        ({"keys": ["cat"]}, "我的ｃａｔ呢", True),
        ({"keys": ["灯塔"]}, "那座灯塔还在吗", True),
        ({"keys": ["old mill", "C++"]}, "the old\nmill", True),
        ({"keys": ["a.c", ""]}, "abc", False),
        ({"keys": ["May"], "case_sensitive": True}, "I may", False),
        ({"keys": ["May"], "case_sensitive": True}, "Ask May", True),
        ({"keys": ["cat"], "also": ["vet", "ill"]}, "the cat", False),
        ({"keys": ["cat"], "also": ["vet", "ill"]}, "the cat is ill", True),
        ({"keys": ["cat"], "unless": ["film"]}, "a cat film", False),
    ],
)
def test_an_entry_applies_when_its_keys_are_mentioned(entry, said, applies):
    persona = Persona(lore=[Lore(text="Text.", **entry)])
    assert lore.for_turn(persona, [], [said]) == (["Text."] if applies else [])


def test_only_the_latest_turns_count_and_a_turn_may_be_many_bubbles():
    persona = Persona(lore=[Lore(keys=[key], text=key) for key in "abc"], lore_turns=3)
    bubbles = [source(text, role=Role.KIN) for text in ("c", "so", "well")]
    recent = [source("a", role=Role.KIN), source("b"), *bubbles]
    assert lore.for_turn(persona, recent, ["hello"]) == ["b", "c"]


def test_earlier_entries_get_the_budget_first():
    entries = [Lore(keys=["cat"], text=text) for text in ("a" * 24, "b" * 24, "c")]
    assert lore.for_turn(Persona(lore=entries, lore_tokens=10), [], ["cat"]) == ["a" * 24, "c"]
