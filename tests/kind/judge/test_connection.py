"""What a connection learns from a server, and what it must not learn from a misleading one."""

import json
import math

import pytest

from config.models import ModelRole, Models, key_file
from kind.judge.client import ModelClient
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelUnavailable
from kind.judge.faults import Fault
from kind.judge.model import Reply
from kind.judge.toolbox import Toolbox, ToolSpec
from kind.judge.trial import Lookup
from kind.media.seeing import describe
from tests.support.fakes.model import call, completion
from tests.support.fakes.providers import error, invalid
from tests.support.fakes.server import Response

HI = '{"bubbles": ["hi"]}'
BRIEFING = json.dumps({"memories": ["a walk by the river " * 20] * 30, "answer": "hello"})
WRITTEN = '{"name": "look_up", "arguments": {"day": "Monday"}}'


class Log:
    def __init__(self):
        self.pauses, self.faults = [], []
        self.pause, self.report = self.pauses.append, self.faults.append

    def admit(self):
        pass

    def record(self, result, tokens):
        pass


@pytest.fixture
def meter():
    return Log()


@pytest.fixture
def connect(model, meter, tmp_path):
    """Each call gives a new client, as a job gets one. All share what has been learnt."""
    known = {}

    def connected(**choice):
        models = Models(base_url=f"{model.url}/v1", name="fake", **choice)
        return ModelClient(models.endpoint(ModelRole.REPLY, {}, tmp_path), meter, bool, known)

    return connected


def ask(client, briefing=BRIEFING, *, tools=False):
    tool = ToolSpec("look_up", "Looks a day up.", Lookup, lambda _: "free")
    box = Toolbox([tool], 2, math.inf) if tools else None
    return client.ask("# Your task: reply", briefing, Reply, Reply.model_validate, box).bubbles


def test_a_guess_that_did_not_work_is_not_remembered_when_a_probe_does(connect, model):
    model.script("reply", error(500, "tools are not supported"), error(500, "down"))
    client = connect()
    with pytest.raises(ModelError):
        ask(client, tools=True)
    client.probe()
    assert connect().limitation is None


def test_one_role_does_not_undo_what_another_has_learnt(connect, model):
    first, second = connect(temperature=0.5), connect(effort="low")
    model.script("reply", invalid("temperature is fixed"), HI, invalid("no reasoning_effort"), HI)
    ask(first)
    ask(second)
    ask(connect(temperature=0.5, effort="low"))
    assert not {"temperature", "reasoning_effort"} & set(model.requests[-1].body)


@pytest.mark.parametrize("windows", [(None, 2048), (2048, None)])
def test_a_roles_window_is_its_own(connect, model, windows):
    for window in windows:
        ask(connect(context_window=window))
        assert (len(model.briefings["reply"][-1]["memories"]) < 30) is bool(window)


@pytest.mark.parametrize(
    "refusal",
    [
        invalid("tool call validation failed: missing required properties", code="tool_use_failed"),
        error(500, "error parsing tool call: unknown character"),
        error(500, "Unknown error in function forward"),
        error(400, "The model called the tool x, which does not exist"),
        error(400, "Failed to generate", failed_generation="Your tools are not supported"),
        error(502, "upstream: model runner not found"),
        error(500, "one of our backends has an invalid api key"),
        Response(422, {"detail": [{"msg": "bad", "input": "my card has insufficient balance"}]}),
        invalid("[{'msg': 'bad', 'input': {'content': 'what is a context window?'}}]"),
    ],
)
def test_a_misleading_error_costs_one_try_and_nothing_else(connect, model, meter, refusal):
    model.script("reply", refusal)
    with pytest.raises(ModelError) as raised:
        ask(connect(), tools=True)
    assert raised.value.fault in (Fault.REFUSED, Fault.SERVER)
    assert (len(model.requests), meter.pauses) == (1, [])


def test_the_owners_words_in_a_filters_answer_do_not_pause_the_model(connect, model):
    quoted = {"flagged_input": "the bank says 余额不足, insufficient balance"}
    model.script("reply", error(403, "Your input was flagged", metadata=quoted))
    with pytest.raises(Filtered):
        ask(connect())


