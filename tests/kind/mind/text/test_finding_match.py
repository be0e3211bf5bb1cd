import pytest

from kind.mind.explorations import Finding
from kind.mind.text import finding_match

OCTOPUS = ("章鱼有什么特别的", "章鱼有三颗心脏", "章鱼的血液是蓝色的", "章鱼能用腕足尝味道")
BREAD = (
    "How does sourdough rise?",
    "Sourdough rises fastest at 26 degrees",
    "Rye flour feeds a sourdough starter better than white flour",
    "Salt slows the yeast in sourdough",
)
ALIKE = ("tides", "The first fact on tides", "The second fact on tides", "The third fact on tides")


def prints(question, *texts):
    found = [
        Finding(id=str(n), exploration_id="e", source_id="s", text=text)
        for n, text in enumerate(texts)
    ]
    return list(finding_match.fingerprints(found, {"e": question}))


@pytest.mark.parametrize(
    ("result", "words", "told"),
    [
        (OCTOPUS, "你知道吗，章鱼的心脏居然有三个", "0"),
        (OCTOPUS, "蓝色的！章鱼的血", "1"),
        (OCTOPUS, "章鱼有三颗心脏，血液还是蓝色的", "01"),
        (OCTOPUS, "我查了查章鱼有什么特别的", ""),
        (OCTOPUS, "今晚吃章鱼小丸子，味道不错", ""),
        (BREAD, "Keep it at 26 degrees and your sourdough will rise quickest", "0"),
        (BREAD, "Sourdough rises fastest at 30 degrees", ""),
        (BREAD, "Starters do better on RYE than on white flour!", "1"),
        (BREAD, "How is the sourdough? Need more flour or salt?", ""),
        (ALIKE, "Here is the second fact on tides", "1"),
    ],
)
def test_words_tell_a_finding_and_not_its_neighbours(result, words, told):
    said = finding_match.key_terms(words)
    assert "".join(p.finding.id for p in prints(*result) if finding_match.tells(said, p)) == told


@pytest.mark.parametrize(
    ("later", "same"),
    [
        ("At 26 degrees, sourdough rises the fastest", True),
        ("Sourdough rises fastest at 28 degrees", False),
        ("Sourdough rises slowly in a fridge", False),
    ],
)
def test_a_finding_is_known_when_it_is_found_again(later, same):
    [new] = prints("What warmth suits dough?", later)
    assert finding_match.says_no_more(new, prints(*BREAD)[0]) is same
