"""WeChat's iLink API: ten sends within a day of the user's last message, and no more."""

from base64 import b64decode, b64encode
from collections import deque
from datetime import timedelta
from hashlib import md5
from urllib.parse import parse_qs, urlsplit

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.support.fakes.platform import FakePlatform
from tests.support.fakes.server import Response

TOKEN = "wechat-secret"
KEY = bytes(range(16))
SHUT = Response(body={"ret": -2})


class FakeWeChat(FakePlatform):
    name, longest = "wechat", 4000
    credentials = (("WECHAT_BOT_TOKEN", TOKEN),)
    too_many = Response(429, headers={"Retry-After": 600})

    def __init__(self):
        self.window, self.heard_at, self.sends = timedelta(hours=24), None, 0
        self.context_token, self.refusals = None, 0
        self.scans = deque(["wait", "scaned", "confirmed"])
        self.permits, self.uploads, self.upload_posts = {}, {}, deque()
        self.gives_full_url = False
        super().__init__()

    @property
    def settings(self):
        return f'{super().settings}media_url = "{self.url}/c2c"\n'

    def open_window(self, at, context_token):
        self.heard_at, self.sends, self.context_token = at, 0, context_token

    def update(self, said):
        items = [{"type": 1, "text_item": {"text": said.text}}]
        if said.file:
            key = b64encode(KEY.hex().encode()).decode()
            media = {"encrypt_query_param": f"file{said.id}", "aes_key": key}
            items.append({"type": 2, "image_item": {"media": media}})
        if said.sender == self.OWNER and not (said.group or said.garbled):
            self.open_window(said.at, f"context-{said.id}")
        return {
            "message_id": 2**64 - said.id,
            "from_user_id": said.sender,
            "group_id": "group" if said.group else "",
            "message_type": 1,
            "create_time_ms": int(said.at.timestamp() * 1000),
            "context_token": f"context-{said.id}",
            "item_list": 7 if said.garbled else items,
        } | (said.fields or {})

    def handle(self, request):
        url, headers, asked = urlsplit(request.path), request.headers, request.body
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        if url.path == "/c2c/download":
            return self.encrypted(self.file(query["encrypted_query_param"]))
        if url.path in ("/c2c/upload", "/elsewhere"):
            return self.upload(query["filekey"], asked)
        assert headers["ilink-app-id"] == "bot" and b64decode(headers["x-wechat-uin"]).isdigit()
        method = url.path.removeprefix("/ilink/bot/")
        if method == "get_bot_qrcode":
            return Response(body={"qrcode": "qr", "qrcode_img_content": f"{self.url}/scan"})
        if method == "get_qrcode_status":
            login = {"bot_token": TOKEN, "baseurl": self.url, "ilink_user_id": self.OWNER}
            if isinstance(status := self.scans.popleft(), Response):
                return status
            return Response(body={"status": status} | (login if status == "confirmed" else {}))
        assert headers["authorizationtype"] == "ilink_bot_token" and asked["base_info"]
        if self.revoked or headers["authorization"] != f"Bearer {TOKEN}":
            return Response(body={"errcode": -14, "errmsg": TOKEN})
        if method == "getupdates":
            updates = self.poll(int(asked["get_updates_buf"] or 0))
            cursor = str(updates[-1][0]) if updates else ""
            return Response(body={"msgs": [each for _, each in updates], "get_updates_buf": cursor})
        if method == "getconfig":
            assert asked["ilink_user_id"] == self.OWNER and asked["context_token"]
            return Response(body={"ret": 0, "typing_ticket": "ticket"})
        if method == "sendtyping":
            assert (asked["ilink_user_id"], asked["typing_ticket"]) == (self.OWNER, "ticket")
            return self.sign({1: True, 2: False}[asked["status"]], Response(body={"ret": 0}))
        if method == "getuploadurl":
            assert (asked["media_type"], asked["to_user_id"]) == (3, self.OWNER)
            self.permits[key := asked["filekey"]] = asked
            full = {"upload_full_url": f"{self.url}/elsewhere?filekey={key}"}
            return Response(body=full if self.gives_full_url else {"upload_param": "a+b="})
        return self.scripted(lambda: self.send(asked["msg"]))

    def upload(self, filekey, encrypted):
        if self.upload_posts:
            return self.upload_posts.popleft()
        permit = self.permits[filekey]
        cipher = Cipher(algorithms.AES(bytes.fromhex(permit["aeskey"])), modes.ECB()).decryptor()
        padded = cipher.update(encrypted)
        data = padded[: -padded[-1]]
        sizes = [permit[key] for key in ("filesize", "rawsize", "rawfilemd5")]
        assert sizes == [len(encrypted), len(data), md5(data).hexdigest()]
        self.uploads[f"stored-{filekey}"] = permit["aeskey"], data
        return Response(headers={"x-encrypted-param": f"stored-{filekey}"})

    def content(self, item):
        if item["type"] == 1:
            return item["text_item"]["text"]
        file, media = item["file_item"], item["file_item"]["media"]
        key, data = self.uploads[media["encrypt_query_param"]]
        assert (item["type"], file["len"], media["encrypt_type"]) == (4, str(len(data)), 1)
        assert b64decode(media["aes_key"]).decode() == key
        return file["file_name"], data

    def send(self, message):
        text = self.content(*message["item_list"])
        shut = self.sends >= 10 or not self.heard_at or self.now() >= self.heard_at + self.window
        ours = (message["to_user_id"], message["context_token"]) == (self.OWNER, self.context_token)
        if shut or not ours or len(text) > self.longest:
            self.refusals += 1
            return SHUT
        self.sends += 1
        return Response(body={"message_id": self.arrive(text)})

    def encrypted(self, response):
        if response.status == 200:
            padding = 16 - len(response.body) % 16
            cipher = Cipher(algorithms.AES(KEY), modes.ECB()).encryptor()
            response.body = cipher.update(response.body + bytes([padding] * padding))
        return response
