"""A scripted OpenAI-compatible model."""

import json
import re
from base64 import b64decode
from collections import defaultdict, deque

from tests.support.fakes.server import Held, Response, Server

WAIT = {"decision": {"action": "wait", "reason": "nothing to say"}}
SPEAK = {"decision": {"action": "speak", "reason": "now is a good time"}}

_TASKS = {"index facts": "cues", "write first": "draft", "show that you are there": "probe"}
_TASKS |= {"describe a picture": "describe", "keep a routine": "routine"}


def completion(content, finish_reason="stop", tokens=100):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": tokens - 10, "completion_tokens": 10}
    return Response(body={"choices": [choice], "usage": usage})


def calls(*named, reasoning="let me look"):
    """An answer that calls tools, each given as (name, arguments)."""
    made = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)},
        }
        for number, (name, arguments) in enumerate(named)
    ]
    response = completion(None, "tool_calls")
    response.body["choices"][0]["message"] |= {"tool_calls": made, "reasoning_content": reasoning}
    return response


def call(name, /, **arguments):
    return calls((name, arguments))


class FakeModel(Server):
    """Answers each task, named by its prompt's heading, from its script, and then with its default.

    An answer is a dict, raw content, a `Response`, a `Held` answer, or a function of the briefing.
    `call(...)` answers with a tool call, and the next briefing has the results as `tool_results`.
    """

    def __init__(self):
        super().__init__()
        self.briefings = defaultdict(list)
        self._scripts = defaultdict(deque)
        self.takes_tools = True
        self.outage = None  # the answer to every request, while it is set
        self._reasoning = set()
        self.defaults = {
            "probe": "here",
            "appraise": WAIT,
            "draft": {"action": "send", "bubbles": ["在想你"]},
            "reply": {"bubbles": ["嗯，我在"]},
            "consolidate": {"facts": []},
            "cues": {"facts": []},
            "summarise": {"summary": "a summary"},
            "audit": {"hypotheses": []},
            "disown": {"trait_id": None},
            "describe": "一只橘猫趴在窗台上晒太阳",
            "compress": {"text": "short form"},
        }

    @property
    def settings(self):
        return f'[model]\nbase_url = "{self.url}/v1"\nname = "fake"\n'

    def script(self, task, *answers):
        self._scripts[task].extend(answers)

    def handle(self, request):
        body = request.body
        if refusal := self.outage or self._refusal(body):
            return refusal
        response = self._answer(request)
        choices = response.body.get("choices") if isinstance(response.body, dict) else None
        if choices and "tool_calls" in (said := choices[0].get("message", {})):
            self._reasoning.add(said["reasoning_content"])
            forced = "response_format" in body and "thinking" not in body
            if forced or "tools" not in body:  # a local server's grammar admits only the answer
                return completion(json.dumps(self.defaults["reply"]))
        return response

    def _refusal(self, body):
        if "tools" not in body:
            return None
        if not self.takes_tools:
            return Response(400, {"error": {"message": "fake does not support tools"}})
        earlier = [turn for turn in body["messages"] if turn["role"] == "assistant"]
        thinking = body.get("thinking") == {"type": "enabled"}
        if thinking and any(
            each.get("reasoning_content") not in self._reasoning for each in earlier
        ):
            return Response(400, {"error": {"message": "reasoning_content must be passed back"}})
        return None

    def _answer(self, request):
        system, user = (turn["content"] for turn in request.body["messages"][:2])
        title = re.search("# Your task: (.+)", system)[1]
        task = _TASKS.get(title, title)
        words, *pictures = user if isinstance(user, list) else [{"text": user}]
        briefing, _ = json.JSONDecoder().raw_decode(words["text"])
        for each in pictures:
            briefing["picture"] = b64decode(each["image_url"]["url"].partition(",")[2])
        turns = request.body["messages"]
        if results := [json.loads(turn["content"]) for turn in turns if turn["role"] == "tool"]:
            briefing["tool_results"] = results
        self.briefings[task].append(briefing)
        answer = self._scripts[task].popleft() if self._scripts[task] else self.defaults[task]
        if isinstance(answer, Held):
            answer = answer.hold()
        if callable(answer):
            answer = answer(briefing)
        if isinstance(answer, dict):
            answer = json.dumps(answer, ensure_ascii=False)
        return answer if isinstance(answer, Response) else completion(answer)
