"""A Matrix homeserver for the mishaps that a real one cannot be made to have."""

from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.fakes.platform import POLL_S, FakePlatform
from tests.support.fakes.server import Response

BOT, TOKEN = "@kin:fake", "matrix-secret"


def refusal(status, code, **more):
    return Response(status, {"errcode": code, "error": TOKEN} | more)


class FakeMatrix(FakePlatform):
    name, longest = "matrix", 65_536 // 3
    OWNER = "@owner:fake !owner"
    too_many = refusal(429, "M_LIMIT_EXCEEDED", retry_after_ms=600_000)
    blocked = refusal(403, "M_FORBIDDEN")

    def __init__(self):
        self.transactions, self.uploads, self.well_known = {}, [], None
        self.timeline = {}  # further fields for each one
        self.members = {
            "!owner": ["@owner:fake"],
            "!stranger": ["@stranger:fake"],
            "!group": ["@owner:fake", "@stranger:fake"],
        }
        super().__init__()
        self.credentials = (
            ("MATRIX_HOMESERVER", self.url),
            ("MATRIX_USER_ID", BOT),
            ("MATRIX_ACCESS_TOKEN", TOKEN),
        )

    def update(self, said):
        who = "stranger" if said.sender == self.STRANGER else "owner"
        content = said.fields or {"msgtype": "m.text", "body": said.text}
        if said.file:
            url = f"mxc://fake/file{said.id}"
            content |= {"msgtype": "m.image", "filename": "a.jpg", "url": url}
        return "!group" if said.group else f"!{who}", {
            "type": "m.room.message",
            "event_id": f"${said.id}",
            "sender": f"@{who}:fake",
            "origin_server_ts": "soon" if said.garbled else int(said.at.timestamp() * 1000),
            "content": content,
        }

    def handle(self, request):
        url = urlsplit(request.path)
        path, query = [unquote(each) for each in url.path.split("/")], dict(parse_qsl(url.query))
        if path[1] == "cdn":
            assert "authorization" not in request.headers
            return self.file(path[2])
        if path[1] == ".well-known":
            return Response(200 if self.well_known else 404, self.well_known)
        if path[-1] == "login":
            return Response(body={"user_id": BOT, "access_token": TOKEN})
        if self.revoked or request.headers["authorization"] != f"Bearer {TOKEN}":
            return refusal(401, "M_UNKNOWN_TOKEN")
        match path[4:]:
            case ["account", "whoami"]:
                return Response(body={"user_id": BOT})
            case ["sync"]:
                return self.sync(int(query.get("since", 0)), int(query["timeout"]) / 1000)
            case ["rooms", room, "members"]:
                joined = {"content": {"membership": "join"}}
                chunk = [joined | {"state_key": user} for user in (BOT, *self.members[room])]
                return Response(body={"chunk": chunk})
            case ["rooms", _, "messages"]:
                return refusal(403, "M_FORBIDDEN")
            case ["rooms", "!owner", "typing", _]:
                return self.sign(request.body["typing"], Response(body={}))
            case ["rooms", "!owner", "send", "m.room.message", transaction]:
                return self.scripted(lambda: self.post(transaction, request.body))
            case ["upload"]:
                self.uploads.append(request.body)
                return Response(body={"content_uri": f"mxc://fake/{len(self.uploads) - 1}"})
            case ["media", "download", "fake", key]:
                return Response(307, headers={"Location": f"{self.url}/cdn/{key}"})
        return refusal(404, "M_UNRECOGNIZED")

    def sync(self, since, wait_s):
        updates, rooms = self.poll(since, min(wait_s, POLL_S)), {}
        for _, (room, event) in updates:
            news = rooms.setdefault(room, {"timeline": self.timeline | {"events": []}})
            news["timeline"]["events"].append(event)
        position = max((key for key, _ in updates), default=since)
        return Response(body={"next_batch": str(position), "rooms": {"join": rooms}})

    def post(self, transaction, content):
        shown = content["body"]
        if len(shown.encode()) > 65_536:
            return refusal(413, "M_TOO_LARGE")
        if "url" in content:
            shown = (shown, self.uploads[int(content["url"].rpartition("/")[2])])
        if transaction not in self.transactions:
            self.transactions[transaction] = f"${self.arrive(shown)}"
        return Response(body={"event_id": self.transactions[transaction]})
