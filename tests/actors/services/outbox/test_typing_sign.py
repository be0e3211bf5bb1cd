import threading

import pytest

from actors.server.listeners.inbound import InboundHandler
from actors.services.outbox import typing_sign
from config.channels import PLATFORMS
from kind.channels.bot import Batch, Incoming
from tests.scenarios.steps import at
from tests.support.fakes.server import DROP, TIMEOUT_S, Held, Response

platforms = pytest.mark.parametrize("name", PLATFORMS)


def write(kin, fake):
    paired = kin.store.pairings.of(fake.name)
    batch = Batch([Incoming("om_1", fake.OWNER, kin.now(), "在吗")])
    InboundHandler(fake.name, kin.world, lambda: False).save_batch(batch, paired.account)


def final_signs(fake):
    for thread in threading.enumerate():
        if thread.name == "typing sign":
            thread.join(TIMEOUT_S)
            assert not thread.is_alive()
    return fake.signs


def answer_once(fake, ready, answer):
    return lambda _: fake.wait_until(ready) or answer


@platforms
@pytest.mark.parametrize("answer", [{"bubbles": ["在"]}, Response(401)], ids=["reply", "failure"])
def test_it_shows_while_the_model_writes_and_ends_with_it(phones, model, name, answer):
    kin, fake = phones(name, settings=model.settings)
    model.script("reply", answer_once(fake, lambda: fake.signs == [True], answer))
    write(kin, fake)
    kin.step("responder")
    fades = name in ("telegram", "qq")  # these have no call that takes the sign down
    assert final_signs(fake) == ([True] if fades else [True, False])


@pytest.mark.parametrize("name", ["telegram", "wechat"])
def test_it_is_renewed_and_uses_none_of_the_sends(phones, model, name, monkeypatch):
    monkeypatch.setattr(f"kind.channels.{name}._TYPING_S", 0.01)
    kin, fake = phones(name, settings=model.settings)
    model.script("reply", answer_once(fake, lambda: len(fake.signs) >= 3, {"bubbles": ["在"]}))
    write(kin, fake)
    kin.settle()
    assert final_signs(fake)[:3] == [True] * 3
    assert (fake.texts, kin.store.pairings.of(name).sends) == (["在"], 1)


def test_it_ends_by_itself_if_the_model_hangs(phones, model, monkeypatch):
    monkeypatch.setattr(typing_sign, "LONGEST_S", 0)
    kin, fake = phones("feishu", settings=model.settings)
    model.script("reply", answer_once(fake, lambda: False in fake.signs, {"bubbles": ["在"]}))
    write(kin, fake)
    kin.settle()
    assert (fake.texts, fake.reactions) == (["在"], {})
    assert any("/messages/om_1/reactions" in each.path for each in fake.requests)


@platforms
def test_a_sign_that_hangs_and_then_fails_does_not_touch_the_reply(phones, model, name):
    kin, fake = phones(name, settings=model.settings)
    fake.sign_posts.append(held := Held(DROP))
    model.script("reply", lambda _: held.wait_until_reached() or {"bubbles": ["在"]})
    write(kin, fake)
    kin.settle()
    assert fake.texts == ["在"]
    held.release()
    assert True not in final_signs(fake)
    kin.skip(minutes=5)
    assert fake.texts == ["在"]


def test_it_can_be_turned_off(phones, model):
    kin, fake = phones("telegram", settings=f"typing = false\n{model.settings}")
    write(kin, fake)
    kin.settle()
    assert (final_signs(fake), fake.texts) == ([], ["嗯，我在"])


def test_it_is_not_shown_for_a_reply_that_must_wait_for_the_morning(phones, model):
    kin, fake = phones("feishu", settings=model.settings, at=at("02 23:00").isoformat())
    write(kin, fake)
    kin.skip(hours=4)
    assert (len(model.briefings["reply"]), final_signs(fake), fake.texts) == (1, [], [])


def test_it_is_not_shown_again_at_each_try_in_an_outage(phones, model):
    kin, fake = phones("feishu", settings=model.settings)
    model.outage = Response(503)
    write(kin, fake)
    kin.live(hours=2)
    assert final_signs(fake) == [True, False]
