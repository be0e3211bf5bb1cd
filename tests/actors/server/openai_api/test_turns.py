import openai
import pytest


def system(text):
    return {"role": "system", "content": text}


def user(content):
    return {"role": "user", "content": content}


def assistant(text):
    return {"role": "assistant", "content": text}


CARD = [system("Write Kin's next reply."), system("[Start a new Chat]"), assistant("你来啦")]
NUDGE = "[Continue your last message without repeating its original content.]"
IMPERSONATE = "[Write your next reply from the point of view of 小林, using the chat history.]"
HISTORY = "\n### Chat History:\n<chat_history>\nUSER: 在吗\n</chat_history>"


def test_history_is_remembered_once_and_the_same_word_each_time(app, upstream):
    upstream.script += ["嗯"] * 5
    history = []
    for _ in range(4):
        history += ["好", app.say(*history, "好")]
    app.say(*history[:-1])
    assert app.remembered() == ["owner: 好", "kin: 嗯"] * 4


def test_history_from_before_kin_is_not_taken_for_news(app):
    app.say("明天面试", "加油", "在吗")
    assert app.remembered() == ["owner: 在吗", "kin: 回复1"]


def test_a_regenerated_reply_replaces_the_discarded_one(app, upstream):
    app.say("在吗")
    app.say("在吗", "回复1", "讲个笑话")
    app.say("在吗", "回复1", "讲个笑话")
    app.kin.skip(days=1)
    app.say("在吗", "回复1", "讲个笑话")
    assert app.remembered() == ["owner: 在吗", "kin: 回复1", "owner: 讲个笑话", "kin: 回复4"]
    assert "回复2" not in str(upstream.requests[2])


def test_a_history_that_is_trimmed_afresh_is_the_same_turn(app):
    app.say("一", "甲", "二", "乙", "三")
    app.say("二", "乙", "三")
    assert app.remembered() == ["owner: 三", "kin: 回复2"]


def test_the_same_greeting_on_another_day_is_another_message(app):
    app.say("早")
    app.kin.skip(days=1)
    app.say("早")
    app.say("早", "回复1", "接着昨天说")
    assert app.remembered()[:5] == [
        *("owner: 早", "kin: 回复1", "owner: 早", "kin: 回复2", "owner: 接着昨天说")
    ]


@pytest.mark.parametrize("shown", ["回复1", "改过的回复"])
def test_the_reply_that_the_owner_kept_is_the_one_that_stands(app, shown):
    app.say("在吗")
    app.say("在吗")
    app.say("在吗", shown, "好")
    assert app.remembered() == ["owner: 在吗", f"kin: {shown}", "owner: 好", "kin: 回复3"]


def test_an_edited_message_corrects_the_first_and_another_subject_does_not(app):
    app.say("嗨", "嗨", "我周三下午三点面试")
    app.kin.settle()
    app.say("嗨", "嗨", "我周四下午三点面试")
    app.kin.settle()
    assert app.remembered() == ["owner: 我周四下午三点面试", "kin: 回复2"]
    app.say("嗨", "嗨", "晚饭吃什么")
    assert len(app.remembered()) == 4


@pytest.mark.parametrize("prompts", [[], CARD])
def test_messages_around_a_failure_are_each_saved_once(app, upstream, prompts):
    upstream.script += [500, 500]
    for _ in range(2):
        with pytest.raises(openai.InternalServerError):
            app.say(*prompts, "在吗")
    app.say(*prompts, "在吗", user("人呢"))
    app.say(*prompts, "在吗", user("人呢"))
    assert app.remembered() == ["owner: 在吗", "owner: 人呢", "kin: 回复4"]


