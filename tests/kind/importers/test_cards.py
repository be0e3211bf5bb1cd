import pytest

from config.persona import Lore
from kind.importers.card_persona import persona_of
from kind.importers.cards import Card


def taken(*entries, **book):
    book["entries"] = [{"keys": ["rye"], "content": "Text."} | each for each in entries]
    persona, left_out = persona_of(Card(name="Mira", character_book=book), "Lin", "en")
    return persona, " ".join(each.en for each in left_out)


@pytest.mark.parametrize(
    ("entry", "lore"),
    [
        ({"secondary_keys": ["oven"]}, {}),
        ({"secondary_keys": "oven, tin", "selective": True}, {"also": ["oven", "tin"]}),
        (
            {"secondary_keys": ["oven"], "selective": True, "extensions": {"selectiveLogic": 2}},
            {"unless": ["oven"]},
        ),
        ({"case_sensitive": True}, {"case_sensitive": True}),
        ({"content": "@@depth 4\r\n@@@exclude_keys a,b\r\n\r\nText."}, {"unless": ["a", "b"]}),
        ({"keys": ["Dr. {{user}}", "C++"], "use_regex": True}, {"keys": ["Dr. Lin", "C++"]}),
        ({"keys": [r"/\b(cat|猫)\b/i", "/(a+)+$/"]}, {"keys": ["cat", "猫"]}),
    ],
)
def test_an_entry_keeps_its_conditions(entry, lore):
    assert taken(entry)[0].lore == (Lore(**{"keys": ["rye"], "text": "Text."} | lore),)


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ({"enabled": False, "constant": True}, "switched off (1)"),
        ({"content": "@@dont_activate\nText."}, "switched off (1)"),
        ({"keys": [" "]}, "no usable key (1)"),
        ({"keys": ["(a+)+$"], "use_regex": True}, "regular expressions (1)"),
        ({"content": "字" * 6_000}, "limits on size (1)"),
    ],
)
def test_an_entry_that_cannot_apply_is_named(entry, why):
    persona, left_out = taken(entry)
    assert (persona.lore, persona.character) == ((), "")
    assert why in left_out


def test_constant_entries_join_the_character_and_the_rest_are_ranked():
    persona, _ = taken(
        {"content": "B", "constant": True, "insertion_order": 2},
        {"content": "@@activate\nA", "insertion_order": 1},
        {"content": "minor", "priority": 1},
        {"content": "x" * 300, "priority": 9},
        token_budget=50,
        scan_depth=2,
    )
    assert persona.character == "A\n\nB"
    assert [each.text for each in persona.lore] == ["x" * 300, "minor"]
    assert (persona.lore_tokens, persona.lore_turns) == (100, 2)


def test_no_field_keeps_a_comment():
    text = "a{{comment: secret}}{{// secret}}{{hidden_key:secret}}"
    book = {"entries": [{"keys": [text], "content": text, "constant": c} for c in (True, False)]}
    fields = Card.model_fields.keys() - {"assets", "character_book"}
    persona, _ = persona_of(Card(**dict.fromkeys(fields, text), character_book=book), "", "en")
    assert "secret" not in persona.model_dump_json()


def test_headings_are_in_the_homes_language():
    card = Card(name="小满", personality="温和", scenario="面包店", first_mes="早，{{user}}")
    persona, _ = persona_of(card, "", "zh")
    assert persona.character == "性格：温和\n\n背景：面包店"
    assert persona.voice == "你可能会这样打招呼：\n早，对方"


@pytest.mark.parametrize("name", ["\x1b[1;31m小 满\x1b[0m", "小\r\n满", "\u202e小\u2028满\x07"])
def test_a_name_is_one_plain_line(name):
    persona, _ = persona_of(Card(name=name, nickname=name, description="{{char}}!"), "Lin", "en")
    assert (persona.name, persona.character) == ("小 满", "小 满!")
