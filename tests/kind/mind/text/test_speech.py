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


def test_cutting_never_makes_more_than_four_bubbles():
    texts = ["今天路过一家很小的旧书店，门口趴着一只很胖的橘猫"] * 3
    assert speech.split(texts) == texts


@given(st.text('猫好ab ，。！?.「」“”"', max_size=90))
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
