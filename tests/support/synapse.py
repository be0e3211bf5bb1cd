"""A real Matrix homeserver on loopback, and people who use it. `make synapse` installs it."""

import json
import socket
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

import httpx

from tests.support.fakes.phones import eventually
from tests.support.fakes.server import DROP, Held, Response, Server
from tests.support.harness import TIMEOUT_S, clean_environ
from tests.support.programs import need

PROGRAM = Path(__file__).parents[2] / ".venv/synapse/bin/synapse_homeserver"
PASSWORD = "correct horse 电池"

_PLENTY = {"per_second": 1000, "burst_count": 1000}


class Synapse:
    def __init__(self, folder):
        self._program, self._folder, self._names = need(str(PROGRAM)), folder, count(1)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=TIMEOUT_S)
        listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http"}
        config = {
            "server_name": "localhost",
            "listeners": [listener | {"resources": [{"names": ["client"]}]}],
            "federation_domain_whitelist": [],
            "trusted_key_servers": [],
            "report_stats": False,
            "database": {"name": "sqlite3", "args": {"database": str(folder / "synapse.db")}},
            "media_store_path": str(folder / "media"),
            "signing_key": "ed25519 a_test " + "A" * 43,
            "macaroon_secret_key": "a test",
            "enable_registration": True,
            "enable_registration_without_verification": True,
            "bcrypt_rounds": 4,
            **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation"), _PLENTY),
            "rc_login": {"address": _PLENTY, "account": _PLENTY},
        }
        (folder / "synapse.yaml").write_text(json.dumps(config))
        self.start()

    def start(self):
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [self._program, "--config-path", "synapse.yaml"],
                cwd=self._folder,
                env=clean_environ(),
                stdout=log,
                stderr=log,
            )
        try:
            eventually(self._answers)
        except BaseException:
            self.stop()
            raise

    def _answers(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        with suppress(httpx.TransportError):
            return self.http.get("/_matrix/client/versions").is_success

    def stop(self):
        self._process.kill()
        self._process.wait(TIMEOUT_S)

    def close(self):
        self.stop()
        self.http.close()

    def register(self, name):
        return Person(self.http, f"{name}{next(self._names)}")


class Person:
    """Does what a chat app does for its user."""

    def __init__(self, http, name):
        asked = {"username": name, "password": PASSWORD, "auth": {"type": "m.login.dummy"}}
        made = http.post("/_matrix/client/v3/register", json=asked).raise_for_status().json()
        self._http, self._headers = http, {"Authorization": f"Bearer {made['access_token']}"}
        self.name, self.id = name, made["user_id"]

    def request(self, method, path, **options):
        answer = self._http.request(method, f"/_matrix/{path}", headers=self._headers, **options)
        return answer.raise_for_status()

    def call(self, method, path, body=None, **query):
        return self.request(method, f"client/v3/{path}", json=body, params=query).json()

    def open_chat(self, other, encrypted=False):
        asked = {"preset": "trusted_private_chat", "is_direct": True, "invite": [other.id]}
        room = self.call("POST", "createRoom", asked)["room_id"]
        if encrypted:
            self.encrypt(room)
        return room

    def encrypt(self, room):
        how = {"algorithm": "m.megolm.v1.aes-sha2"}
        self.call("PUT", f"rooms/{room}/state/m.room.encryption", how)

    def post(self, room, content, kind="m.room.message"):
        return self.call("PUT", f"rooms/{room}/send/{kind}/{uuid4()}", content)["event_id"]

    def say(self, room, text, **more):
        return self.post(room, {"msgtype": "m.text", "body": text} | more)

    def upload(self, data):
        return self.request("POST", "media/v3/upload", content=data).json()["content_uri"]

    def download(self, address):
        path = f"client/v1/media/download/{address.removeprefix('mxc://')}"
        return self.request("GET", path).content

    def events(self, room, sender, kind="m.text"):
        wanted = json.dumps({"senders": [sender.id], "types": ["m.room.message"]})
        page = self.call("GET", f"rooms/{room}/messages", dir="f", limit=1000, filter=wanted)
        return [each for each in page["chunk"] if each["content"]["msgtype"] == kind]

    def texts(self, room, sender, kind="m.text"):
        return [each["content"]["body"] for each in self.events(room, sender, kind)]

    def rooms(self, membership):
        # Synapse caches a sync's answer under its parameters, so each has a filter of its own.
        unlike_any = json.dumps({"presence": {"not_types": [str(uuid4())]}})
        return self.call("GET", "sync", filter=unlike_any).get("rooms", {}).get(membership, {})

    def typists(self, room):
        events = self.rooms("join")[room]["ephemeral"]["events"]
        return [user for each in events for user in each["content"].get("user_ids", ())]


class Relay(Server):
    """Stands before Synapse, so that a test can hold back the receipt of a send."""

    def __init__(self, synapse):
        self._url, self._next = synapse.url, None
        super().__init__()

    def hold_next_receipt(self):
        self._next = Held(DROP)
        return self._next

    def handle(self, request):
        headers = {key: value for key, value in request.headers.items() if key == "authorization"}
        try:
            answer = httpx.request(
                request.method,
                self._url + request.path,
                json=request.body,
                headers=headers,
                trust_env=False,
                timeout=2 * TIMEOUT_S,
                verify=False,  # it is plain HTTP, and loading certificates is slow
            )
        except httpx.TransportError:
            return DROP
        if "/send/" in request.path and (held := self._next):
            self._next = None
            return held.hold()
        return Response(answer.status_code, answer.content)
