"""Starts a rig whose owner has one or more chat platforms."""

import time
from contextlib import ExitStack, closing

import pytest

from actors.services.outbox.messages import enqueue_message
from kind.channels import BOTS, open_bot
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.outbox import MessageKind
from tests.support.fakes.feishu import FakeFeishu
from tests.support.fakes.matrix import FakeMatrix
from tests.support.fakes.qq import FakeQQ
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.webhook import FakeWebhook
from tests.support.fakes.wechat import FakeWeChat
from tests.support.harness import TIMEOUT_S

# A line here holds a channel to tests/kind/channels/test_contract.py.
FAKES = {
    "feishu": FakeFeishu,
    "qq": FakeQQ,
    "wechat": FakeWeChat,
    "telegram": FakeTelegram,
    "matrix": FakeMatrix,
    "webhook": FakeWebhook,
}


@pytest.fixture
def phones(rig):
    """Call it with channels in order of fallback, for the rig and each one's fake."""
    with ExitStack() as running:

        def start(*names, settings="", paired=True, **how):
            fakes = {n: running.enter_context(closing(FAKES[n]())) for n in names if n in FAKES}
            bots = {name: fake for name, fake in fakes.items() if name in BOTS}
            tables = "".join(fake.settings for fake in fakes.values())
            environ = dict(pair for fake in bots.values() for pair in fake.credentials)
            kin = rig(
                f"{tables}{settings}\n[contact]\nchannel = {[*names]}", environ=environ, **how
            )
            running.callback(kin.daemon.listeners.stop)
            for fake in bots.values():
                fake.now = kin.clock.now
                if paired:
                    bind(kin, fake)
            return kin, *map(fakes.get, names)

        yield start


def bind(kin, fake):
    """As if the owner had just paired."""
    world = kin.world
    account = open_bot(fake.name, world.settings.channels, world.home, world.environ).account
    with kin.store.write():
        link = ChannelPairing(id=fake.name, account=account, owner=fake.OWNER)
        kin.store.pairings.put(link.heard(world.now(), "context-0"))
    if fake.name == "wechat":
        fake.open_window(world.now(), "context-0")


def hear(kin, fake, *texts, **how):
    """Waits until the platform has been acknowledged, and runs no actor."""
    kin.daemon.listeners.follow_settings()
    said = [fake.say(text, **how) for text in texts]
    fake.wait_until_acknowledged()
    return said


def heard(kin):
    return [each for each in kin.store.sources.page(0, 1000) if each.role == "owner"]


def put(kin, *bubbles, kind=MessageKind.REMINDER, **fields):
    with kin.store.write():
        return enqueue_message(kin.world, kind, bubbles, "a test", [], **fields).id


def sent(kin, message_id):
    return next(each for each in kin.call("outbox.list")["messages"] if each["id"] == message_id)


def eventually(look):
    """For what a listener's thread announces to no one."""
    deadline = time.monotonic() + 3 * TIMEOUT_S
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def received(kin, fake, language="zh"):
    """What the platform's bot makes of the waiting updates. Nothing is saved."""
    world = kin.world
    bot = open_bot(fake.name, world.settings.channels, world.home, world.environ)
    with closing(bot.listen("", lambda: False, lambda: language)) as batches:
        messages = next(batches).messages
    fake.waiting.clear()
    return messages


def fetched(message):
    return [(f.medium, f.name, f.media_type, f.fetch(lambda: False)) for f in message.attachments]
