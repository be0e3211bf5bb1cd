import json

from pydantic import BaseModel

from kind.judge.toolbox import MAX_CALLS, Toolbox, ToolSpec


class Nothing(BaseModel):
    pass


def test_calls_past_the_limit_are_not_run():
    ran = []
    toolbox = Toolbox([ToolSpec("note", "", Nothing, ran.append)], rounds=4, seconds=600)
    assert toolbox.is_open
    results = [json.loads(toolbox.call("note", "")) for _ in range(MAX_CALLS + 1)]
    assert len(ran) == MAX_CALLS
    assert "no more calls" in results[-1]["error"]
    assert not toolbox.is_open


def test_no_round_begins_once_the_time_is_up():
    assert not Toolbox([], rounds=4, seconds=0).is_open
