import pytest

from kind.judge.rules import statements


@pytest.mark.parametrize(
    ("text", "subject", "importance"),
    [
        ("我叫林晓", "identity", 3),
        ("我今年28岁", "identity", 3),
        ("我是成都人", "identity", 3),
        ("我对花生过敏", "health", 3),
        ("我對海鮮過敏", "health", 3),
        ("对芒果过敏", "health", 3),
        ("我有点乳糖不耐", "health", 3),
        ("记住：我花粉过敏", "health", 3),
        ("医生说我对青霉素过敏", "health", 3),
        ("我女儿对花生过敏", "people", 3),
        ("Fun fact: I love jazz", "tastes", 2),
        ("As I said, I hate crowds", "tastes", 2),
        ("我有哮喘", "health", 3),
        ("我特别怕狗", "health", 3),
        ("我在一家游戏公司上班", "work", 3),
        ("我是护士", "work", 3),
        ("我现在住在杭州", "home", 3),
        ("我妹妹叫小雨", "people", 3),
        ("我养了一只橘猫，叫年糕", "people", 3),
        ("我不喜欢吃香菜", "tastes", 2),
        ("我最喜欢的电影是千与千寻", "tastes", 2),
        ("我从来不喝咖啡", "habits", 2),
        ("我每天早上跑步", "habits", 2),
        ("My name is Lin.", "identity", 3),
        ("I’m severely allergic to shellfish.", "health", 3),
        ("im vegetarian", "identity", 3),
        ("I work at a small bakery", "work", 3),
        ("I'm a night nurse", "work", 3),
        ("We moved to Leeds last spring", "home", 3),
        ("My sister is called Mia", "people", 3),
        ("I can't stand crowded places.", "tastes", 2),
        ("I hate horror films. They keep me up.", "tastes", 2),
        ("I never drive at night", "habits", 2),
    ],
)
def test_a_standing_statement_is_quoted(text, subject, importance):
    assert [each[:3] for each in statements.read(text)] == [(text, subject, importance)]


@pytest.mark.parametrize(
    "text",
    [
        "我喜欢你",
        "我爱死这个天气了",
        "我叫了外卖",
        "我叫他别来了",
        "我在忙工作",
        "我现在在哪上班来着",
        "我对什么过敏？",
        "他说我对花生过敏",
        "如果我住在海边就好了",
        "她发来一句「我喜欢猫」",
        "我是医生，开玩笑的",
        "我每天都想死",
        "今天好累",
        "他对花生过敏",
        "最近好多人花粉过敏",
        "我朋友说我喜欢吃鱼",
        "小王：我住在北京",
        "我住在杭州，对不对？",
        "I live in Paris, right?",
        "Do I like jazz",
        "My sister thinks I love jazz",
        "Dear hiring manager, I am a nurse. I live in Leeds.",
        "Proofread this: I live in Paris. I love cheese.",
        "I love it!",
        "I love how you put that",
        "Do I like jazz?",
        "I'm a bit tired",
        "I never thought of that",
        "I only wanted to help",
        "She said I love drama",
        "Imagine I live in Paris",
        "*I am a doctor in this story*",
        "I always want to kill myself",
        "I like tea. " + "x " * 600,
    ],
)
def test_what_is_asked_supposed_quoted_or_passing_is_no_statement(text):
    assert statements.read(text) == []


def test_each_subject_in_a_message_is_its_own_statement():
    found = statements.read("今天好累。我对花生过敏。我住在杭州。晚上吃什么？")
    assert [each.quote for each in found] == ["我对花生过敏。", "我住在杭州。"]


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("说错了，我妹妹叫小雨，不是小雪", ("小雪", "小雨")),
        ("打错了，不是杭州，是苏州", ("杭州", "苏州")),
        ("Sorry, my sister is Mia, not Maya", ("Maya", "Mia")),
        ("oops I meant Leeds not York.", ("York", "Leeds")),
        ("不是不想去，是没时间", None),
        ("It's fun, not work", None),
    ],
)
def test_a_correction_admits_a_slip_and_names_both_words(text, slip):
    assert statements.correction(text) == slip


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("What do you know about me?", True),
        ("你都知道我些什么？", True),
        ("关于我，你记得什么", True),
        ("你对我了解多少", True),
        ("what do you know about metal?", False),
    ],
)
def test_a_question_about_oneself(text, asks):
    assert statements.asks_for_profile(text) is asks
