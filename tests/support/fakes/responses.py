"""The Responses API, streaming what a test has scripted."""

import json

from tests.support.fakes.server import Held, Response, Server

USAGE = {
    "input_tokens": 700,
    "input_tokens_details": {"cached_tokens": 200},
    "output_tokens": 50,
    "output_tokens_details": {"reasoning_tokens": 10},
    "total_tokens": 750,
}


def message(answer):
    text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "content": content}


def web(status="completed", **action):
    return {"type": "web_search_call", "id": "ws_1", "status": status, "action": action}


def stream(*items, usage=USAGE, completed=True):
    events = [{"type": "response.created", "response": {"id": "resp_1"}}]
    events += [{"type": "response.output_item.done", "item": item} for item in items]
    if completed:
        events.append({"type": "response.completed", "response": {"id": "resp_1", "usage": usage}})
    body = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
    return Response(body=body.encode(), headers={"Content-Type": "text/event-stream"})


class FakeResponses(Server):
    def __init__(self):
        super().__init__()
        self.script = []

    def settings(self):
        return (
            f'[model.roles.explore]\nbase_url = "{self.url}"\n'
            'name = "deepseek-flash"\napi_key_env = "EXPLORE_KEY"\n'
        )

    def handle(self, request):
        step = self.script.pop(0) if self.script else Response(500)
        return step.hold() if isinstance(step, Held) else step
