"""A model that is being tried by `kin model` or `kin doctor`."""

import json

from tests.support.fakes.model import FakeModel, call, completion
from tests.support.fakes.server import Response


class Candidate(FakeModel):
    """Passes the trial, and otherwise answers as a `FakeModel`."""

    def __init__(self, key="sk-right"):
        super().__init__()
        self.key = key  # None if it needs none
        self.names = ["fake"]
        self.on_picture = completion("Blue.")
        self.on_tool_result = None
        self.calls_tools = True

    @property
    def keys_seen(self):
        return {each.headers.get("authorization") for each in self.requests}

    def handle(self, request):
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return Response(401, {"error": {"message": f"wrong key: {request.headers}"}})
        if request.method == "GET":
            return Response(body={"data": [{"id": name} for name in self.names]})
        if request.body["model"] not in self.names:
            return Response(404, {"error": {"message": "model not found"}})
        return super().handle(request)

    def _answer(self, request):
        system, *_, last = request.body["messages"]
        if "show that you are there" not in system["content"]:
            return super()._answer(request)
        if isinstance(last["content"], list):
            return self.on_picture
        if last["role"] == "tool":
            word = json.loads(last["content"])["data"]
            return self.on_tool_result or completion(json.dumps({"word": word}))
        if "tools" in request.body and self.calls_tools:
            return call("word_of_the_day", day="Monday")
        return completion('{"word": "here"}' if "JSON" in system["content"] else "hello")
