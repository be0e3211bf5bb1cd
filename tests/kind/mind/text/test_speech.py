import pytest
from hypothesis import given
from hypothesis import strategies as st

from kind.mind.text import speech


def test_chat_is_cut_at_natural_pauses():
    text = "今天路过一家很小的旧书店，门口趴着一只橘猫。我一下就想起你了！"
    assert speech.split([text, " "]) == [
        "今天路过一家很小的旧书店",
        "门口趴着一只橘猫。我一下就想起你了！",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "你之前说「明天下午三点面试，好紧张，真的好紧张，怎么办才好」",
        "You said, “I have a job interview tomorrow. It's at 3pm. I'm so nervous, truly I am”",
        "这篇写得很好，值得慢慢看一遍，你有空再看：https://example.org/a,b",
        "先运行这一句看看有没有报错，然后再告诉我结果：`make test`",
        "这是一段很长的解释，需要完整地读下去。" * 6,
    ],
)
def test_quotations_links_code_and_explanations_stay_whole(text):
    assert speech.split([text]) == [text]


LONG = "I remember that your next appointment at the clinic, after lunch, is"


@pytest.mark.parametrize(
    "middle",
    [
        "with Dr. Okafor",
        "with Prof. Li and Mrs. Brown",
        "with J. R. Okafor",
        "with Jane Okafor, Ph.D. Monday",
        "near St. Mary's",
        "with someone, e.g. Jane,",
        "at 9 a.m. Monday",
        "at 9p.m. Monday",
        "with the U.S. Navy",
        "in room No. 5",
        "on Jan. 3",
        "about 2 tbsp. of syrup",
    ],
)
def test_an_abbreviation_is_no_pause(middle):
    text = f"{LONG} {middle} at the main building."
    assert speech.split([text]) == [text]


@pytest.mark.parametrize(
    "bubbles",
    [
        [
            "Here is what I would try first for the next few days: 1. Sleep earlier than usual.",
            "2. Walk after lunch.",
        ],
        [f"{LONG} for two things: a. Your knee.", "b. Your back."],
        [f"{LONG} also for this.", "3. Ask about your knee."],
        [f"{LONG} for 1. Your knee and 2. Your back."],
        ["这几天可以先试试下面这两个办法：1. 早点睡觉；", "2. 午饭以后出去走一走。"],
    ],
)
def test_a_label_stays_with_its_item(bubbles):
    assert speech.split([" ".join(bubbles)]) == bubbles


@pytest.mark.parametrize(
    "ending",
    ["at 12.", "at 9:30.", "in 2027.", "a no.", "where we sat.", "at Anna's.", "with Dr. Li."],
)
def test_a_sentence_still_ends_after_a_number_or_a_short_word(ending):
    bubbles = [f"{LONG} {ending}", "Bring your card and the letter."]
    assert speech.split([" ".join(bubbles)]) == bubbles


def test_chat_with_no_capitals_is_still_cut():
    bubbles = [f"{LONG.lower()} with dr. okafor.", "bring your card and the letter."]
    assert speech.split([" ".join(bubbles)]) == bubbles


def test_cutting_never_makes_more_than_four_bubbles():
    texts = ["今天路过一家很小的旧书店，门口趴着一只很胖的橘猫"] * 3
    assert speech.split(texts) == texts


@given(st.text('猫好abA12 ，。！?.「」“”"', max_size=90))
def test_cutting_loses_no_words(text):
    def kept(words):
        return words.replace(" ", "").replace("，", "")

    assert kept("".join(speech.split([text]))) == kept(text)


@pytest.mark.parametrize(
    ("draft", "earlier", "same"),
    [
        ("面试怎么样？", "今天面试顺利吗", True),
        ("想问问你面试结果如何", "面试怎么样？", True),
        ("How did the interview go?", "Hey, I hope your interview went well today", True),
        ("晚饭吃了什么", "面试怎么样？", False),
        ("How did the exam go?", "How did the interview go?", False),
        ("I read chapter 4", "I read chapter 3", False),
        ("怎么样？", "怎么样？", True),
    ],
)
def test_a_repeat_is_about_the_same_things_in_any_words(draft, earlier, same):
    assert speech.repeats(draft, earlier) is same
