"""The model's provider: it bills every call, and now and then fails or answers with garbage."""

import json
import re

import httpx

from kind import http
from tests.sim.answers import Answers
from tests.support.fakes.model import completion

_STATUSES = {"model answers 401": 401, "model answers 429": 429, "model answers 500": 500}
_ODD = (None, -1, 1e9, 101, "", "9999-12-31T23:59:59+00:00", "0001-01-01T00:00:00Z", [], {}, True)
_CHARS_A_TOKEN = 4


class Judge:
    def __init__(self, random, run):
        self._random, self._run = random, run
        self._answers = Answers(random, run.records)

    def request(self, method, url, body, deadline_s):
        run, faults, turns = self._run, self._run.faults, body["messages"]
        if faults.lasts("model outage"):
            raise http.NotSent("cannot connect")
        task = re.search("# Your task: (.+)", turns[0]["content"])[1].replace(" ", "_")
        run.checks.model_called(task)
        for fault, status in _STATUSES.items():
            if faults.strikes(fault):
                return httpx.Response(status, headers={"Retry-After": "90"}, text="no")
        tokens = sum(len(turn["content"]) for turn in turns) // _CHARS_A_TOKEN
        run.process.may_crash("crash at the model")
        if faults.strikes("model times out"):
            run.meanwhile(deadline_s)
            run.checks.model_billed(tokens)
            raise http.NoAnswer("no answer in time")
        answer = self._answer(task, turns)
        run.meanwhile(self._random.randint(1, 20))
        answer["usage"] = {"prompt_tokens": tokens, "completion_tokens": 50}
        run.checks.model_billed(tokens + 50)
        return httpx.Response(200, json=answer)

    def _answer(self, task, turns):
        faults = self._run.faults
        told, _ = json.JSONDecoder().raw_decode(turns[1]["content"])
        if turns[-1]["role"] == "tool":
            told["tool_results"] = turns[-1]["content"]
        answer = getattr(self._answers, task)(told)
        if not isinstance(answer, dict):
            return answer.body
        if faults.strikes("model filters"):
            return completion("", "content_filter").body
        if faults.strikes("model talks nonsense"):
            answer = self._spoiled(answer, told)
        text = json.dumps(answer, ensure_ascii=False)
        if faults.strikes("model breaks its JSON"):
            text = self._random.choice((text[: len(text) // 2], "Sure! Here it is.", "[]", ""))
        return completion(text).body

    def _spoiled(self, part, told, name=None):
        random = self._random
        if name == "evidence_ids" and random.random() < 0.7:
            shown = [*told.get("conversation", []), *told.get("new", [])]
            flattery = [each["id"] for each in shown if each["from"] == "kin"]
            invented = [f"src_{random.randbytes(8).hex()}"]
            return random.choice((flattery, invented, [], [self._run.records.next_source_id]))
        if name and random.random() < 0.12:
            return random.choice(_ODD)
        if isinstance(part, dict):
            return {key: self._spoiled(value, told, key) for key, value in part.items()}
        return [self._spoiled(each, told) for each in part] if isinstance(part, list) else part
