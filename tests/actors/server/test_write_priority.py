"""A live message goes ahead of waiting writers, whichever way it comes in."""

import pytest

from actors.server.openai_api import turns
from kind.mind.text.transcript import Line
from tests.support.fakes.phones import hear


def watch_saves(kin):
    """For each save of sources, whether its transaction took the write lock as urgent."""
    lock, sources, held, saves = kin.store.db.write_lock, kin.store.sources, [], []
    acquire, add_all = lock.acquire, sources.add_all

    def spy(timeout_s, *, urgent=False):
        acquired = acquire(timeout_s, urgent=urgent)
        held.append(urgent)
        return acquired

    lock.acquire = spy
    sources.add_all = lambda new: saves.append(held[-1]) or add_all(new)
    return saves


def test_a_message_from_a_phone_is_urgent(phones):
    kin, telegram = phones("telegram")
    saves = watch_saves(kin)
    hear(kin, telegram, "在吗")
    assert saves == [True]


def test_a_message_and_its_reply_at_the_endpoint_are_urgent(rig):
    kin = rig()
    saves = watch_saves(kin)
    asked = turns.save_request([Line("user", "在吗")], story=False, streams=False, world=kin.world)
    turns.save_reply(asked.turn_id, "在", kin.world)
    assert saves == [True, True]


@pytest.mark.parametrize(
    ("fields", "urgent"), [({}, True), ({"replaces": "old"}, True), ({"historical": True}, False)]
)
def test_a_hosts_message_is_urgent_unless_it_is_history(rig, fields, urgent):
    kin = rig()
    kin.call("message.add", id="old", role="kin", text="在")
    saves = watch_saves(kin)
    kin.call("message.add", id="new", role="kin", text="在的", **fields)
    assert saves == [urgent]
