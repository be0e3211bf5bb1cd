import subprocess
import sys
from contextlib import closing

import pytest

from config import files
from kind import http
from tests.support.fakes.embeddings import FakeEmbeddings
from tests.support.fakes.server import TRICKLE, Response

SAID = ["我家的猫", "一杯咖啡", "早上跑步"]
PATIENT = "deadline_seconds = 30"


@pytest.fixture
def endpoint():
    with closing(FakeEmbeddings()) as fake:
        yield fake


def start(rig, settings, **options):
    kin = rig(settings, **options)
    for text in SAID:
        kin.hear(text, historical=True)
    return kin


def found(kin, query):
    return [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


def reconfigure(kin, settings):
    kin.write_settings(settings)
    kin.world.config = files.load(kin.home.settings, kin.home.persona)
    kin.skip(minutes=1)


def test_a_message_is_found_by_its_meaning_and_the_key_is_sent(rig, endpoint):
    settings = endpoint.settings(more=f'api_key_env = "KEY"\n{PATIENT}')
    kin = start(rig, settings, environ={"KEY": "sk-1"})
    assert found(kin, "my kitten") == ["我家的猫"]
    assert {each.headers["authorization"] for each in endpoint.requests} == {"Bearer sk-1"}


def test_the_nearest_is_found_among_more_than_are_rescored(rig, endpoint):
    kin = start(rig, endpoint.settings(more=PATIENT))
    others = [{"id": str(n), "role": "kin", "text": f"latte {n}"} for n in range(500)]
    kin.call("message.add_many", messages=others)
    kin.settle()
    assert found(kin, "kitten") == ["我家的猫"]


def test_an_endpoint_that_takes_ten_texts_is_sent_each_text_once(rig, endpoint):
    endpoint.max_texts = 10
    kin = rig(endpoint.settings(more=PATIENT))
    texts = [*(f"latte {n}" for n in range(24)), "我家的猫"]
    messages = [{"id": text, "role": "kin", "text": text} for text in texts]
    kin.call("message.add_many", messages=messages)
    kin.settle()
    assert endpoint.texts() == texts
    assert [len(each.body["input"]) for each in endpoint.requests] == [10, 10, 5]
    assert found(kin, "kitten") == ["我家的猫"]


def test_a_new_embedder_reindexes_what_was_said_before(rig, endpoint):
    kin = start(rig, "")
    for name in ("first", "second"):
        endpoint.requests.clear()
        reconfigure(kin, endpoint.settings(name, PATIENT))
        assert endpoint.texts() == SAID
        assert found(kin, "latte") == ["一杯咖啡"]


def test_another_model_under_the_same_name_reindexes_too(rig, endpoint):
    kin = start(rig, endpoint.settings(more=PATIENT))
    endpoint.padding = 70
    assert found(kin, "咖啡") == ["一杯咖啡"]
    kin.hear("hello", historical=True)
    assert found(kin, "latte")[0] == "一杯咖啡"


@pytest.mark.parametrize(
    "answer",
    [
        Response(401),
        Response(429),
        Response(503),
        Response(body=b"<html>"),
        Response(body={"data": []}),
        Response(body=b'{"data": [{"embedding": [NaN]}]}'),
    ],
)
def test_a_broken_endpoint_is_one_waiting_job_until_it_recovers(rig, endpoint, answer):
    endpoint.instead = answer
    kin = start(rig, endpoint.settings(more=PATIENT))
    kin.live(hours=3)
    (job,) = kin.call("jobs.list")["jobs"]
    assert job["state"] == "queued" and job["error"].startswith("embedding: ")
    endpoint.instead = None
    kin.skip(hours=1)
    assert found(kin, "jog") == ["早上跑步"]


def test_a_slow_endpoint_leaves_words_alone_and_is_not_asked_again_at_once(rig, endpoint):
    kin = start(rig, endpoint.settings(more="deadline_seconds = 0.2"))
    endpoint.instead = TRICKLE
    assert found(kin, "咖啡") == ["一杯咖啡"]
    assert "一杯咖啡" in kin.call("context", query="咖啡呢")["text"]
    assert "咖啡呢" not in endpoint.texts()


def test_a_forgotten_source_does_not_come_back_by_its_vector(rig, endpoint):
    kin = start(rig, endpoint.settings(more=PATIENT))
    (hit,) = kin.call("recall", query="kitten")["hits"]
    kin.call("source.forget", source_id=hit["source_id"])
    assert "我家的猫" not in found(kin, "kitten")


def test_a_missing_extra_is_one_failed_job_that_names_it(rig, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    kin = start(rig, "[embedding]\n")
    kin.live(hours=6)
    (job,) = kin.call("jobs.list")["jobs"]
    assert job["state"] == "quarantined" and "'.[embed]'" in job["error"]
    assert found(kin, "猫") == ["我家的猫"]


def test_a_server_must_name_its_model(rig):
    with pytest.raises(files.ConfigError, match="needs the model's name"):
        rig('[embedding]\nbase_url = "http://127.0.0.1:1"\n')


def test_the_daemon_starts_without_numpy():
    check = "import sys, actors.main, actors.server.rpc; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_no_snapshot_is_open_while_a_query_is_embedded(rig, endpoint, monkeypatch):
    kin, request, inside = start(rig, endpoint.settings(more=PATIENT)), http.request, []

    def watched(*args, **options):
        inside.append(kin.store.db.sql.in_transaction())
        return request(*args, **options)

    monkeypatch.setattr(http, "request", watched)
    kin.hear("my kitten")
    kin.call("state", query="latte")
    kin.call("context", query="jog")
    assert len(inside) >= 3
    assert not any(inside)