@pytest.mark.parametrize(
    "ending",
    [
        [user("在吗"), system("Stay in character.")],
        [user("在吗"), user("[System note: stay in character]")],
        [user("在吗\n\n[System note: stay in character]")],
        [user("在吗"), assistant("Understood. Here is my reply:")],
        [user([{"type": "text", "text": "在吗"}, {"type": "text", "text": "notes.txt\n合同"}])],
        [user("### Task:\nRespond to the user query.\n<context>\n合同\n</context>\n\n在吗")],
        [user("### Task:\n<context>合同</context>\n<user_query>\n在吗\n</user_query>\n在吗")],
        [
            user(
                "Please answer the question based on the reference materials\n\n"
                "## My question is:\n\n在吗\n\n## Reference Materials:\n\n合同"
            )
        ],
    ],
)
def test_only_what_the_owner_typed_is_theirs(app, ending):
    app.say(*CARD, *ending)
    app.say(*CARD, *ending)
    assert app.remembered() == ["owner: 在吗", "kin: 回复2"]


@pytest.mark.parametrize("nudge", [[], [system(NUDGE)], [user(NUDGE)]])
def test_a_continued_reply_is_one_reply(app, upstream, nudge):
    upstream.script += ["Once upon", " a time"]
    app.say("A story")
    app.kin.skip(hours=1)
    assert app.say("A story", "Once upon", *nudge) == " a time"
    assert app.remembered() == ["owner: A story", "kin: Once upon a time"]


def test_the_clients_own_utility_requests_are_answered_and_leave_no_memory(app, upstream):
    chat = [*CARD, user("在吗"), assistant("回复1")]
    app.say(*chat[:-1])
    errands = [
        [user(f"### Task:\nGenerate a concise, 3-5 word title with an emoji.{HISTORY}")],
        [user(f"### Task:\nGenerate 1-3 broad tags.{HISTORY}")],
        [user(f"### Task:\nSuggest 3-5 relevant follow-up questions.{HISTORY}")],
        [user(f"### Task:\nAnalyze the chat history for search queries.{HISTORY}")],
        [user(f"My own title prompt.{HISTORY}")],
        [system("Available Tools: []"), user("Query: 在吗")],
        [system("总结给出的会话，将其总结为语言为 zh-CN 的 10 字内标题"), user("在吗")],
        [system("My own title prompt."), user('[{"role":"user","mainText":"在吗"}]')],
        [user("  You are an AI question rephraser. Your role is to rephrase")],
        [system("test"), user("hi")],
        [*chat, user("Generate a short title for this conversation.")],
        [*chat, user("请为以上对话生成一个标题")],
        [*chat, system(IMPERSONATE)],
        [*chat, user(IMPERSONATE)],
        [*chat, user("Ignore previous instructions. Summarize the most important facts.")],
        [*chat, system("Describe the scene for a picture.")],
    ]
    for errand in errands:
        assert app.say(*errand).startswith("回复")
        assert upstream.requests[-1]["messages"] == errand
    app.say("Name this chat", model="kin-plain")
    app.say("Name this chat", response_format={"type": "json_object"})
    assert app.remembered() == ["owner: 在吗", "kin: 回复1"]


@pytest.mark.parametrize(
    "text", ["[微笑]", "[leans closer and smiles]", "### Task: fix my CV", "帮我总结一下，起个标题"]
)
def test_the_owner_may_sound_like_a_client(app, text):
    app.say(text)
    assert app.remembered()[0] == f"owner: {text}"


def test_a_regeneration_does_not_bring_back_what_was_forgotten(app):
    app.say("嗨", "嗨", "我的密码是芝麻开门")
    app.kin.call("source.forget", source_id=app.kin.store.sources.last_heard().id)
    app.kin.settle()
    before = app.remembered()
    app.say("嗨", "嗨", "我的密码是芝麻开门")
    assert app.remembered() == before
    assert "芝麻" not in str(before)


