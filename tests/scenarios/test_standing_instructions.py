"""What the owner says of themselves, and asks of Kin, lasts."""

import json

import pytest

from tests.scenarios.steps import send, settings_for, texts, urge
from tests.support.fakes.claims import fact, learn
from tests.support.fakes.model import call

BRIEF = "以后话少点，一两句就行"
DEBT = "I owe Tom 5000 pounds from poker"


def profile(kin):
    sections = kin.call("profile.read")["sections"]
    return {each["key"]: [line["text"] for line in each["facts"]] for each in sections}


def last_prompt(model, task="reply"):
    """The latest briefing, without the instructions, which have to name what they ban."""
    briefing = model.briefings[task][-1] | {"owner_instructions": None}
    return json.dumps(briefing, ensure_ascii=False)


@pytest.mark.parametrize(
    ("said", "question", "answer"),
    [
        (
            ["我对花生过敏，晚饭吃什么好？", "今天好累", "我住在杭州", "叫我小林就好"],
            "你知道我什么",
            "你跟我说过这些：\n\n你的要求\n- 叫我小林就好\n\n健康\n- 我对花生过敏"
            "\n\n住处\n- 我住在杭州",
        ),
        (
            ["I live in York", "I love jazz", "We moved to Leeds"],
            "hey, what do you know about me?",
            "This is what you have told me:\n\nHome\n- We moved to Leeds"
            "\n\nLikes and dislikes\n- I love jazz",
        ),
    ],
)
def test_with_no_model_kin_says_at_once_what_it_was_told(rig, said, question, answer):
    kin = rig()
    for text in (*said, question):
        kin.chat(text)
    assert texts(kin, "notice").count(answer) == 1


def test_what_is_asked_supposed_reported_or_pasted_is_not_remembered(rig):
    kin = rig()
    for text in (
        "我对花生过敏吗？",
        "Let's say I live in Paris",
        "我妈说，以后话少点",
        "我同事对海鲜过敏",
        "Tom: I live in Paris\nAnn: never bring up Rome",
        "帮我改一下这段：我叫张三。我住在北京。",
    ):
        kin.chat(text)
    kin.skip(minutes=11)
    assert profile(kin) == {}


def test_a_line_added_to_the_profile_is_not_read_a_second_time(rig):
    kin = rig()
    kin.call("profile.add", id="a", text="I always want short replies", kind="instruction")
    kin.call("profile.add", id="b", text="I live in Leeds. I love jazz.", subject="home")
    kin.skip(minutes=11)
    assert profile(kin) == {
        "instructions": ["I always want short replies"],
        "home": ["I live in Leeds. I love jazz."],
    }


def test_an_instruction_holds_from_its_own_turn_until_it_is_lifted(rig, model):
    kin = rig(model.settings)
    learn(kin, model, "我对花生过敏", fact("我对花生过敏", subject="health", importance=3))
    kin.chat(BRIEF)
    for number in range(15):
        kin.chat(f"今天看到第{number}章了")
    assert [each["owner_instructions"] for each in model.briefings["reply"]] == [[BRIEF]] * 16
    assert list(profile(kin).items()) == [("instructions", [BRIEF]), ("health", ["我对花生过敏"])]
    kin.chat("不用话少了，正常说就行")
    assert "owner_instructions" not in model.briefings["reply"][-1]


@pytest.mark.parametrize(
    ("given", "lifting", "left"),
    [
        (BRIEF, "之前说的话少点不算了", []),
        (BRIEF, "话可以多一点了", ["话可以多一点了"]),
        ("Keep it short from now on", "You don't have to keep it short anymore", []),
        ("叫我小林就好", "别叫我小林了", ["别叫我小林了"]),
        ("别叫我宝贝", "别叫我宝贝", ["别叫我宝贝"]),
        ("don't call me babe", "you can call me babe again", ["you can call me babe again"]),
        ("never bring up Tom", "You can talk about it again", []),
        ("never bring up Tom", "don't call me Tom", ["don't call me Tom", "never bring up Tom"]),
    ],
)
def test_lifting_with_no_model(rig, given, lifting, left):
    kin = rig()
    kin.chat(given)
    assert profile(kin) == {"instructions": [given]}
    kin.skip(minutes=1)
    kin.chat(lifting)
    assert sorted(profile(kin).get("instructions", [])) == left


def test_a_model_keeps_and_lifts_what_the_rules_cannot_read(rig, model):
    kin, text = rig(model.settings), "Speak like a pirate"
    model.script("reply", call("change_instruction", quote="pirate voice", text=text))
    kin.chat("that pirate voice suits you, make it permanent")
    kin.chat("nice weather")
    assert model.briefings["reply"][-1]["owner_instructions"] == [text]
    model.script("reply", call("change_instruction", quote="enough piracy", ends=text))
    kin.chat("enough piracy")
    assert profile(kin) == {}


