import socket
import threading

import pytest

from kind import http
from kind.errors import Interrupted
from tests.support.harness import TIMEOUT_S


@pytest.mark.parametrize(
    ("limit", "ending"),
    [
        ({"deadline_s": 0.3}, http.NoAnswer),
        ({"deadline_s": TIMEOUT_S, "interrupted": lambda: True}, Interrupted),
    ],
)
def test_a_request_ends_while_its_name_is_still_being_looked_up(monkeypatch, limit, ending):
    released, answered = threading.Event(), threading.Event()

    def look_up(*_, **__):
        released.wait(TIMEOUT_S)
        answered.set()
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with pytest.raises(ending):
        http.request("GET", "http://localhost/", **limit)
    assert not answered.is_set()
    released.set()
