"""A OneBot v11 server's forward WebSocket, as the specification and NapCat have it."""

import json
import threading
from base64 import b64decode, b64encode
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.fakes.platform import FakePlatform
from tests.support.fakes.server import DROP, Response

TOKEN, BOT = "qq-secret", 3003


def refusal(code):
    return Response(body={"status": "failed", "retcode": code, "data": None, "message": TOKEN})


def result(data):
    return Response(body={"status": "ok", "retcode": 0, "data": data})


def segment(kind, **data):
    return {"type": kind, "data": data}


class FakeQQ(FakePlatform):
    """OneBot acknowledges nothing, and pushes an event once, whatever becomes of it.

    So that tests can wait, an event stays in `waiting` until a client that was given it, live or as
    history, has come back to ask for the status. The HTTP side stands for Tencent's file servers.
    """

    name, longest = "qq", 4500
    blocked = refusal(1400)

    def __init__(self):
        self.online, self.has_history, self.answers = True, True, True
        self.history, self.calls, self.photos, self.lines = [], [], [], []
        self._pushed, self._recalled = set(), set()
        super().__init__()
        self._sockets = serve(self.hold_line, "127.0.0.1", 0, max_size=None, close_timeout=0.1)
        self.files_url = self.url
        self.url = f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}"
        self.credentials = (("QQ_SERVER_URL", self.url), ("QQ_ACCESS_TOKEN", TOKEN))
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()

    def update(self, said):
        parts = [segment("text", text=said.text)]
        if said.file:
            parts.append(segment("image", file=f"file{said.id}"))
        return {
            "post_type": "message",
            "message_type": "group" if said.group else "private",
            "message_id": said.id,
            "time": int(said.at.timestamp()),
            "sender": {"user_id": int(said.sender)},
            "message": 7 if said.garbled else parts,
        } | (said.fields or {})

    def miss(self, *texts, **how):
        """The owner writes while no client is connected."""
        with self.changed:
            for text in texts:
                self.say(text, **how)
                self.history.append(self.waiting.pop()[1])

    def hold_line(self, line):
        with suppress(ConnectionClosed):
            if self.revoked or line.request.headers.get("Authorization") != f"Bearer {TOKEN}":
                line.send(json.dumps(refusal(1403).body))
                return
            self.lines.append(line)
            line.send(json.dumps({"post_type": "meta_event", "meta_event_type": "lifecycle"}))
            checks, given, is_ready = 0, set(), False
            while True:
                if is_ready and (key := self.push_next(line)):
                    given, is_ready = {key}, False
                try:
                    asked = json.loads(line.recv(0.01))
                except TimeoutError:
                    continue
                self.calls.append((asked["action"], asked["params"]))
                if not self.answers:
                    continue
                # Only a listener asks twice.
                if asked["action"] == "get_status" and (checks := checks + 1) > 1:
                    self.acknowledge(given | self._recalled)
                    is_ready = True
                if (answer := self.answer(asked["action"], asked["params"])) is DROP:
                    return
                line.send(json.dumps({"retcode": 0} | answer.body | {"echo": asked["echo"]}))

    def push_next(self, line):
        """Returns the key of the private message that it pushed, if it did."""
        with self.changed:
            for key, event in self.waiting:
                if key not in self._pushed:
                    line.send(json.dumps(event))
                    self._pushed.add(key)
                    if event["message_type"] == "private":
                        self.history.append(event)
                        return key
                    self.acknowledge({key})
        return None

    def acknowledge(self, keys):
        with self.changed:
            self.waiting = [each for each in self.waiting if each[0] not in keys]
            self.changed.notify_all()

    def answer(self, action, params):
        match action:
            case "get_status":
                return result({"online": self.online, "good": True})
            case "send_private_msg":
                assert params["user_id"] == int(self.OWNER)
                return self.scripted(lambda: self.send(*params["message"]))
            case "set_input_status":
                return self.sign(True, result(None))
            case "get_friend_msg_history" if self.has_history:
                people = (int(params["user_id"]), BOT)
                chat = [each for each in self.history if each["sender"]["user_id"] in people]
                self._recalled = set(self._pushed)
                page = [each for each in chat[-params["count"] :] if "unconvertible" not in each]
                return result({"messages": page}) if chat else refusal(1200)
            case "get_msg":
                found = [e for e in self.history if e["message_id"] == params["message_id"]]
                return result(found[-1]) if found else refusal(1200)
            case "get_image" | "get_record" | "get_file":
                self.downloads.append(key := params["file"])
                if key not in self.files:
                    return result({"file": key, "url": key})  # only where it lies on the server
                return result({"base64": b64encode(self.files[key]).decode()})
        return refusal(1404)

    def send(self, part):
        kind, data = part["type"], part["data"]
        if kind == "text":
            said = data["text"]
            if len(said) > self.longest:
                return refusal(1200)
        else:
            said = data["name"], b64decode(data["file"].removeprefix("base64://"))
            self.photos += [data["name"]] * (kind == "image")
        sent = {"message_id": self.arrive(said), "time": int(self.now().timestamp())}
        self.history.append(sent | {"sender": {"user_id": BOT}, "message": [part]})
        return result({"message_id": sent["message_id"]})

    def handle(self, request):
        return self.file(request.path.rpartition("/")[2])

    def close(self):
        self._sockets.shutdown()
        for line in self.lines:
            line.close()
        super().close()
