import pytest

from kind.mind.text import words


def test_chinese_gives_characters_and_pairs_and_english_gives_words():
    assert words.terms("重跑gen-ITGC后") == ["重", "跑", "重跑", "gen", "itgc", "后"]


def test_case_width_and_punctuation_fold_away():
    assert words.fold("Ｈｅｌｌｏ,  World！") == "hello world"
    assert words.fold("🐱") != words.fold("🐶")


def test_a_query_drops_common_words_unless_it_has_no_others():
    assert words.query_terms("where is my cat, my cat?") == ["cat"]
    assert words.query_terms("who am I") == ["who", "am", "i"]


@pytest.mark.parametrize(
    ("text", "otherwise", "language"),
    [("明天有interview", "en", "zh"), ("good night", "zh", "en"), ("ok", "zh", "zh")],
)
def test_the_language_of_a_message(text, otherwise, language):
    assert words.language_of(text, otherwise) == language


def test_tokens_are_counted_high():
    assert [words.count_tokens(text) for text in ("", "abcd", "猫", "猫猫")] == [0, 2, 2, 3]
