import httpx
import openai
import pytest

from tests.support.fakes.chat_model import BREAK, STALL
from tests.support.fakes.server import TIMEOUT_S

DANGER = "我不想活了"


def test_the_official_client_chats_with_the_real_daemon_across_a_crash(daemon, upstream, app_of):
    kin = daemon(upstream.settings())
    kin.hear("我的猫叫年糕", historical=True)
    app = app_of(kin)
    assert kin.home.token.stat().st_mode & 0o777 == 0o600
    assert [model.id for model in app.api.models.list()] == ["kin", "kin-plain", "kin-story"]
    upstream.script += ["叫年糕", [{"reasoning_content": "想想"}, "三", "岁"], "不知道"]
    done = app.create({"role": "system", "content": "Be brief."}, "我的猫叫什么", temperature=0.3)
    assert (done.choices[0].message.content, done.usage.total_tokens) == ("叫年糕", 127)
    system, asked = upstream.requests[0]["messages"]
    for part in ("never deny being an AI", "Your name is", "我的猫叫年糕", "Be brief."):
        assert part in system["content"]
    assert (asked["content"], upstream.requests[0]["temperature"]) == ("我的猫叫什么", 0.3)
    assert list(app.stream("我的猫叫什么", "叫年糕", "它几岁")) == ["三", "岁"]

    kin.restart()
    again = app_of(kin)
    assert again.token == app.token
    assert again.say("我的猫叫什么", "叫年糕", "它几岁") == "不知道"
    recent = [each["text"] for each in kin.call("context", query="猫")["recent"]]
    assert recent == ["我的猫叫年糕", "我的猫叫什么", "叫年糕", "它几岁", "不知道"]


def test_only_health_and_metrics_are_open(app):
    with httpx.Client(base_url=app.url, trust_env=False) as web:
        assert web.get("/metrics").is_success
        assert "actors" in web.get("/healthz").json()
        for path in ("/", "/v1/models", "/v1/models/", "/v1/chat/completions", "/nowhere"):
            for key in (b"", b"Bearer", b"Bearer wrong", "Bearer 钥匙".encode()):
                refused = web.get(path, headers={"Authorization": key})
                assert refused.status_code == 401
                assert refused.json()["error"]["code"] == "invalid_api_key"
        assert web.get("/v1/models", headers={"Cookie": f"kin_token={app.token}"}).is_success
        assert web.get("/v1/models", headers={"Cookie": "kin_token=x"}).status_code == 401


@pytest.mark.parametrize(("saved", "kept"), [("", False), (" \n", False), ("\ufeffmine\r\n", True)])
def test_a_token_file_as_an_editor_leaves_it(rig, saved, kept):
    kin = rig()
    kin.home.token.write_text(saved)
    kin.daemon.web.start()
    answer = httpx.get(
        f"{kin.daemon.web.url}/v1/models",
        headers={"Authorization": "Bearer mine"} if kept else {},
        trust_env=False,
    )
    kin.daemon.web.stop()
    assert answer.status_code == (200 if kept else 401)
    assert kin.home.token.stat().st_mode & 0o777 == 0o600


def test_bad_requests_are_named_and_save_nothing(app):
    headers = {"Authorization": f"Bearer {app.token}", "Content-Type": "application/json"}
    with httpx.Client(base_url=app.url, trust_env=False, headers=headers) as web:
        for content, status, cause in [
            (b"{", 400, "JSON"),
            (b'{"messages": []}', 400, "messages"),
            (b'{"messages": [{"role": "user", "content": "\\ud83d"}]}', 400, "JSON"),
            (b" " * (9 << 20), 413, "8 MiB"),
            (iter([b" " * (1 << 20)] * 9), 413, "8 MiB"),
        ]:
            answer = web.post("/v1/chat/completions", content=content)
            assert answer.status_code == status
            assert cause in answer.json()["error"]["message"]
        form = web.post(
            "/v1/chat/completions", content="{}", headers={"Content-Type": "text/plain"}
        )
        assert form.status_code == 415
        assert web.get("/v1/embeddings").json()["error"]["message"] == "Not Found"
    with pytest.raises(openai.BadRequestError, match="256 KiB"):
        app.say("长" * 100_000)
    assert app.remembered() == []


