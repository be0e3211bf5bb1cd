"""Whatever reaches the socket gets a clear answer, from a daemon under a memory cap."""

import json
import socket
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from random import Random

import pytest

from actors.server.rpc import INTERNAL_ERROR, MAX_CONNECTIONS
from kind.client import Busy, Client
from kind.protocol import METHODS
from kind.protocol.method import MAX_LINE_BYTES
from tests.chaos.aftermath import assert_sound, assert_unharmed
from tests.chaos.bounds import cap_daemon, cpu_s
from tests.chaos.mutation import spoil_bytes
from tests.chaos.requests import Requests
from tests.support.harness import TIMEOUT_S


@pytest.fixture
def kin(daemon):
    kin = daemon()
    cap_daemon(kin.process.pid)
    return kin


@contextmanager
def connected(kin):
    with socket.socket(socket.AF_UNIX) as raw, raw.makefile("rb") as lines:
        raw.settimeout(2 * TIMEOUT_S)
        raw.connect(str(kin.home.socket))
        yield raw, lines


def line(method, params, call_id=1):
    request = {"jsonrpc": "2.0", "id": call_id, "method": method, "params": params}
    return json.dumps(request).encode() + b"\n"


def test_no_request_to_any_method_causes_an_internal_error(kin, size, seed):
    random, codes, served, failures = Random(seed), Counter(), set(), {}
    requests = Requests(random, kin.home.path.parent)
    schemas = {name: method.request.model_json_schema() for name, method in METHODS.items()}
    names = [name for name in METHODS if name != "daemon.stop"]
    # A method without params has little to be tried with.
    turns = [
        n for n in names for _ in range(size.requests // (1 if schemas[n]["properties"] else 6))
    ]
    random.shuffle(turns)
    requests.learn(kin.hear("今天下午三点面试，好紧张"))
    with connected(kin) as (raw, lines):
        for name in turns:
            raw.sendall(sent := line(name, requests.make(name, schemas[name])))
            answer = lines.readline().decode()
            requests.learn(answer)
            code = json.loads(answer, parse_constant=pytest.fail).get("error", {}).get("code")
            codes[code] += 1
            if code is None:
                served.add(name)
            elif code == INTERNAL_ERROR:
                failures[name] = sent[:400]
    print(f"{len(turns)} requests; {len(served)} of {len(names)} methods gave a result; {codes}")
    assert failures == {}, kin.home.log.read_text()
    assert len(served) > len(names) / 2
    kin.call("settle", timeout_s=10 * TIMEOUT_S)
    assert [job for job in kin.call("jobs.list", limit=1000)["jobs"] if job["attempts"]] == []
    assert_unharmed(kin)
    assert_sound(kin.home.database)
    kin.call("daemon.stop")
    assert kin.process.wait(TIMEOUT_S) == 0


def test_spoilt_bytes_and_input_past_the_limits_harm_nothing(kin, size, seed):
    random = Random(seed)
    sound = line("message.add", {"id": "m", "role": "owner", "text": "你好", "historical": True})
    with connected(kin) as (raw, lines):
        for _ in range(size.files):
            raw.sendall(spoil_bytes(sound, random) + b"\n" + line("bond.titles", {}, "next"))
            while (answer := json.loads(lines.readline()))["id"] != "next":
                assert answer.get("error", {}).get("code") != INTERNAL_ERROR

        def params(text):
            return line("settle", "?").replace(b'"?"', text)

        many = MAX_LINE_BYTES // 3 - 100
        for sent, cause in [
            (b"x" * (8 * MAX_LINE_BYTES) + b"\n", "8 MiB"),
            (line("chat.send", {"id": "m", "text": "x" * (MAX_LINE_BYTES - 200)}), "256 KiB"),
            (params(b"[" * 150_000), "not JSON"),
            (params(b"[" * many), "100,000 values"),
            (params(b'{"actors": [%s0]}' % (b"{}," * many)), "100,000 values"),
            (line("status", dict.fromkeys(map(str, range(500_000)), 0)), "100,000 values"),
            (line("settle", {"actors": [0] * 190_000}), "actors.0"),
            (params(b'{"timeout_s": %s}' % (b"9" * many)), "not JSON"),
            (params(b'"%s' % (b'\\"' * many)), "not JSON"),
        ]:
            used_s = cpu_s(kin.process.pid)
            raw.sendall(sent)
            assert cause in json.loads(lines.readline())["error"]["message"]
            print(f"{cause}: refused with {cpu_s(kin.process.pid) - used_s:.2f} s of CPU")

    for sent in (sound[:20], line("state", {}) * 50):  # a client that leaves at any point
        with connected(kin) as (raw, _):
            raw.sendall(sent)
    assert_unharmed(kin)


def test_idle_connections_past_the_limit_are_turned_away(daemon):
    kin = daemon()
    cap_daemon(kin.process.pid, MAX_CONNECTIONS)
    with ExitStack() as idle:
        for _ in range(MAX_CONNECTIONS - 1):
            idle.enter_context(Client(kin.home.path)).call("reminder.list")
        for _ in range(500):
            with Client(kin.home.path) as late, pytest.raises(Busy, match="128 connections"):
                late.call("status")
        kin.chat("在吗")
    assert any(is_served(kin) for _ in range(10_000))
    assert_unharmed(kin)


def is_served(kin):
    with suppress(Busy), Client(kin.home.path) as client:
        return client.call("status")
