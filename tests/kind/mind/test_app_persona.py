import pytest

from config.persona import Lore, Persona
from kind.importers.card_persona import persona_of
from kind.importers.cards import Card
from kind.mind.app_persona import without_sent
from kind.mind.text.transcript import Line

CARD = Card(
    name="Mira",
    description="{{char}} bakes for {{user}}. She is calm.{{hidden_key:x}}"
    "\r\n\r\n她是{{user}}的邻居。",
    personality="warm, dry",
    mes_example="<START>\n{{user}}: Any bread?\n{{char}}: Still warm!",
    first_mes="Morning, {{user}}.",
)
SENT = [
    Line("system", "Mira bakes for User. She is calm.{{hidden_key:x}}\n\n她是User的邻居。"),
    Line("system", "[Mira's personality: warm, dry]"),
    Line("system", "Any bread?"),
    Line("system", "Still warm!"),
    Line("assistant", "Morning, User."),
    Line("user", "Hello"),
]


@pytest.mark.parametrize(("owner", "language"), [("Lin", "en"), ("", "en"), ("", "zh")])
def test_a_card_is_known_whatever_the_app_calls_the_owner(owner, language):
    left = without_sent(persona_of(CARD, owner, language)[0], SENT)
    assert (left.name, left.character, left.voice) == ("Mira", "", "")


def test_what_the_owner_changed_stays():
    persona = Persona(name="Mira", character="Mira bakes for the owner. She is loud.\n\nShy.")
    assert without_sent(persona, SENT).character == "She is loud.\n\nShy."


def test_an_example_that_the_app_left_out_is_still_marked_as_one():
    card = CARD.model_copy(update={"mes_example": CARD.mes_example + "\n{{user}}: Yum."})
    left = without_sent(persona_of(card, "Lin", "en")[0], SENT)
    assert left.voice == "Examples of your voice, which never happened:\nLin: Yum."


def test_neither_a_few_shared_words_nor_the_chat_itself_change_the_prose():
    persona = Persona(character="Warm. You keep bees on the roof.")
    lines = [*SENT, Line("user", persona.character)]
    assert without_sent(persona, lines) == persona


def test_lore_is_left_out_wherever_the_app_puts_it():
    sent, unsent = (Lore(keys=["rye"], text=text) for text in ("Lin loves rye.", "Rye is dear."))
    persona = Persona(owner_name="Lin", lore=[sent, unsent])
    assert without_sent(persona, [*SENT, Line("system", "User loves rye.")]).lore == (unsent,)