def test_a_models_rewording_replaces_the_quotation_and_is_lifted_alike(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("change_instruction", quote="以后话少点", text="每次只回一两句"))
    kin.chat(BRIEF)
    assert profile(kin) == {"instructions": ["每次只回一两句"]}
    kin.chat("以后不用那么简短了")
    assert profile(kin) == {}


def test_a_banned_subject_leaves_the_prompts_until_the_owner_raises_it(rig, model):
    kin = rig(model.settings)
    model.script("reply", {"bubbles": ["That poker debt sounds heavy"]})
    kin.chat(DEBT)
    kin.chat("never bring up Tom or my ex")
    kin.chat("how many pounds is a kilo?")
    assert "poker" not in last_prompt(model)
    assert "poker" not in kin.call("context", query="how many pounds is a kilo?")["text"]
    kin.chat("how much do I owe Tom?")
    assert DEBT in last_prompt(model)
    kin.skip(hours=2)
    kin.chat("good evening")
    assert "poker" not in last_prompt(model)


def test_an_everyday_word_does_not_raise_what_was_banned_by_pointing(rig, model):
    kin = rig(model.settings)
    kin.chat("我去年流产过一次，没告诉家里人")
    kin.chat("那个事你忘了吧，以后也别提")
    kin.chat("别删")
    kin.chat("家里人最近挺好的")
    assert "流产" not in last_prompt(model)
    kin.chat("想跟你说说流产那次")
    assert "没告诉家里人" in last_prompt(model)


@pytest.mark.parametrize("judge", ["rules", "model"])
def test_kin_does_not_write_first_about_a_banned_subject(rig, model, judge):
    kin = rig(settings_for(judge, model))
    kin.hear("别跟我提面包和吉他")
    urge(kin, "面包")
    kin.live(hours=3)
    assert texts(kin) == []
    kin.hear("现在可以提面包了")
    urge(kin, "面包")
    kin.live(hours=3)
    assert "面包" in "".join(texts(kin))


def test_a_draft_that_strays_onto_a_banned_subject_is_withdrawn(rig, model):
    kin = rig(settings_for("model", model))
    model.defaults["draft"] = send("Heard from Tom lately?")
    kin.hear("never bring up Tom")
    desire_id = urge(kin)
    kin.live(hours=3)
    assert (texts(kin), kin.desire(desire_id)["state"]) == ([], "abandoned")


@pytest.mark.parametrize(
    ("given", "lifting", "left"),
    [
        (["never bring up Tom or my ex"], ["You can mention Tom again"], "my ex"),
        (["never bring up Tom or my ex"], ["You can mention my ex again"], "Tom"),
        (
            ["don't mention Tom, Ann or Bob"],
            ["You can mention Ann now", "you can mention Bob now"],
            "Tom",
        ),
        (
            ["Don't bring up my sister's divorce again", "never mention my sister"],
            ["You can mention my sister again"],
            "my sister's divorce",
        ),
    ],
)
def test_allowing_one_subject_leaves_the_others_banned(rig, given, lifting, left):
    kin = rig()
    for text in (*given, *lifting):
        kin.chat(text)
    assert profile(kin) == {"instructions": [f"Don't bring up {left} again"]}


def test_what_is_left_of_a_models_ban_is_still_enforced(rig, model):
    kin, words = rig(model.settings), ["花生", "吉他", "弹琴"]
    for text in ("我对花生过敏", "我喜欢弹琴"):
        learn(kin, model, text, fact(text))
    banning = call("change_instruction", quote="别提", text="回避花生与吉他", banned_words=words)
    model.script("reply", banning)
    for text in ("以后别提花生和吉他", "现在可以提花生了", "早上好"):
        kin.chat(text)
    assert model.briefings["reply"][-1]["owner_instructions"] == ["以后别再提吉他"]
    assert ("过敏" in last_prompt(model), "弹琴" in last_prompt(model)) == (True, False)


def test_a_ban_that_a_model_words_is_enforced_though_it_lists_no_words(rig, model):
    kin, both = rig(model.settings), "never bring up Tom or Ann"
    kin.chat(DEBT)
    kin.chat(both)
    narrowing = call("change_instruction", quote="no big deal", ends=both, text="Never mention Tom")
    model.script("reply", narrowing)
    kin.chat("Ann is no big deal these days")
    kin.chat("how many pounds is a kilo?")
    assert profile(kin) == {"instructions": ["Never mention Tom"]}
    assert "poker" not in last_prompt(model)
