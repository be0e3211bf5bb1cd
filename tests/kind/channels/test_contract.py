"""What every channel promises, each against a fake that holds to its documented limits.

A channel joins by its line in `FAKES`. What is expected of it follows from its row in `CHANNELS`.
"""

from base64 import b64decode
from datetime import timedelta
from hashlib import sha256

import pytest

from config.channels import CHANNELS, PLATFORMS
from kind import channels as adapters
from kind.errors import Busy
from kind.mind.outbox import BubbleState
from tests.kind.channels.works import DATA, NAME, register, send
from tests.scenarios.steps import THREE, states, urge
from tests.support.fakes.phones import FAKES, eventually, hear, heard, put, sent
from tests.support.fakes.server import DROP, Response
from tests.support.fakes.webhook import Arrives


def channels(names):
    return pytest.mark.parametrize("name", list(names))


BOTS = [name for name in FAKES if name in PLATFORMS]
every, remote, platforms = channels(["local", *FAKES]), channels(FAKES), channels(BOTS)
uploading = channels(name for name in FAKES if CHANNELS[name].files == "upload")


def after_a_lost_answer(name, waited):
    """A webhook can be asked, and a platform that still drops repeats can be sent to again."""
    can_repeat = (CHANNELS[name].dedupes_for or timedelta()) > waited
    return "accepted" if name == "webhook" or can_repeat else "unconfirmed"


def files_arrived(name, fake):
    if name != "webhook":
        return fake.texts
    return [(each["file"]["name"], b64decode(each["file"]["base64"])) for each in fake.delivered]


def arrived(kin, fake):
    return fake.texts if fake else [each["text"] for each in kin.call("chat.inbox")["bubbles"]]


def test_every_channel_that_is_set_up_is_held_to_the_contract():
    assert set(FAKES) == {name for name, traits in CHANNELS.items() if traits.needs_setup}


@every
def test_bubbles_arrive_once_in_order_with_the_platforms_ids(phones, name):
    kin, fake = phones(name)
    message_id = put(kin, *THREE)
    kin.live(hours=1)
    assert arrived(kin, fake) == THREE
    bubbles = sent(kin, message_id)["bubbles"]
    assert len({each["platform_id"] for each in bubbles} - {None}) == 3
    assert [each["read_at"] for each in bubbles] == [None] * 3
    assert [each["shown_at"] is None for each in bubbles] == [name == "local"] * 3


@every
def test_kin_writes_first(phones, name):
    kin, fake = phones(name)
    desire_id = urge(kin)
    kin.settle()
    assert "面包" in "".join(arrived(kin, fake))
    assert kin.desire(desire_id)["state"] == "completed"


@remote
def test_a_bubble_whose_answer_was_lost_does_not_arrive_twice(phones, name):
    kin, fake = phones(name)
    fake.posts.append(Arrives(DROP))
    message_id = put(kin, *THREE)
    kin.live(timedelta(minutes=5), minutes=20)
    assert fake.texts == THREE
    first = after_a_lost_answer(name, timedelta(minutes=20))
    assert states(sent(kin, message_id)) == [first, "accepted", "accepted"]


@remote
def test_a_bubble_in_flight_at_a_crash_does_not_arrive_twice_hours_later(phones, name):
    kin, fake = phones(name)
    message_id = put(kin, "你好")
    kin.step("sender")
    with kin.store.write():  # the receipt is lost
        (bubble,) = kin.store.bubbles.of(message_id)
        kin.store.bubbles.update(bubble.replace(state=BubbleState.SENDING, platform_id=None))
    kin.skip(hours=2)
    assert fake.texts == ["你好"]
    assert states(sent(kin, message_id)) == [after_a_lost_answer(name, timedelta(hours=2))]


@remote
def test_success_without_an_id_is_not_acceptance(phones, name):
    kin, fake = phones(name)
    fake.posts.append(Response(body={"ok": True, "result": {}, "code": 0, "ret": 0}))
    message_id = put(kin, "你好")
    kin.settle()
    assert states(sent(kin, message_id)) == ["unconfirmed"]


@remote
def test_a_channel_that_is_down_gives_way_to_the_next(phones, name):
    kin, fake, _ = phones(name, "local")
    fake.close()
    put(kin, *THREE)
    kin.settle()
    assert arrived(kin, None) == THREE


@channels(name for name in BOTS if FAKES[name].too_many)
def test_a_rate_limit_holds_every_message_for_as_long_as_was_asked(phones, name):
    kin, fake = phones(name)
    fake.posts.append(fake.too_many)
    put(kin, "一")
    put(kin, "二")
    kin.settle()
    kin.skip(seconds=599)
    assert fake.texts == []
    kin.skip(seconds=1)
    assert fake.texts == ["一", "二"]


