"""A real HTTP server on loopback, for the fakes to stand on."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TIMEOUT_S = 30


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: object


@dataclass
class Response:
    status: int = 200
    body: object = None  # bytes go as they are, and anything else as JSON
    headers: dict = field(default_factory=dict)


DROP = Response(status=0)  # closes the connection with no answer
TRICKLE = Response(status=200)  # sends blank lines until the client leaves, as a queued model does


class Held:
    """A scripted step that waits for the test: `reached` is set, then `release()` lets it go."""

    def __init__(self, then=None):
        self.then = then
        self.reached = threading.Event()
        self._released = threading.Event()

    def wait_until_reached(self):
        assert self.reached.wait(TIMEOUT_S), "the request never came"

    def release(self):
        self._released.set()

    def hold(self):
        self.reached.set()
        self._released.wait(TIMEOUT_S * 2)
        return self.then


def _body(raw, headers):
    """JSON, bytes, or a multipart form in which each file is its name and bytes."""
    kind = headers.get("content-type", "")
    if kind and not kind.startswith(("application/json", "multipart/")):
        return raw
    if not kind.startswith("multipart/"):
        return json.loads(raw or "null")
    form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + raw, policy=policy.HTTP)
    fields = {}
    for part in form.iter_parts():
        name, data = part.get_filename(), part.get_payload(decode=True)
        key = part.get_param("name", header="content-disposition")
        fields[key] = (name, data) if name else data.decode()
    return fields


class Server:
    def __init__(self):
        self.requests = []
        self._closed = threading.Event()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                raw = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
                if len(raw) < length:  # the daemon was killed as it sent
                    return
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Request(self.command, self.path, headers, _body(raw, headers))
                fake.requests.append(request)
                response = fake.handle(request)
                if response is DROP:
                    return
                if response is TRICKLE:
                    self.trickle()
                    return
                body = response.body
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                with suppress(ConnectionError):  # the daemon may have been killed meanwhile
                    self.send_response(response.status)
                    for name, value in {"Content-Length": len(body), **response.headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(body)

            def trickle(self):
                with suppress(ConnectionError):
                    self.send_response(200)
                    self.end_headers()
                    while not fake._closed.wait(0.02):
                        self.wfile.write(b"\n")

            do_GET = do_POST = do_PUT = do_DELETE = serve

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def handle(self, request):
        raise NotImplementedError

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