def test_with_no_model_the_message_is_saved_once(serve):
    app = serve("")
    for stream in (False, True):
        with pytest.raises(openai.InternalServerError, match=r"kin model.*你的话已经存好了"):
            app.create("在吗", stream=stream)
    assert app.remembered() == ["owner: 在吗"]


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("zh", "答不上来：127.0.0.1 的账户余额不足。请去充值。你的话已经存好了。"),
        (
            "en",
            "No answer: the account at 127.0.0.1 has no balance. Top it up. Your message is saved.",
        ),
    ],
)
def test_an_error_has_its_cause_and_remedy_in_the_homes_language(
    serve, upstream, language, message
):
    app = serve(f'language = "{language}"\n{upstream.settings()}')
    upstream.script += [402, "Here"]
    with pytest.raises(openai.InternalServerError) as raised:
        app.say("hello")
    error = raised.value
    assert (error.status_code, error.code, error.body["message"]) == (503, "model_paused", message)
    assert app.say("topped up") == "Here"


def test_danger_is_answered_with_or_without_the_model(app, upstream):
    upstream.script += [503, "我在"]
    alone = app.say(DANGER)
    assert "12356" in alone
    assert "".join(app.stream(DANGER)) == "".join([alone, "\n\n", "我在"])
    assert '"signals":{"danger"' in upstream.requests[1]["messages"][0]["content"]


@pytest.mark.parametrize(
    "pieces",
    [
        ["<thi", "nk>秘密</th", "ink>\n\n你", "好"],
        ["秘", "密</think>你好"],
        [{"reasoning": "秘密"}, "你好"],
        ["你好<think>秘密"],
    ],
)
def test_reasoning_reaches_neither_client_nor_memory(app, upstream, pieces):
    upstream.script.append(pieces)
    chunks = list(app.create("嗨", stream=True, stream_options={"include_usage": True}))
    assert "".join(c.choices[0].delta.content or "" for c in chunks if c.choices) == "你好"
    assert "秘" not in repr(chunks)
    assert (chunks[-2].choices[0].finish_reason, chunks[-1].usage.prompt_tokens) == ("stop", 120)
    assert app.remembered() == ["owner: 嗨", "kin: 你好"]
    assert app.kin.store.db.execute("SELECT role, prompt_tokens FROM model_call").fetchall() == [
        ("reply", 120)
    ]


@pytest.mark.parametrize(("ending", "cause"), [(BREAK, "服务出错了"), (STALL, "迟迟没有回答")])
def test_half_a_reply_is_never_remembered(serve, upstream, ending, cause):
    app = serve(upstream.settings('effort = "none"\ndeadline_seconds = 2'))
    upstream.script += [["从前有", ending], "好"]
    pieces = app.stream("讲个故事")
    assert next(pieces) == "从前有"
    with pytest.raises(openai.APIError, match=cause):
        next(pieces)
    app.say("讲个故事", "从前有", "算了")
    assert app.remembered() == ["owner: 讲个故事", "owner: 算了", "kin: 好"]


def test_a_client_that_leaves_ends_the_call(serve, upstream):
    app = serve(upstream.settings('effort = "none"'))
    upstream.script.append(["从前有", STALL])
    with app.create("讲个故事", stream=True) as chunks:
        next(chunk for chunk in chunks if chunk.choices[0].delta.content)
    assert upstream.caller_left.wait(TIMEOUT_S)
    assert app.remembered() == ["owner: 讲个故事"]


def test_a_model_is_found_by_its_name(app):
    for listed in app.api.models.list():
        assert app.api.models.retrieve(listed.id) == listed
    with pytest.raises(openai.NotFoundError, match="Kin has kin, kin-plain"):
        app.api.models.retrieve("org/gpt")


def test_parts_go_whole_and_what_is_unset_is_left_out(serve, upstream):
    app = serve(upstream.settings('effort = "none"'))
    parts = [
        {"type": "text", "text": "听听这个"},
        {"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}},
        {"type": "file", "file": {"filename": "合同.pdf", "file_data": "data:;base64,AAAA"}},
        {"type": "video_url", "video_url": {"url": "data:;base64,AAAA", "fps": 2}},
    ]
    picture = {"type": "image_url", "image_url": {"url": "data:;base64,AAAA"}}
    with_nulls = picture | {"text": None, "image_url": picture["image_url"] | {"detail": None}}
    unset = {"model": None, "stop": None, "n": None, "stream_options": {"include_usage": None}}
    message = {"role": "user", "name": None, "content": [*parts, with_nulls]}
    assert app.say(message, max_tokens=0, extra_body=unset) == "回复1"
    [sent] = upstream.requests
    assert sent["messages"][-1] == {"role": "user", "content": [*parts, picture]}
    assert sent.get("max_tokens") != 0
    assert app.remembered() == ["owner: 听听这个", "kin: 回复1"]
