"""The socket itself: whatever a line holds, it gets an answer and the connection lives on."""

import json
import socket
import stat

import pytest

from actors.server.rpc import SocketServer
from kind.client import Client, Invalid, NotFound
from kind.protocol.method import MAX_LINE_BYTES
from kind.records import MAX_TEXT_BYTES


@pytest.fixture
def kin(rig):
    kin = rig()
    with SocketServer(kin.daemon):
        yield kin


@pytest.fixture
def exchange(kin):
    with socket.socket(socket.AF_UNIX) as raw, raw.makefile("rb") as lines:
        raw.connect(str(kin.home.socket))

        def send(sent):
            raw.sendall(sent + b"\n")
            return json.loads(lines.readline(), parse_constant=pytest.fail)

        yield send


def line(method, call_id=1, **params):
    return json.dumps(
        {"jsonrpc": "2.0", "id": call_id, "method": method, "params": params}
    ).encode()


def add(**fields):
    return line("message.add", **{"id": "m", "role": "owner", "text": "hi"} | fields)


def test_bad_lines_name_their_cause_and_save_nothing(exchange):
    cases = [
        (b'{"jsonrpc": ', -32700, "not JSON"),
        (b'"\xff"', -32700, "UTF-8"),
        (b"[" * 100_000, -32700, "not JSON"),
        (b"[]", -32600, "one JSON object"),
        (b'{"id": 1, "method": "status"}', -32600, "jsonrpc"),
        (b'{"jsonrpc": "2.0", "id": 1e999, "method": "status"}', -32600, "id"),
        (b'{"jsonrpc": "2.0", "id": [], "method": "status"}', -32600, "id"),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "status", "params": []}', -32602, "by name"),
        (line("nonsense"), -32601, "nonsense"),
        (add(colour="red"), -32602, "colour: unknown key"),
        (add(role="internal"), -32602, "role"),
        (add(text=" \n"), -32602, "text: is blank"),
        (add(at="2026-03-02T12:00:00"), -32602, "no zone"),
        (add(at="2026-03-02"), -32602, "no zone"),
        (add(at=1772424000), -32602, "ISO 8601"),
        (add(at="0001-01-01T00:00+08:00"), -32602, "year"),
        (add(text="猫" * (MAX_TEXT_BYTES // 3 + 1)), -32602, "256 KiB"),
        (add(text="x" * MAX_LINE_BYTES), -32600, "8 MiB"),
        (add(text="half \ud83d"), -32602, "text: is not valid Unicode"),
        (add(id="\ud83d"), -32602, "id: is not valid Unicode"),
        (add(at="2026-\ud83d"), -32602, "at"),
        (add(**{"\ud83d": 1}), -32602, "Unicode"),
        (line("state", query="\ud83d"), -32602, "query: is not valid Unicode"),
    ]
    for sent, code, cause in cases:
        error = exchange(sent)["error"]
        assert (error["code"], cause in error["message"]) == (code, True), (sent[:90], error)
    assert exchange(line("status"))["result"]["sources"] == 0


def test_input_at_the_limits_is_taken(exchange):
    assert "result" in exchange(add(text="x" * MAX_TEXT_BYTES))
    assert "result" in exchange(line("status").ljust(MAX_LINE_BYTES))


def test_one_connection_carries_many_calls(exchange):
    for call_id in [*range(50), "名字", None, 1.5]:
        assert exchange(line("jobs.list", call_id))["id"] == call_id
    notification = b'{"jsonrpc": "2.0", "method": "contact.pause"}\r\n\r\n'
    assert exchange(b"\xef\xbb\xbf" + notification + line("status"))["result"]["pause"]["paused"]


def test_the_client_raises_each_error_as_its_kind_and_goes_on(kin):
    assert stat.S_IMODE(kin.home.socket.stat().st_mode) == 0o600
    with Client(kin.home.path) as client:
        with pytest.raises(Invalid, match="Unicode"):
            client.call("chat.send", id="m", text="\ud83d")
        with pytest.raises(NotFound):
            client.call("why", subject="nothing like it")
        assert client.call("status")["sources"] == 0
