"""A model that answers in plain text, whole or as server-sent events."""

import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.fakes.server import TIMEOUT_S

BREAK = object()  # the connection closes here
STALL = object()  # only keep-alive comments from here on, until the caller leaves
USAGE = {"prompt_tokens": 120, "completion_tokens": 7}


class FakeChatModel:
    """Each entry of `script` is a status, a text, or a list of texts, deltas, BREAK and STALL."""

    def __init__(self):
        self.script, self.requests = deque(), []
        self.caller_left = threading.Event()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                fake.requests.append(body)
                step = fake.script.popleft() if fake.script else f"回复{len(fake.requests)}"
                self.send_response(step if isinstance(step, int) else 200)
                kind = "text/event-stream" if body.get("stream") else "application/json"
                self.send_header("Content-Type", kind)
                self.end_headers()
                if isinstance(step, int):
                    return
                with suppress(ConnectionError):
                    if body.get("stream"):
                        self.stream([step] if isinstance(step, str) else step)
                    else:
                        choice = {"message": {"content": step}, "finish_reason": "stop"}
                        self.wfile.write(json.dumps({"choices": [choice], "usage": USAGE}).encode())

            def stream(self, pieces):
                for piece in pieces:
                    if piece is STALL:
                        self.stall()
                    if piece is BREAK or piece is STALL:
                        return
                    delta = {"content": piece} if isinstance(piece, str) else piece
                    self.event({"choices": [{"delta": delta}]})
                self.event({"choices": [{"delta": {}, "finish_reason": "stop"}]})
                self.event({"choices": [], "usage": USAGE})
                self.wfile.write(b"data: [DONE]\n\n")

            def stall(self):
                try:
                    for _ in range(TIMEOUT_S * 50):
                        self.wfile.write(b": keep-alive\n\n")
                        fake._closed.wait(0.02)
                except ConnectionError:
                    fake.caller_left.set()

            def event(self, data):
                self.wfile.write(f"data: {json.dumps(data, ensure_ascii=False)}\r\n\r\n".encode())

            def log_message(self, *_):
                pass

        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def settings(self, extra=""):
        url = f"http://127.0.0.1:{self._server.server_port}/v1"
        return f'[model.roles.reply]\nbase_url = "{url}"\nname = "fake"\n{extra}\n'

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