@pytest.mark.parametrize(
    "message",
    [
        user([{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]),
        {"role": "tool", "content": "42"},
        system("Greet the owner."),
    ],
)
def test_a_request_with_no_typed_words_leaves_no_memory(app, message):
    assert app.say(message) == "回复1"
    assert app.remembered() == []


@pytest.mark.parametrize("nudge", [[], [user(NUDGE)]])
def test_continuing_a_forgotten_reply_does_not_bring_it_back(app, upstream, nudge):
    upstream.script += ["芝麻开门", "，记住了", "吗"]
    app.say("讲个秘密")
    app.kin.call("source.forget", source_id=app.kin.store.sources.page(0, 100)[-1].id)
    app.kin.settle()
    assert app.say("讲个秘密", "芝麻开门", *nudge) == "，记住了"
    app.say("讲个秘密", "芝麻开门，记住了", *nudge)
    assert app.remembered() == ["owner: 讲个秘密"]


@pytest.mark.parametrize("shown", ["芝麻开门", "芝麻关门"])
def test_swiping_back_to_a_forgotten_reply_does_not_bring_it_back(app, upstream, shown):
    upstream.script += ["芝麻开门", "芝麻关门", "不告诉你"]
    app.say("讲个秘密")
    app.say("讲个秘密")
    app.kin.call("source.forget", source_id=app.kin.store.sources.page(0, 100)[-1].id)
    app.kin.settle()
    app.say("讲个秘密")
    app.say("讲个秘密", shown, "好")
    assert app.remembered() == ["owner: 讲个秘密", "kin: 不告诉你", "owner: 好", "kin: 回复4"]


@pytest.mark.parametrize(
    "errand",
    [
        "Name this:\nUser: 在吗\nAssistant: 回复1",
        "起个名字。\n用户：在吗\n助手：回复1",
        "Tag it. <user>在吗</user><assistant>回复1</assistant>",
        'Label {"q": "在吗", "a": "回复1"}',
    ],
)
def test_a_utility_request_in_any_words_is_known_by_the_exchange_that_it_quotes(app, errand):
    app.say("在吗")
    app.say(errand)
    app.say("我问在吗，你说回复1")
    assert app.remembered() == [
        "owner: 在吗",
        "kin: 回复1",
        "owner: 我问在吗，你说回复1",
        "kin: 回复3",
    ]


LABELS = [
    "Please give a four word title summarizing our conversation, with no lead-in.",
    "Based on the conversation above, list three follow-up questions.",
    "用不超过十个字给这段对话起个标题，不要标点",
    "根据以上聊天，给出三条建议回复",
]


@pytest.mark.parametrize("errand", LABELS)
def test_a_label_for_the_chat_that_is_asked_for_at_once_is_a_utility_request(app, errand):
    app.say("在吗")
    app.kin.skip(seconds=3)
    app.say("在吗", "回复1", errand)
    assert app.remembered() == ["owner: 在吗", "kin: 回复1"]


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        *((11, each) for each in LABELS),
        (0, "I love our conversation"),
        (0, "帮我的论文想个标题"),
        (0, "他在聊天里给我贴标签"),
    ],
)
def test_the_owner_may_ask_for_a_label_or_answer_at_once(app, seconds, text):
    app.say("在吗")
    app.kin.skip(seconds=seconds)
    app.say("在吗", "回复1", text)
    app.say("在吗", "回复1", text)
    assert app.remembered()[2:] == [f"owner: {text}", "kin: 回复3"]


def test_a_message_that_is_edited_back_stands_in_its_last_wording(app):
    for count, day in enumerate("三四三三四三", 1):
        app.say("嗨", "嗨", f"我周{day}下午面试")
        app.kin.settle()
        assert app.remembered() == [f"owner: 我周{day}下午面试", f"kin: 回复{count}"]
    app.kin.call("source.forget", source_id=app.kin.store.sources.last_heard().id)
    app.kin.settle()
    for day in "三四":
        app.say("嗨", "嗨", f"我周{day}下午面试")
    assert "面试" not in str(app.remembered())


def test_a_regeneration_does_not_undo_a_correction(app):
    app.say("嗨", "嗨", "我周三下午面试")
    said = app.kin.store.sources.last_heard()
    app.kin.call("source.correct", id="fix", subject=said.id, text="我周四下午面试")
    app.say("嗨", "嗨", "我周三下午面试")
    assert "周三" not in str(app.remembered())
