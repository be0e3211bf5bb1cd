"""Feishu's HTTP API, and the far end of the long connection that the real SDK dials."""

import json
import sys
import threading
from contextlib import suppress
from datetime import timedelta
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from math import ceil
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.fakes.platform import FakePlatform
from tests.support.fakes.server import Response

APP_ID, SECRET = "cli_kin", "feishu-secret"


@cache
def frames():
    """The SDK's frame class, without the seconds that its package takes to import."""
    if "lark_oapi" not in sys.modules:
        root = Path(find_spec("lark_oapi").origin).parent
        for name, path in (("lark_oapi", root), ("lark_oapi.ws", root / "ws")):
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations.append(str(path))
            sys.modules[name] = module_from_spec(spec)
    from lark_oapi.ws.pb.pbbp2_pb2 import Frame

    return Frame


def refusal(code, status=400, headers=None):
    return Response(status, {"code": code, "msg": SECRET}, headers or {})


class FakeFeishu(FakePlatform):
    name, longest = "feishu", 50_000
    credentials = (("FEISHU_APP_ID", APP_ID), ("FEISHU_APP_SECRET", SECRET))
    too_many = refusal(99991400, 429, {"x-ogw-ratelimit-reset": 600})
    blocked = refusal(230053)

    def __init__(self):
        self.token, self.expire_s, self.uuids, self.lines = "t-1", 7200, {}, []
        self.bundles, self.reactions, self.voice_allowed = {}, {}, True
        super().__init__()
        self._sockets = serve(self.hold_line, "127.0.0.1", 0)
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()

    def update(self, said):
        kind, content = "text", {"text": said.text}
        if said.file:
            picture = {"tag": "img", "image_key": f"file{said.id}"}
            lines = [[picture], [{"tag": "text", "text": said.text}]]
            kind, content = "post", {"title": "", "content": lines}
        message = {
            "message_id": f"om_{said.id}",
            "create_time": str(int(said.at.timestamp() * 1000)),
            "chat_type": "group" if said.group else "p2p",
            "message_type": kind,
            "content": "{" if said.garbled else json.dumps(content, ensure_ascii=False),
        }
        message |= said.fields or {}
        sender = {"sender_id": {"open_id": said.sender}}
        return "im.message.receive_v1", {"sender": sender, "message": message}

    def read(self, *platform_ids):
        reader = {"read_time": str(int(self.now().timestamp() * 1000))}
        event = {"reader": reader, "message_id_list": platform_ids}
        with self.changed:
            self.waiting.append((next(self._ids), ("im.message.message_read_v1", event)))
            self.changed.notify_all()

    def hold_line(self, line):
        """An event waits until it has been answered with 200, on this line or a later one."""
        self.lines.append(line)
        with suppress(ConnectionClosed):
            while line.close_code is None:
                for key, (kind, event) in self.poll(0)[:1]:
                    if self.exchange(line, key, kind, event) == 200:
                        self.poll(key, 0)

    def exchange(self, line, key, kind, event):
        header = {"event_type": kind, "event_id": str(key)}
        payload = json.dumps({"schema": "2.0", "header": header, "event": event}).encode()
        frame = frames()(SeqID=key, LogID=key, service=1, method=1, payload=payload)
        headers = {"type": "event", "message_id": key, "trace_id": key, "sum": 1, "seq": 0}
        for name, value in headers.items():
            frame.headers.add(key=name, value=str(value))
        line.send(frame.SerializeToString())
        while (answer := frames().FromString(line.recv())).method != 1:
            pass  # a ping
        return json.loads(answer.payload)["code"]

    def handle(self, request):
        path, asked = request.path, request.body
        if path.endswith("/tenant_access_token/internal"):
            if self.revoked or asked != {"app_id": APP_ID, "app_secret": SECRET}:
                return refusal(10014, 200)
            body = {"code": 0, "tenant_access_token": self.token, "expire": self.expire_s}
            return Response(body=body)
        if path == "/callback/ws/endpoint":
            assert asked == {"AppID": APP_ID, "AppSecret": SECRET}
            port = self._sockets.socket.getsockname()[1]
            url = f"ws://127.0.0.1:{port}/?device_id=1&service_id=1&access_key={SECRET}"
            return Response(body={"code": 0, "data": {"URL": url}})
        if self.revoked or request.headers.get("authorization") != f"Bearer {self.token}":
            return refusal(99991663)
        if "/resources/" in path:
            return self.file(path.rpartition("/")[2].partition("?type=")[0])
        if path == "/open-apis/im/v1/files":
            key, data = f"file_{next(self._ids)}", asked["file"][1]
            if asked["file_type"] == "stream":
                self.files[key] = asked["file_name"], data
            elif asked["file_type"] == "opus" and self.voice_allowed:
                self.files[key] = "voice", ceil(int(asked["duration"]) / 1000), data
            else:
                return refusal(234001)
            return Response(body={"code": 0, "data": {"file_key": key}})
        if "/reactions" in path:
            return self.react(request)
        if request.method == "GET":
            self.downloads.append(key := path.rpartition("/")[2])
            return Response(body={"code": 0, "data": {"items": self.bundles[key]}})
        assert path == "/open-apis/im/v1/messages?receive_id_type=open_id"
        return self.scripted(lambda: self.send(asked))

    def react(self, request):
        message_id, _, *reaction_id = request.path.split("/")[5:]
        if request.method == "DELETE":
            assert self.reactions.pop(*reaction_id) == message_id
            return self.sign(False, Response(body={"code": 0, "data": {}}))
        assert request.body == {"reaction_type": {"emoji_type": "Typing"}}
        self.reactions[key := f"reaction{len(self.requests)}"] = message_id
        return self.sign(True, Response(body={"code": 0, "data": {"reaction_id": key}}))

    def send(self, asked):
        uuid = asked["uuid"]
        if len(uuid) > 50 or asked["receive_id"] != self.OWNER:
            return refusal(230001)
        if len(asked["content"].encode()) > 150_000:
            return refusal(230025)
        if uuid not in self.uuids or self.now() - self.uuids[uuid][1] > timedelta(hours=1):
            content = json.loads(asked["content"])
            is_file = asked["msg_type"] != "text"
            said = self.files[content["file_key"]] if is_file else content["text"]
            assert (asked["msg_type"] == "audio") == (said[0] == "voice")
            self.uuids[uuid] = self.arrive(said), self.now()
        return Response(body={"code": 0, "data": {"message_id": f"om_{self.uuids[uuid][0]}"}})

    def close(self):
        self._sockets.shutdown()
        super().close()
