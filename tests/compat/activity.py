"""A small made-up life that leaves a row in every table, and ends in the middle of a reply."""

import sqlite3
from contextlib import ExitStack, closing, contextmanager

import httpx

from kind.mind.contact.pairing import ChannelPairing
from kind.mind.history import Cause
from kind.mind.observations import Observation
from tests.browser.homes import bond, chat, doings, graph, growth, memory, now, upkeep
from tests.support import media
from tests.support.fakes.chat_model import FakeChatModel
from tests.support.fakes.embeddings import FakeEmbeddings
from tests.support.fakes.model import SPEAK, WAIT, FakeModel, call
from tests.support.harness import START, Rig

SETTINGS = 'language = "zh"\ntimezone = "Asia/Shanghai"\n'
ANSWERS = {
    "compact": {"summary": "聊了年糕、换工作和搬家"},
    "plan": {"plans": []},
    "review": {"verdict": "keep", "version": 1, "reason": "还没做完"},
    "review a step": {"action": "wait", "reason": "搬完家再说"},
    "weigh a result": {"action": "keep", "reason": "以后再说"},
}
SECRET = "备用钥匙藏在门口的绿萝底下"  # kept, for a later version to forget
LAST_WORDS = "帮我列一张搬家当天的清单"  # heard, and not yet answered


def live(home, crashed):
    """Leaves the home's files in `home`, and its database in `crashed`. Gives the last time."""
    with ExitStack() as running:
        fakes = (FakeModel(), FakeEmbeddings(), FakeChatModel())
        model, embeddings, upstream = (running.enter_context(closing(each)) for each in fakes)
        model.defaults |= ANSWERS
        usual = SETTINGS + model.settings + embeddings.settings() + doings.settings(model)
        with _chapter(home, usual, None) as kin:
            for part in (chat, memory, graph, doings, growth, bond, upkeep, now):
                part.furnish(kin, model, "zh")
            _remember(kin)
            _work(kin)
            _pair_and_observe(kin)
            _show_and_import(kin)
            _set_repeats(kin)
        with _chapter(home, SETTINGS, kin) as kin:
            _be_known(kin)
        with _chapter(home, usual + upstream.settings(), kin) as kin:
            _talk_through_an_app(kin)
        small = "[continuity]\nwindow_tokens = 1500\n[conversation]\nsilence = true\n"
        with _chapter(home, usual + small, kin) as kin:
            _talk_at_length(kin, model)
        with _chapter(home, usual + '[contact]\nchannel = "host"\n', kin) as kin:
            _leave_a_desire_with_a_host(kin, model)
            _crash(kin, model, crashed)
            return kin.now()


@contextmanager
def _chapter(home, settings, before):
    with closing(
        Rig(home, settings, at=before.clock.now().isoformat() if before else START)
    ) as kin:
        if before:
            kin.new_id = before.new_id
        yield kin


def _remember(kin):
    kin.call("memory.append", text="年糕是一只橘猫。")
    kin.hear(SECRET)
    kin.call("source.forget", source_id=kin.hear("这句话请忘掉"))
    kin.call("source.correct", id="floor", subject=kin.hear("新家在五楼"), text="新家在六楼")
    long = kin.hear("如果拿到签证就去柏林。" + "这件事我想了很久。" * 100)
    for number in range(12):
        kin.hear(f"第{number}箱收好了", role=("kin", "owner")[number % 2])
    kin.call("context", query="签证")
    kin.call("memory.used", source_ids=[long], evidence_id=kin.hear("签证还没消息"))


def _show_and_import(kin):
    photo = media.send(kin, media.PHOTO, text="年糕在窗台上")
    media.send(kin, media.attached("纸箱，胶带".encode(), "清单.txt"), reply_to=photo)
    past = {"role": "owner", "at": "2025-05-01T20:00+08:00"}
    messages = [
        past | {"id": "friend", "text": "周六去爬山吗", "thread": "wechat:老王"},
        past | {"id": "fiction", "text": "我是一名船长", "story": True},
    ]
    kin.call("message.add_many", messages=messages)


def _set_repeats(kin):
    first = {"at": "2026-09-25T09:00+08:00", "rrule": "FREQ=YEARLY", "calendar": "lunar"}
    kin.call("reminder.set", id="moon", text="中秋给家里打电话", routine=True, **first)


