import pytest

from kind.judge.rules import instructions


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("以后话少点，一两句就行", "length"),
        ("回复短一点", "length"),
        ("别那么啰嗦", "length"),
        ("叫我小林就行", "address"),
        ("以後叫我阿林吧", "address"),
        ("别叫我宝宝", None),
        ("以后别用表情了", None),
        ("别老是问我问题", None),
        ("以后用英文跟我聊", None),
        ("以后不要给我建议", None),
        ("Call me Lin.", "address"),
        ("From now on, write less", "length"),
        ("please keep your replies short", "length"),
        ("Stop using emojis", None),
        ("never end with a question", None),
        ("Always answer in Chinese", None),
        ("don’t call me babe", None),
    ],
)
def test_a_standing_instruction_is_quoted_whole(text, slot):
    assert instructions.read(text) == [(text, slot, None)]


@pytest.mark.parametrize(
    "text",
    [
        "明天八点叫我起床",
        "叫我干嘛",
        "以后再说吧",
        "以后我要早睡",
        "别提了，累死了",
        "别提多开心了",
        "别提醒我了",
        "以后别给我发消息了",
        "他说以后别提这件事",
        "用英文回答这个问题",
        "call me tomorrow",
        "call me crazy",
        "don't mention it",
        "never mind",
        "I always write less at night",
        "She said never mention the war",
        "stop messaging me",
        "tell me again",
        "ask me anything",
        "别提了，以后再说",
        "老板说，以后别提加薪",
        "Mom told me, never talk about money",
        "Don't tell me you forgot again",
        "I don't want to talk about it",
        "别提有多开心了",
        "昨晚的球赛别提了",
        "别提那么重的东西",
        "叫我如何是好",
        "Don't mention this to anyone",
        "Don't talk about yourself like that",
        "call me anytime",
    ],
)
def test_idioms_one_off_requests_and_hearsay_are_no_instructions(text):
    assert instructions.read(text) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("别再提我前男友了", "前男友"),
        ("以后别提前任", "前任"),
        ("别再提前女友了", "前女友"),
        ("以后别提高考", "高考"),
        ("以后不要跟我聊减肥的事", "减肥"),
        ("离婚的事以后别提了", "离婚"),
        ("离婚的事，以后别提了", "离婚"),
        ("那个事你忘了吧，以后也别提", ""),
        ("别再提他了", ""),
        ("我不想再聊考研了", "考研"),
        ("Please don't mention my ex again", "ex"),
        ("never bring Tom up", "tom"),
        ("stop asking about the divorce", "divorce"),
        ("never bring him up", ""),
        ("I don't want to talk about Tom anymore", "tom"),
        ("never mention Tom, and don't bring up Ann", "tom or ann"),
        ("Forget that and never mention it again", ""),
    ],
)
def test_a_ban_names_its_subject_or_points_back(text, words):
    assert [each.bans for each in instructions.read(text)] == [words]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("现在可以提前男友了", ["前男友"]),
        ("可以用表情了", ["表情"]),
        ("取消话少点的要求", ["话少点"]),
        ("you can talk about it again", [""]),
        ("You can talk about my ex again", ["ex"]),
        ("可以提前男友了吗？", []),
        ("You can mention Tom and Ann again", ["tom", "ann"]),
        ("You can use it now", []),
        ("you can bring it now", []),
        ("我忙完了，可以聊天了", []),
        ("可以提交了", []),
        ("那不算了", []),
    ],
)
def test_lifting(text, words):
    assert instructions.lifted(text) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("那个事你忘了吧，以后也别提", ""),
        ("把我刚才说的忘掉", ""),
        ("忘掉我流产的事", "流产"),
        ("把关于阿杰的记忆删掉", "阿杰"),
        ("forget what I just said", ""),
        ("Please forget what I told you about Tom", "tom"),
        ("forget that I'm pregnant", "pregnant"),
        ("我忘了带钥匙", None),
        ("忘了带伞", None),
        ("别忘了吃药", None),
        ("我把那件事忘了", None),
        ("把这个文件删掉", None),
        ("删掉刚才那条", ""),
        ("Delete my last message", ""),
        ("forget about work, let's have fun", None),
        ("forget it", None),
        ("forget about it", None),
        ("don't forget the milk", None),
        ("I always forget my keys", None),
    ],
)
def test_a_request_to_forget(text, words):
    assert instructions.to_forget(text) == words


@pytest.mark.parametrize(
    ("text", "plain", "explicit"),
    [
        ("好", True, False),
        ("是的，删掉吧", True, True),
        ("删除", True, True),
        ("Yes please!", True, False),
        ("erase it", True, True),
        ("都删了吧", True, True),
        ("yes, forget it", True, True),
        ("forget it", False, False),
        ("忘了", False, False),
        ("好？", False, False),
        ("不要删", False, False),
        ("好吧我再想想", False, False),
        ("yes but not the first", False, False),
    ],
)
def test_only_a_whole_yes_agrees(text, plain, explicit):
    assert instructions.agrees(text, explicitly=False) is plain
    assert instructions.agrees(text, explicitly=True) is explicit


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("以后别提我爸和我妈", ["爸", "妈"]),
        ("别再提我妈了，我今天很烦", ["妈"]),
        ("不要再说我前男友了", ["前男友"]),
        ("别问我考研的事了", ["考研"]),
        ("Never mention Tom and Ann again", ["tom", "ann"]),
        ("don't mention Tom, Ann or my ex.", ["tom", "ann", "ex"]),
        ("never mention Tom and keep it short", ["tom"]),
        ("Never bring up Dr. Smith again", ["dr. smith"]),
        ("Can you not bring up my dad?", ["dad"]),
        ("I'd rather you didn't mention my ex", ["ex"]),
        ("I don't want you to mention my trip to Paris", ["trip to paris"]),
    ],
)
def test_a_ban_covers_each_subject_that_it_names(text, subjects):
    assert [each.subjects for each in instructions.read(text)] == [subjects]
