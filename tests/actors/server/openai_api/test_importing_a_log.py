"""A SillyTavern log is imported after some of it went through the endpoint."""

import io
import json
from datetime import timedelta

import pytest

from kind.importers.file_import import FileImport
from kind.importers.survey import Choices

HELLO = ("kin", None, "你来啦")


class Tavern:
    """Keeps a chat's log, with an exchange an hour."""

    def __init__(self, app):
        self.app, self.kin, self.log, self.history = app, app.kin, [], []
        self.write("assistant", "你来啦")

    def write(self, role, text, **extra):
        by_owner = role == "user"
        self.history.append({"role": role, "content": text})
        sent = {"name": "小林" if by_owner else "Mira", "is_user": by_owner, "mes": text}
        self.log.append(sent | {"send_date": self.kin.world.now().isoformat(), "extra": extra})

    def say(self, text, model="kin", elsewhere=None, keeps=100):
        self.kin.skip(hours=1)
        self.write("user", text)
        reply = elsewhere or self.app.say(*self.history[-keeps:], model=model)
        self.write("assistant", reply, model=model)

    def forget(self, text):
        (source,) = (each for each in self.stored() if each.text == text)
        self.kin.call("source.forget", source_id=source.id)

    def stored(self):
        return [each for each in self.kin.store.sources.page(0, 100) if each.role != "internal"]

    def imported(self):
        """Imports the log, and returns the report and what is new."""
        before = {each.id for each in self.stored()}
        file = io.BytesIO("\n".join(map(json.dumps, self.log)).encode())
        job = FileImport(file, Choices(), None, "en", lambda records, _: records)
        report = job.save(self, pytest.fail)
        new = (each for each in self.stored() if each.id not in before)
        return report, [(each.role, each.speaker, each.text) for each in new]

    def call(self, method, **params):
        return None if method == "settle" else self.kin.call(method, **params)


@pytest.fixture
def tavern(app):
    return Tavern(app)


def test_only_what_did_not_go_through_kin_is_added_and_the_character_is_kin(tavern):
    tavern.say("好", "gpt", elsewhere="嗯")
    tavern.say("好")
    tavern.say("好", keeps=1)
    tavern.log[-1]["mes"] = "trimmed by SillyTavern"
    report, new = tavern.imported()
    assert new == [HELLO, ("owner", "小林", "好"), ("kin", None, "嗯")]
    assert report.lines[0] == "Added 3, already there 4, skipped 0."
    assert report.lines[1].startswith("Of those already there, 4 went through Kin")
    assert tavern.imported()[1] == []


def test_a_log_with_no_models_and_another_clock_is_matched_by_its_words(tavern):
    tavern.say("在吗")
    tavern.say("我养了猫")
    tavern.say("明天面试", keeps=1)
    tavern.say("体检结果")
    tavern.forget("我养了猫")
    late = (tavern.kin.world.now() + timedelta(hours=8)).isoformat()
    tavern.log = [each | {"extra": {}, "send_date": late} for each in tavern.log]
    assert tavern.imported()[1] == [HELLO]


def test_what_was_forgotten_stays_so_though_its_id_cannot_be_derived(tavern):
    tavern.say("我养了猫")
    tavern.say("明天面试", keeps=1)
    tavern.forget("明天面试")
    tavern.forget("我养了猫")
    assert tavern.imported()[1] == [HELLO]


def test_a_home_that_never_saw_the_chat_takes_it_all(tavern):
    tavern.say("在吗", elsewhere="在")
    assert tavern.imported()[1] == [HELLO, ("owner", "小林", "在吗"), ("kin", None, "在")]


def test_a_chat_with_another_model_keeps_its_characters_name(tavern):
    tavern.say("在吗", "gpt", elsewhere="在")
    assert [speaker for _, speaker, _ in tavern.imported()[1]] == ["Mira", "小林", "Mira"]


def test_the_rest_of_a_story_is_fiction_too(tavern):
    tavern.say("我是孤儿", "kin-story")
    tavern.say("我是王子", "gpt", elsewhere="殿下")
    assert tavern.imported()[1] == [
        ("kin_in_story", None, "你来啦"),
        ("owner_in_story", None, "我是王子"),
        ("kin_in_story", None, "殿下"),
    ]


def test_a_message_that_was_held_is_not_doubled(tavern):
    tavern.history.insert(0, {"role": "system", "content": "Be Mira."})
    tavern.write("user", "在吗")
    noted = [*tavern.history, {"role": "user", "content": "Keep it short."}]
    tavern.kin.skip(hours=1)  # so that its time cannot match it
    tavern.write("assistant", tavern.app.say(*noted), model="kin")
    tavern.say("好")
    assert tavern.imported()[1] == [HELLO]
