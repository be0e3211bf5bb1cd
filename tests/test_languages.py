"""Every error that an owner may read is also given in Chinese."""

import ast
import re
from pathlib import Path

import pytest

from config.figure import SKIN_NAME
from config.mistakes import PATTERNS
from kind.cli.occasions import OCCASIONS
from kind.mind.proposal import Trigger

ROOT = Path(__file__).parents[1]
TREES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("actors", "config", "kind", "store")
    for path in sorted((ROOT / folder).rglob("*.py"))
}
# Their refusals go to a model, or to a host's program.
FOR_PROGRAMS = (
    "actors/consolidator/validate.py",
    "actors/evaluator/appraisal.py",
    "actors/responder/tools/",
    "actors/server/methods/mind.py",
    "actors/services/outbox/host_leases.py",
    "kind/executors/builtin/",
    "kind/judge/prompts/",
    "kind/judge/toolbox.py",
    "kind/mcp_server.py",
    "kind/mind/affect/",
    "kind/mind/growth/",
    "kind/mind/knowledge/facts.py",
)


def error_classes():
    """The names of `KinError`, `Mistake` and all that inherits from them."""
    nodes = [node for tree in TREES.values() for node in ast.walk(tree)]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    names = {"KinError", "Mistake"}
    while more := {each.name for each in classes if names & set(map(name_of, each.bases))} - names:
        names |= more
    return names


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


ERRORS = error_classes()


def lacking_chinese(tree):
    """Yields the line of each error that is made of English text, with no Chinese beside it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and name_of(node.func) in ERRORS and node.args:
            zh = next((each.value for each in node.keywords if each.arg == "zh"), None)
            if is_english(node.args[0]) if zh is None else is_untranslated(zh):
                yield node.lineno


def is_english(message):
    """A variable, or a phrase that has been said, is taken to be in the home's language."""
    if isinstance(message, ast.IfExp):
        return is_english(message.body) or is_english(message.orelse)
    if isinstance(message, ast.Call):
        return name_of(message.func) in ("str", "describe") and len(message.args) == 1
    if isinstance(message, ast.Name | ast.Attribute):
        return name_of(message).isupper() or name_of(message) == "en"
    texts = (each.value for each in ast.walk(message) if isinstance(each, ast.Constant))
    return any(re.search("[a-z]{2}", str(text)) for text in texts)


def is_untranslated(zh):
    return isinstance(zh, ast.Constant) and not re.search("[一-鿿]", str(zh.value))


def test_every_error_for_the_owner_has_chinese():
    lacking = [
        f"{path}:{line}"
        for path, tree in TREES.items()
        if not path.startswith(FOR_PROGRAMS)
        for line in lacking_chinese(tree)
    ]
    assert lacking == []


@pytest.mark.parametrize(
    ("source", "lacks"),
    [
        ('Invalid("too late")', True),
        ('errors.NotFound(f"no task {key}")', True),
        ("ChannelError(str(error))", True),
        ("Busy(LOCKED)", True),
        ('Invalid("too late", zh="too late")', True),
        ('Invalid("too late", zh="太晚了")', False),
        ("Invalid(_LATE.say(language))", False),
        ("Busy.of(LOCKED)", False),
    ],
)
def test_an_error_in_english_alone_is_told_from_one_that_is_not(source, lacks):
    assert bool(list(lacking_chinese(ast.parse(source)))) == lacks


def test_every_pattern_that_a_field_must_match_has_words():
    given = (
        node.value
        for path, tree in TREES.items()
        if not path.startswith((*FOR_PROGRAMS, "kind/judge/"))
        for node in ast.walk(tree)
        if isinstance(node, ast.keyword) and node.arg == "pattern"
    )
    patterns = {each.value for each in given if isinstance(each, ast.Constant)}
    assert patterns | {f"^{SKIN_NAME}$"} == PATTERNS.keys()


def test_the_terminal_and_the_page_have_words_for_the_same_occasions():
    script = (ROOT / "actors/server/dashboard/static/shell/words.js").read_text(encoding="utf-8")
    assert set(Trigger) <= OCCASIONS.keys()
    for code, phrase in OCCASIONS.items():
        assert f'{code}: ["{phrase.zh}", "{phrase.en}"]' in script
