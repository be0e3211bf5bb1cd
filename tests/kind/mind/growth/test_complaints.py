import pytest

from kind.mind.growth.complaints import is_complaint
from kind.mind.sources import Role, new_source
from tests.kind.judge.situations import NOW


@pytest.mark.parametrize(
    "text",
    [
        "你每次都是问个问题，跟客服似的",
        "你怎么老是反问我",
        "你总是讲大道理，好烦",
        "能不能别每句都加表情",
        "别再叫我宝宝了",
        "你说话太啰嗦了",
        "我不喜欢你老夸我",
        "You always end on a question, it's exhausting",
        "you sound like a customer service bot",
        "Why do you keep apologising?",
        "Please stop asking how I feel",
    ],
)
def test_a_complaint(text):
    assert is_complaint(new_source("m", Role.OWNER, text, NOW))
    assert not is_complaint(new_source("m", Role.KIN, text, NOW))


@pytest.mark.parametrize(
    "text",
    [
        "哈哈你每次都能逗我笑",
        "你总是在我很烦的时候陪着我",
        "你怎么总是这么可爱",
        "今天跟客服吵了一架",
        "你知道吗，我今天跟客服吵了一架",
        "老板每次都问个没完，好烦",
        "别人总问我什么时候结婚",
        "You always know what to say",
        "I can't stop saying it",
    ],
)
def test_no_complaint(text):
    assert not is_complaint(new_source("m", Role.OWNER, text, NOW))