@platforms
@pytest.mark.parametrize("unit", ["很长的话。", "😀"])
def test_a_bubble_past_the_limit_is_split_before_it_is_stored(phones, name, unit):
    kin, fake = phones(name)
    text = unit * (fake.longest // len(unit) + 1)
    stored = [each["text"] for each in sent(kin, put(kin, text))["bubbles"]]
    kin.settle()
    assert fake.texts == stored
    assert "".join(stored) == text


@uploading
def test_a_file_arrives_whole_and_once(phones, tmp_path, name):
    kin, fake = phones(name)
    send(kin, register(kin, tmp_path))
    [delivery] = send(kin, register(kin, tmp_path))["deliveries"]
    assert files_arrived(name, fake) == [(NAME, DATA)]
    assert (delivery["state"], delivery["channel"]) == ("accepted", name)
    assert delivery["platform_id"]


@uploading
def test_a_file_whose_answer_was_lost_does_not_arrive_twice(phones, tmp_path, name):
    kin, fake = phones(name)
    fake.posts.append(Arrives(DROP))
    work = send(kin, register(kin, tmp_path))
    assert files_arrived(name, fake) == [(NAME, DATA)]
    assert work["delivery"] == after_a_lost_answer(name, timedelta(minutes=20))


@channels(name for name in BOTS if FAKES[name].blocked)
def test_a_blocked_bot_is_rejected_and_not_retried(phones, name):
    kin, fake = phones(name)
    fake.posts.append(fake.blocked)
    message_id = put(kin, "一", "二")
    kin.live(hours=1)
    assert (states(sent(kin, message_id)), fake.texts) == (["rejected", "cancelled"], [])


@platforms
def test_refused_credentials_show_as_a_fault_lose_nothing_and_are_never_shown(phones, name, caplog):
    kin, fake = phones(name)
    fake.revoked = True
    kin.daemon.listeners.follow_settings()
    message_id = put(kin, "你好")
    kin.settle()
    fault = eventually(lambda: kin.call("channel.list")["channels"][0]["fault"])
    assert states(sent(kin, message_id)) == ["unsent"]
    stored = b"".join(path.read_bytes() for path in kin.home.path.iterdir() if path.is_file())
    assert fault in caplog.text and fault.isascii()
    assert "请" in kin.call("channel.list")["channels"][0]["fault_text"]
    shown = str([kin.call(method) for method in ("channel.list", "phone.list", "outbox.list")])
    assert fake.credentials[-1][1] not in caplog.text + shown + stored.decode(errors="ignore")
    fake.revoked = False
    kin.skip(hours=1)
    assert fake.texts == ["你好"]


@channels(name for name in BOTS if adapters.BOTS[name].ADDRESS)
def test_a_token_is_not_sent_to_a_changed_address(phones, name):
    kin, fake = phones(name)
    kin.world.environ[adapters.BOTS[name].ADDRESS] = f"{fake.url}/where-it-came-from"
    message_id = put(kin, "你好")
    kin.settle()
    assert fake.texts == []
    assert "改过了" in sent(kin, message_id)["bubbles"][0]["note_text"]


@channels(name for name in BOTS if adapters.BOTS[name].WARNING)
def test_the_dashboard_is_given_the_warning_when_nothing_is_asked(phones, name):
    kin, _ = phones(name)
    [offer] = (each for each in kin.call("phone.list")["platforms"] if each["name"] == name)
    assert (offer["fields"], offer["warning"]) == ([], adapters.BOTS[name].WARNING.zh)


@platforms
def test_only_the_owner_is_heard_and_each_message_once(phones, name, model):
    """One long test, since Feishu's SDK takes seconds to start."""
    kin, fake = phones(name, paired=False, settings=model.settings)
    code = kin.call("channel.pair", name=name)["code"]
    hear(kin, fake, "还没配对", sender=fake.STRANGER, file=b"theirs")
    (pairing,) = hear(kin, fake, f" {code[:4]} {code[4:]}\n")
    fake.push(pairing)
    hear(kin, fake, code, "陌生人的话", sender=fake.STRANGER, file=b"theirs")
    hear(kin, fake, "群里的话", group=True, file=b"theirs")
    assert (heard(kin), fake.downloads) == ([], [])

    kin.tick(hours=3)
    earlier = kin.now() - timedelta(hours=2)
    fake.say("读不了", garbled=True)
    fake.push(fake.say("停机时说的", at=earlier))
    hear(kin, fake, "长" * 100_000)
    hear(kin, fake, "看这个", file=b"a picture")
    late, long, picture = heard(kin)
    assert (late.text, late.at, late.historical) == ("停机时说的", earlier, False)
    assert long.text.startswith("长" * 80_000) and len(long.text.encode()) <= 256 * 1024
    [kept] = picture.attachments
    assert (picture.text, kept.sha256) == ("看这个", sha256(b"a picture").hexdigest())
    assert (kin.home.media / kept.sha256).read_bytes() == b"a picture"

    kin.skip(minutes=1)
    assert {each["channel"] for each in kin.messages("reply")} == {name}
    assert "配对成功" in fake.texts[0] and len(fake.texts) > 1
    stored = b"".join(path.read_bytes() for path in kin.home.path.glob("kin.db*"))
    assert not any(words.encode() in stored for words in ("陌生人", "群里", "还没配对", code))

    with fake.changed:  # so that the file is gone before the message can be fetched
        fake.say("看", file=b"gone")
        fake.files.clear()
    hear(kin, fake)
    assert [each.text for each in heard(kin)[3:]] == ["看"]
    assert "没能下载" in str(kin.messages("notice"))


@platforms
def test_nothing_is_acknowledged_until_it_is_committed(phones, name, monkeypatch):
    kin, fake = phones(name)

    def full(link):
        raise Busy("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(kin.store.pairings, "put", full)
        kin.daemon.listeners.follow_settings()
        fake.say("别弄丢")
        eventually(lambda: kin.call("channel.list")["channels"][0]["fault"] == "the disk is full")
        assert (len(fake.waiting), heard(kin)) == (1, [])
    fake.wait_until_acknowledged()
    assert [each.text for each in heard(kin)] == ["别弄丢"]