def test_a_named_error_inside_a_success_keeps_its_cause(connect, model):
    model.outage = error(200, "no", code="model_not_found")
    with pytest.raises(ModelPaused, match="no such model"):
        ask(connect())


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (500, "tools param requires --jinja flag"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice to be set'),
        (404, "No endpoints found that support tool use."),
        (400, "Function call is not supported for this model."),
        (400, "This model does not support Function Calling"),
        (400, "Unknown field: tools"),
        (500, "Unsupported param: tools"),
    ],
)
def test_each_way_of_refusing_tools_is_understood(connect, model, status, message):
    model.script("reply", error(status, message))
    ask(connect(), tools=True)
    assert connect().limitation is Fault.NO_TOOLS


def test_one_unfit_picture_does_not_blind_the_model(connect, model):
    model.script("describe", invalid("Unsupported image size: at least 28 pixels a side"))
    with pytest.raises(ModelError):
        describe(b"jpeg", "", "en", connect())
    assert connect().quirks.takes_pictures


@pytest.mark.parametrize(
    ("message", "briefing"),
    [
        ("max_tokens is above the output token limit of 2048", BRIEFING),
        ("The maximum context length is 4096, but you asked for 4000 in the completion", "{}"),
    ],
    ids=["output", "nothing to drop"],
)
def test_too_long_an_answer_is_no_reason_to_cut_the_prompt(connect, model, message, briefing):
    model.script("reply", invalid(message))
    ask(connect(), briefing)
    first, second = (each.body for each in model.requests)
    assert second == first | {"max_tokens": 2000}
    assert connect().limitation is None


@pytest.mark.parametrize(
    "count_again",
    [lambda body: 4500 if "response_format" in body else 4100, lambda _: 420],
    ids=["it counts the schema", "it leaves out what it had cached"],
)
def test_a_count_that_is_like_a_window_by_chance_is_no_cut(connect, model, count_again):
    def again(_):
        return completion("", "length", count_again(model.requests[-1].body) + 10)

    model.script("reply", completion(HI, tokens=4090 + 10), again)
    assert ask(connect()) == ["hi"]
    assert connect().limitation is None


def test_a_failed_probe_reports_its_fault(connect, model, meter):
    model.outage = error(500, "down")
    with pytest.raises(ModelUnavailable):
        connect().probe()
    assert meter.faults == [Fault.SERVER]


def test_a_server_that_refuses_so_short_a_probe_is_there(connect, model, meter):
    model.script("probe", invalid("Could not finish: the model output limit was reached"))
    connect().probe()
    assert (len(model.requests), meter.faults) == (1, [])


def test_a_saved_key_with_a_bad_character_is_named_by_its_provider(connect, model, tmp_path):
    (tmp_path / key_file(f"{model.url}/v1")).write_text("“sk-secret”", encoding="utf-8")
    with pytest.raises(ModelPaused, match=r"^the key for 127\.0\.0\.1 holds a character"):
        ask(connect())
    assert model.requests == []


@pytest.mark.parametrize(
    "content",
    [
        f"{WRITTEN}\n{HI}",
        f'{{"bubbles": ["hi"], "tool_calls": [{{"function": {WRITTEN}}}]}}',
        json.dumps({"bubbles": ["hi", WRITTEN]}),
        f"<function=look_up><parameter=day>Monday</parameter></function>{HI}",
        '{"bubbles": ["hi <minimax:tool_call><invoke name=look_up>"]}',
        '{"bubbles": ["hi <function_calls>"]}',
        '{"bubbles": ["hi <|python_tag|>look_up(day=1)"]}',
    ],
)
def test_words_beside_a_call_that_was_only_written_are_withheld(connect, model, content):
    model.script("reply", content, call("look_up", day="Monday"), {"bubbles": ["you are free"]})
    assert ask(connect(), tools=True) == ["you are free"]
