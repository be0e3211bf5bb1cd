"""Serves a script on loopback as an OpenAI-compatible model."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kind.cli.demo.script import Script
from kind.cli.terminal import Json
from kind.mind.text.words import count_tokens

_TITLE = re.compile("# Your task: (.+)")
_POLL_S = 0.05


@contextmanager
def serving(script: Script) -> Iterator[str]:
    """Yields the model's address."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            completion = _complete(request["messages"], script)
            refusal = {"error": {"message": "the demo's script has no answer to this"}}
            body = json.dumps(completion or refusal).encode()
            self.send_response(HTTPStatus.OK if completion else HTTPStatus.BAD_REQUEST)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """The terminal is for the story."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(_POLL_S,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def _complete(turns: list[Json], script: Script) -> Json | None:
    """An answer with a `tool` takes two requests: the call, and then the rest of it."""
    system, user = (turn["content"] for turn in turns[:2])
    words = user if isinstance(user, str) else user[0]["text"]  # a picture follows its words
    briefing, _ = json.JSONDecoder().raw_decode(words)
    answer = script.answer(_TITLE.findall(system)[0], briefing)
    if answer is None:
        return None
    message: Json = {"role": "assistant"}
    if (tool := answer.pop("tool", None)) and turns[-1]["role"] != "tool":
        function = {"name": tool["name"], "arguments": json.dumps(tool["arguments"])}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    else:
        message["content"] = json.dumps(answer, ensure_ascii=False)
    said = message.get("content", "")
    usage = {"prompt_tokens": count_tokens(system + words), "completion_tokens": count_tokens(said)}
    return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
