"""A command executor that does as its plan says, and can be watched while it hangs."""

import json
import socket
import sys
from contextlib import closing

from tests.support.harness import TIMEOUT_S

FINDINGS = [
    {"text": "酸面团里的乳酸菌让面包更耐放", "sources": ["https://example.org/sourdough"]},
    {"text": "黑麦粉能让酵种醒得更快", "sources": []},
    {"text": "冷藏发酵一夜，风味更足", "sources": []},
]

# The child shares the connection, which therefore ends only when both processes have.
_PROGRAM = """
import json, os, signal, socket, sys
folder = sys.argv[1]
plan = json.load(open(folder + "/plan.json"))
seen = json.load(sys.stdin) | {"cwd": os.getcwd(), "env": dict(os.environ), "group": os.getpgrp()}
with open(folder + "/requests.jsonl", "a") as log:
    print(json.dumps(seen | {"pid": os.getpid()}), file=log)
for name, text in plan["files"].items():
    open(name, "w").write(text)
print(plan["stdout"] * plan["times"], flush=True)
print(plan["stderr"], file=sys.stderr)
if plan["port"]:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    line = socket.create_connection(("127.0.0.1", plan["port"]))
    if os.fork() == 0:
        line.send(b"!")
        signal.pause()
    if plan["stays"]:
        signal.pause()
sys.exit(plan["status"])
"""


class FakeExplorer:
    def __init__(self, folder):
        self._folder = folder
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(TIMEOUT_S)
        self.command = [sys.executable, "-IS", "-c", _PROGRAM, str(folder)]
        self.settings = (
            f'[explore]\nexecutors = ["command"]\ncommand = {json.dumps(self.command)}\n'
        )
        self.will()

    def will(self, stdout=None, *, child=False, hang=False, **plan):
        answer = (
            {"findings": FINDINGS, "open_questions": ["全麦呢？"]} if stdout is None else stdout
        )
        usual = {"files": {}, "times": 1, "stderr": "", "status": 0, "stays": hang}
        usual["stdout"] = answer if isinstance(answer, str) else json.dumps(answer)
        usual["port"] = self._server.getsockname()[1] if hang or child else None
        (self._folder / "plan.json").write_text(json.dumps(usual | plan))

    @property
    def requests(self):
        log = self._folder / "requests.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def wait_until_hung(self):
        self._line, _ = self._server.accept()
        self._line.settimeout(TIMEOUT_S)
        assert self._line.recv(1) == b"!"

    def wait_until_gone(self):
        with closing(self._line):
            assert self._line.recv(1) == b""

    def wait_until_left(self):
        """For a child that may have been killed before it could speak."""
        line, _ = self._server.accept()
        line.settimeout(TIMEOUT_S)
        with line, line.makefile("rb") as said:
            assert said.read() in (b"", b"!")

    def close(self):
        self._server.close()
