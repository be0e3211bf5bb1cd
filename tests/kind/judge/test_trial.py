import base64
import zlib
from contextlib import closing
from itertools import islice

import pytest

from config.models import ModelRole, Models
from kind.judge.faults import Fault
from kind.judge.trial import try_model
from tests.support.fakes.candidate import Candidate
from tests.support.fakes.model import completion
from tests.support.fakes.server import Response

OK = ("ok", None)


@pytest.fixture
def server():
    with closing(Candidate(key=None)) as fake:
        yield fake


def tried(server):
    endpoint = Models(base_url=server.url, name="fake").endpoint(ModelRole.REPLY, {})
    return [(each.verdict, each.fault) for each in try_model(endpoint)]


def test_a_model_that_says_in_prose_that_it_has_no_tools_is_only_noted(model):
    model.takes_tools = False
    model.script("probe", "hello", {"word": "here"}, *["I cannot look that up."] * 2)
    endpoint = Models(base_url=model.url, name="fake").endpoint(ModelRole.REPLY, {})
    *_, tool = islice(try_model(endpoint), 3)
    assert (tool.verdict, tool.fault) == ("note", Fault.NO_TOOLS)


def test_each_kind_of_request_is_made(server):
    assert tried(server) == [OK] * 4
    plain, schema, tool, result, picture = (each.body for each in server.requests)
    assert plain.keys() == {"model", "messages", "max_tokens"}
    assert schema["response_format"]["type"] == "json_schema"
    assert tool["tools"][0]["function"]["name"] == "word_of_the_day"
    assert result["messages"][-1]["content"] == '{"data": "marigold"}'
    url = picture["messages"][-1]["content"][1]["image_url"]["url"]
    png = base64.b64decode(url.removeprefix("data:image/png;base64,"))
    assert zlib.decompress(png[41:-16]) == (b"\0" + b"\0\0\xff" * 64) * 64
    assert png.endswith(b"\0\0\0\0IEND\xaeB`\x82")


@pytest.mark.parametrize(
    ("change", "findings"),
    [
        ({"takes_tools": False}, [OK, OK, ("note", Fault.NO_TOOLS), OK]),
        ({"calls_tools": False}, [OK, OK, ("note", Fault.NO_TOOLS), OK]),
        ({"on_tool_result": Response(400)}, [OK, OK, ("fail", Fault.REFUSED)]),
        ({"on_picture": Response(400)}, [OK, OK, OK, ("note", None)]),
        ({"on_picture": Response(404)}, [OK, OK, OK, ("note", None)]),
        ({"on_picture": completion("I see no picture")}, [OK, OK, OK, ("note", None)]),
        ({"on_picture": Response(429)}, [OK, OK, OK, ("note", Fault.OVERLOADED)]),
        ({"outage": completion("words, not JSON")}, [OK, ("fail", Fault.UNUSABLE)]),
        ({"outage": Response(402)}, [("fail", Fault.NO_BALANCE)]),
        ({"key": "sk-needed"}, [("fail", Fault.NO_KEY)]),
        ({"names": ["other"]}, [("fail", Fault.NOT_FOUND)]),
    ],
)
def test_a_lack_is_a_note_and_a_failure_ends_the_trial(server, change, findings):
    vars(server).update(change)
    assert tried(server) == findings
