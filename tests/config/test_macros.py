import pytest

from config.macros import expand, without_comments
from config.persona import Persona


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("{{Char}} and {{ user }}", "Mira and Lin"),
        ("a{{comment: x}}{{// x}}{{HIDDEN_KEY:x}}b", "ab"),
        ("a{{comment: {{char}} is {x}\nx}}b", "ab"),
        ("a{{//}}x\nx{{///}}b", "ab"),
        ("a{{// never closed\nb", "a\nb"),
        ("{{random:{{user}}\\, hi,b}} {{pick::c,d::e}} {{roll:d6}}", "Lin, hi c,d 1"),
        ("{{reverse:ab}}{{newline}}{{time}}", "ba\nthe present time"),
        ("{{original}}{{setvar::a::1}}{{#if a}}b{{/if}}{{trim}}{{lastUserMessage}}", "b"),
        ('{"a": {"b": 1}} {{moon}} {{{char}}} {{', '{"a": {"b": 1}} {{moon}} {Mira} {{'),
    ],
)
def test_a_macro_becomes_plain_text(written, plain):
    assert expand(written, "Mira", "Lin") == plain


def test_comments_can_be_dropped_alone():
    assert without_comments("{{user}}{{hidden_key:x}}") == "{{user}}"


def test_macros_that_are_already_in_a_persona_reach_no_model():
    persona = Persona(character="Kind to {{user}}.{{comment: x}}", voice="{{hidden_key:x}}")
    assert persona.describe() == "Your name is Kin.\n\nKind to the owner."