def _be_known(kin):
    """Under the rules, which need no script."""
    slip = ("我妹妹叫小雨", "说错了，我妹妹叫小语，不是小雨")
    for text in (*slip, "以后别再提减肥的事", "我的生日是10月8日"):
        kin.chat(text)
        kin.skip(minutes=2)
    labels = {"subject": "health", "importance": 3, "cues": ["点菜", "海鲜"]}
    said = [kin.hear("虾我是碰不得的")]
    kin.call("fact.add", command_id="shrimp", text="对虾过敏", evidence_ids=said, **labels)


def _work(kin):
    said = {"evidence_ids": [kin.hear("先说结论的那份很清楚")], "reason": "对方说清楚"}
    recipe = {"title": "先给结论", "applies_when": "整理资料时", "success": "不用追问"}
    method = kin.call("method.propose", steps=["第一行写结论"], **recipe, **said)
    kin.call("method.use", method_id=method["id"], occasion="租房", worked=True, **said)
    task_id = kin.call("task.open", id="van", title="订搬家的车")["id"]
    step = {"kind": "tool_result", "status": "succeeded", "text": "问了两家"}
    kin.call("task.report", id="asked", task_id=task_id, **step)
    kin.call("task.close", id=task_id, outcome="completed")
    for task in kin.call("task.list", state="open")["tasks"]:
        kin.call("task.close", id=task["id"], outcome="completed")


def _pair_and_observe(kin):
    """Written as the listener and the executor would, since neither runs here."""
    at, run = kin.now(), kin.call("exploration.list")["explorations"][0]
    seen = Observation(
        id="obs_1", exploration_id=run["id"], place="windows", sha256="ab" * 32, version=1, at=at
    )
    with kin.store.write():
        kin.store.pairings.put(
            ChannelPairing(id="telegram", account="1001", owner="2002").heard(at, "reply-1")
        )
        grounds = kin.store.sources.page(0, 1)
        kin.store.observations.save(seen, Cause("observe", "", at, grounds))


def _talk_through_an_app(kin):
    kin.daemon.web.start()
    try:
        httpx.post(
            f"{kin.daemon.web.url}/v1/chat/completions",
            json={"model": "kin", "messages": [{"role": "user", "content": "换个地方跟你聊"}]},
            headers={"Authorization": f"Bearer {kin.home.token.read_text()}"},
            trust_env=False,
        ).raise_for_status()
    finally:
        kin.daemon.web.stop()


def _leave_a_desire_with_a_host(kin, model):
    kin.skip(hours=(12 - kin.now().astimezone(kin.world.settings.timezone).hour) % 24 + 24)
    kin.want("问问新家的采光")
    model.defaults["appraise"] = SPEAK
    kin.feel(initiative=95)
    kin.skip(minutes=1)
    model.defaults["appraise"] = WAIT
    assert kin.call("contact.claim")["claim"]


def _talk_at_length(kin, model):
    model.script("reply", {"silence": "只是随口一笑"})
    kin.chat("哈哈")
    kin.skip(minutes=2)
    kin.call("continuity.manifest")
    cited = {"evidence_ids": [kin.hear("先去忙一阵")], "reason": "对方要忙"}
    model.script("appraise", WAIT | {"signals": [{"kind": "busy", "minutes": 90} | cited]})
    kin.skip(minutes=2)
    rest = {"command_id": "rest", "rhythm": {"phase": "resting"}}
    kin.call("affect.record", event=rest | cited)


def _crash(kin, model, crashed):
    def copy(_briefing):
        with closing(sqlite3.connect(kin.home.database)) as db:
            db.execute("VACUUM INTO ?", (str(crashed),))
        return model.defaults["reply"]

    kin.call("task.open", id="boxes", title="给箱子编号")
    kin.call("message.add", id=kin.new_id(), role="owner", text="胶带用完了")
    kin.clock.advance(60)
    kin.step("evaluator")  # its proposal waits to be committed
    model.script("reply", call("take_task", title="搬家当天的清单", kind="writing"), copy)
    kin.call("chat.send", id=kin.new_id(), text=LAST_WORDS)
    while not crashed.exists():
        assert kin.step("responder")
