import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from actors.server.http.guard import OWNER_HEADER, owner_key
from kind.client import Conflict, NotFound
from tests.kind.cli.commands.test_persona import card
from tests.kind.importers.samples import NEWER, OLDER
from tests.support.fakes.phones import eventually


def put(kin, purpose, content, size=None, as_owner=True):
    token = kin.home.token.read_bytes()
    headers = {"Authorization": f"Bearer {token.decode()}", "Content-Length": size or len(content)}
    if as_owner:
        headers[OWNER_HEADER] = owner_key(kin.home.owner_token.read_bytes(), token)
    with closing(http.client.HTTPConnection(urlsplit(kin.call("status")["web"]).netloc)) as web:
        web.request("PUT", f"/uploads/{purpose}", content, headers)
        answer = json.load(web.getresponse())
    return answer["result"]["upload"] if "result" in answer else answer["error"]["message"]


def reach(kin, stage):
    return eventually(lambda: (job := kin.call("history.status"))["stage"] == stage and job)


def test_an_upload_is_the_owners_alone_within_its_limit_and_serves_once(daemon):
    kin = daemon()
    assert "sign this browser in again" in put(kin, "history", b"{}", as_owner=False)
    assert "limit of 2,048 MiB" in put(kin, "history", b"", size=2**31 + 1)
    upload = put(kin, "card", card().encode())
    with pytest.raises(NotFound):
        kin.call("history.open", upload=upload, name="card")
    assert kin.call("persona.card", upload=upload)["persona"]["name"] == "Mira"
    with pytest.raises(NotFound):
        kin.call("persona.card", upload=upload)


def test_a_waiting_history_is_in_no_file_of_the_home_and_is_dropped_in_time(daemon):
    kin = daemon()
    kin.call("history.open", upload=put(kin, "history", NEWER.encode()), name="a.csv")
    asked = reach(kin, "asking")["question"]
    assert [each["label"] for each in asked["options"]] == ["阿林 (2)", "小满 (2)"]
    kept = [path for path in kin.home.path.rglob("*") if path.is_file()]
    assert not any("面包".encode() in path.read_bytes() for path in kept)
    kin.tick(hours=2)
    reach(kin, "idle")
    with pytest.raises(Conflict):
        kin.call("history.continue", answers={"owners": ["阿林"]}, save=True)


def test_a_file_that_cannot_be_read_is_named_and_the_next_one_imports(daemon):
    kin = daemon('language = "en"')
    kin.call("history.open", upload=put(kin, "history", b"hello"), name="a.txt")
    assert "none of these formats" in reach(kin, "failed")["lines"][0]
    kin.call("history.open", upload=put(kin, "history", OLDER.encode()), name="a.csv")
    reach(kin, "ready")
    kin.call("history.continue", answers={}, save=True)
    assert reach(kin, "done")["lines"][0] == "Added 3, already there 0, skipped 0."
