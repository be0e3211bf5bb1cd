import pytest

from kind.cli.parser import parse


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("profile add --instruction hush", {"words": ["hush"], "instruction": True}),
        ("profile add --instruction -- -x", {"action": "add", "words": ["-x"]}),
        ("profile correct fac_1 --json a b", {"words": ["fac_1", "a", "b"], "json": True}),
        ("reminders add --at 18:00 call mum", {"words": ["call", "mum"], "at": "18:00"}),
        ("--home h jobs retry --json 7", {"id": 7, "home": "h"}),
        ("--home h recall a --home i b", {"query": ["a", "b"], "home": "i"}),
        ("recall --json -- -x --deep", {"query": ["-x", "--deep"], "deep": False}),
        ("recall -- -x", {"query": ["-x"]}),
        ("graph --depth 2 mia", {"around": "mia", "depth": 2}),
    ],
)
def test_an_option_may_stand_anywhere(typed, expected):
    options = vars(parse(typed.split(), "en"))
    assert {name: options[name] for name in expected} == expected
