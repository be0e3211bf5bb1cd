"""The real daemon against a real Synapse. It is one test, so that parallel runs start one."""

import json
import signal
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

import pytest

from kind.client import KinError
from store import Store
from tests.scenarios.steps import urge
from tests.support.fakes.model import SPEAK, FakeModel
from tests.support.fakes.phones import eventually
from tests.support.fakes.server import Held
from tests.support.harness import Process
from tests.support.synapse import PASSWORD, Person, Relay, Synapse

CIPHER = {"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "AwgA", "session_id": "s"}


@dataclass
class Scene:
    synapse: Synapse
    kin: Process
    model: FakeModel
    bot: Person
    owner: Person
    stranger: Person
    store: Store
    room: str = ""

    def log_in(self, password=PASSWORD, url=None):
        typed = {"MATRIX_HOMESERVER": url or self.synapse.url, "user": self.bot.name}
        return self.kin.call("phone.add", name="matrix", credentials=typed | {"password": password})

    def offer(self):
        return next(p for p in self.kin.call("phone.list")["platforms"] if p["name"] == "matrix")

    def pair(self, code):
        """Kin's clock stands until the code is used, or it could lapse on a slow machine."""
        self.owner.call("POST", f"rooms/{self.room}/join", {})
        self.owner.say(self.room, code)
        eventually(lambda: self.offer()["code"] is None)
        self.arrives("配对成功")

    def heard(self):
        return [each for each in self.store.sources.page(0, 1000) if each.channel == "matrix"]

    def stored(self, text):
        return eventually(lambda: [each for each in self.heard() if each.text == text])[-1]

    def texts(self):
        return self.owner.texts(self.room, self.bot)

    def arrives(self, words):
        """Lets seconds pass on Kin's clock until the words are in the room."""
        eventually(lambda: self.kin.skip(seconds=5) or words in "".join(self.texts()))

    def exchange(self, said, answer, **more):
        self.model.script("reply", {"bubbles": [answer]})
        event = self.owner.say(self.room, said, **more)
        self.stored(said)
        self.arrives(answer)
        return event

    def notice(self, room, words):
        def find():
            return [each for each in self.owner.texts(room, self.bot, "m.notice") if words in each]

        return eventually(find)[-1]


@pytest.mark.timeout(300)
def test_a_life_on_matrix(daemon, model, tmp_path):
    with closing(Synapse(tmp_path)) as synapse, ExitStack() as opened:
        kin = daemon(model.settings)
        store = Store(kin.home.database)
        opened.callback(store.db.disconnect)
        people = map(synapse.register, ("kin", "owner", "stranger"))
        scene = Scene(synapse, kin, model, *people, store)
        pairing_begins_in_an_encrypted_room(scene)
        talk_with_typing_a_quote_an_edit_and_a_reaction(scene)
        media_both_ways(scene, tmp_path)
        an_unasked_message_and_a_reminder(scene)
        nothing_is_said_before_a_guest(scene)
        a_long_absence_loses_nothing(scene)
        the_server_restarts(scene)
        the_login_expires(scene)
        a_kill_between_a_send_and_its_receipt(scene)
        the_paired_room_becomes_encrypted(scene)
        assert "Traceback" not in kin.home.log.read_text()


def pairing_begins_in_an_encrypted_room(scene):
    kin, owner, bot = scene.kin, scene.owner, scene.bot
    with pytest.raises(KinError, match="refused that user name and password"):
        scene.log_in("wrong")
    secret = owner.open_chat(bot, encrypted=True)
    owner.post(secret, CIPHER, "m.room.encrypted")
    assert scene.log_in() == {"link": f"https://matrix.to/#/{bot.id}"}
    told = scene.notice(secret, "端到端加密")
    [scene.room] = owner.rooms("invite")
    assert scene.room in told
    scene.pair(scene.offer()["code"])
    files = [path for path in kin.home.path.rglob("*") if path.is_file()]
    assert not any(PASSWORD.encode() in path.read_bytes() for path in files)


def talk_with_typing_a_quote_an_edit_and_a_reaction(scene):
    owner, room = scene.owner, scene.room
    uninvited = scene.stranger.open_chat(scene.bot)
    scene.stranger.say(uninvited, "陌生人的话")
    scene.model.script("reply", writing := Held({"bubbles": ["在呢"]}))
    first = owner.say(room, "周五去杭州")
    scene.stored("周五去杭州")
    scene.kin.tick(seconds=30)
    writing.wait_until_reached()
    eventually(lambda: owner.typists(room) == [scene.bot.id])
    writing.release()
    scene.arrives("在呢")
    eventually(lambda: not owner.typists(room))

    answer = owner.events(room, scene.bot)[-1]["event_id"]
    scene.exchange("真的吗", "真的", **{"m.relates_to": {"m.in_reply_to": {"event_id": answer}}})
    quote = scene.stored("真的吗").quote
    assert (quote.role, quote.text) == ("kin", "在呢")

    edit = {"m.new_content": {"msgtype": "m.text", "body": "周六去杭州"}}
    edit["m.relates_to"] = {"rel_type": "m.replace", "event_id": first}
    owner.say(room, "* 周六去杭州", **edit)
    assert scene.stored("周六去杭州").id == scene.stored("周五去杭州").replaced_by

    liked = {"rel_type": "m.annotation", "event_id": answer, "key": "👍"}
    owner.post(room, {"m.relates_to": liked}, "m.reaction")
    scene.stored("[回应了一条消息：👍]")
    assert uninvited in scene.bot.rooms("invite")

    elsewhere = owner.open_chat(scene.bot)
    owner.say(elsewhere, "别处说的")
    assert room in scene.notice(elsewhere, "配对的房间")
    assert not {"别处说的", "陌生人的话"} & {each.text for each in scene.heard()}
    owner.call("POST", f"rooms/{elsewhere}/leave", {})


def media_both_ways(scene, folder):
    owner, room, kin = scene.owner, scene.room, scene.kin
    photo = {"msgtype": "m.image", "filename": "cat.png", "url": owner.upload(b"a cat")}
    scene.exchange("看这只猫", "好可爱", **photo)
    [kept] = scene.stored("看这只猫").attachments
    assert (kept.name, kept.sha256) == ("cat.png", sha256(b"a cat").hexdigest())

    (path := folder / "食谱.txt").write_bytes(b"flour")
    work = kin.call("work.register", id="w", path=str(path), title="食谱")
    kin.call("work.send", id="send", work_id=work["id"])
    [sent] = eventually(lambda: kin.skip(seconds=5) or owner.events(room, scene.bot, "m.file"))
    assert sent["content"]["body"] == "食谱.txt"
    assert owner.download(sent["content"]["url"]) == b"flour"


def an_unasked_message_and_a_reminder(scene):
    kin = scene.kin
    due = kin.now() + timedelta(hours=2)
    kin.call("reminder.set", id="tea", text="喝茶", at=due.isoformat())
    kin.skip(hours=2)
    scene.arrives("喝茶")
    kin.skip(hours=2)
    scene.model.defaults["appraise"], usual = SPEAK, scene.model.defaults["appraise"]
    urge(kin)
    scene.arrives("在想你")
    scene.model.defaults["appraise"] = usual


def nothing_is_said_before_a_guest(scene):
    owner, room, kin = scene.owner, scene.room, scene.kin
    owner.call("POST", f"rooms/{room}/invite", {"user_id": scene.stranger.id})
    scene.stranger.call("POST", f"rooms/{room}/join", {})
    scene.stranger.say(room, "客人的话")
    scene.model.script("reply", {"bubbles": ["你的秘密"]})
    owner.say(room, "我的秘密是什么")
    scene.notice(room, "有别人")
    eventually(lambda: kin.skip(seconds=5) or "others are in" in str(kin.messages("reply")))
    assert "你的秘密" not in scene.texts()
    assert "客人的话" not in {each.text for each in scene.heard()}
    scene.stranger.call("POST", f"rooms/{room}/leave", {})
    scene.arrives("你的秘密")


def a_long_absence_loses_nothing(scene):
    now, said = scene.kin.now(), [f"第 {number} 条" for number in range(45)]
    scene.kin.stop(signal.SIGKILL)
    for text in said:  # a timeline, and more than a page of gap before it
        scene.owner.say(scene.room, text)
    scene.kin.start(now.isoformat())
    scene.stored(said[-1])
    assert [each.text for each in scene.heard() if each.text in said] == said
    scene.kin.live(timedelta(minutes=1), minutes=3)


def the_server_restarts(scene):
    scene.synapse.stop()
    scene.kin.call("reminder.set", id="up", text="起来走走", at=scene.kin.now().isoformat())
    scene.kin.skip(minutes=1)
    eventually(lambda: scene.offer()["state"]["fault"])
    scene.synapse.start()
    scene.exchange("回来了", "欢迎回来")
    scene.arrives("起来走走")
    assert "".join(scene.texts()).count("起来走走") == 1


def the_login_expires(scene):
    token = (scene.kin.home.credentials / "MATRIX_ACCESS_TOKEN").read_text().strip()
    scene.synapse.http.post(
        "/_matrix/client/v3/logout", headers={"Authorization": f"Bearer {token}"}
    ).raise_for_status()
    scene.owner.say(scene.room, "还在吗")
    eventually(lambda: "login has expired" in (scene.offer()["state"]["fault"] or ""))
    scene.owner.say(scene.room, "掉线时说的")
    scene.log_in()
    scene.stored("掉线时说的")
    scene.kin.live(timedelta(minutes=1), minutes=3)


def a_kill_between_a_send_and_its_receipt(scene):
    kin = scene.kin
    with closing(Relay(scene.synapse)) as relay:
        scene.log_in(url=relay.url)
        receipt = relay.hold_next_receipt()
        kin.call("reminder.set", id="pills", text="吃药", at=kin.now().isoformat())
        kin.tick(minutes=1)
        receipt.wait_until_reached()
        [first] = [e for e in scene.owner.events(scene.room, scene.bot) if "吃药" in str(e)]
        kin.restart(signal.SIGKILL)
        receipt.release()
        eventually(
            lambda: (
                kin.skip(seconds=30) or first["event_id"] in json.dumps(kin.messages("reminder"))
            )
        )
        assert "".join(scene.texts()).count("吃药") == 1
        scene.log_in()


def the_paired_room_becomes_encrypted(scene):
    owner, old = scene.owner, scene.room
    scene.kin.skip(minutes=11)  # the last login's code lapses
    owner.encrypt(old)
    assert "kin channel pair matrix" in scene.notice(old, "端到端加密")
    [scene.room] = owner.rooms("invite")
    scene.pair(scene.kin.call("channel.pair", name="matrix")["code"])
    scene.exchange("搬好了", "新家不错")
