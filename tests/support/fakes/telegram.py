"""Telegram's Bot API, as far as it is documented."""

from tests.support.fakes.platform import POLL_S, FakePlatform
from tests.support.fakes.server import Response

TOKEN = "424242:telegram-secret"


def refusal(status, **more):
    return Response(status, {"ok": False, "error_code": status, "description": TOKEN} | more)


def result(value):
    return Response(body={"ok": True, "result": value})


class FakeTelegram(FakePlatform):
    name, longest = "telegram", 4096
    credentials = (("TELEGRAM_BOT_TOKEN", TOKEN),)
    too_many = refusal(429, parameters={"retry_after": 600})
    blocked = refusal(403)

    def update(self, said):
        message = {
            "message_id": said.id,
            "from": {"id": int(said.sender)},
            "chat": {"id": int(said.sender), "type": "group" if said.group else "private"},
            "date": "soon" if said.garbled else int(said.at.timestamp()),
        }
        if said.file:
            sizes = [{"file_id": "thumbnail"}, {"file_id": f"file{said.id}"}]
            return message | {"photo": sizes, "caption": said.text}
        return message | {"text": said.text}

    def handle(self, request):
        path, _, last = request.path.rpartition("/")
        if self.revoked or not path.endswith(f"/bot{TOKEN}"):
            return refusal(401)
        asked = request.body
        match last:
            case "getMe":
                return result({"username": "kin_bot"})
            case "getUpdates":
                updates = self.poll(asked["offset"] - 1, min(asked["timeout"], POLL_S))[:100]
                return result([{"update_id": key, "message": each} for key, each in updates])
            case "getFile":
                return result({"file_path": asked["file_id"]})
            case "sendDocument":
                if asked["chat_id"] != self.OWNER:
                    return refusal(400)
                return self.scripted(lambda: result({"message_id": self.arrive(asked["document"])}))
            case "sendMessage":
                text = asked["text"]
                fits = text.strip() and len(text.encode("utf-16-le")) <= 2 * self.longest
                if not fits or asked["chat_id"] != self.OWNER:
                    return refusal(400)
                return self.scripted(lambda: result({"message_id": self.arrive(text)}))
        return self.file(last)
