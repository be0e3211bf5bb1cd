"""Telegram's Bot API, as far as it is documented."""

import re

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

    def __init__(self):
        self.menus, self.voice_allowed = {}, True
        super().__init__()

    def send_update(self, kind, content):
        with self.changed:
            self.waiting.append((next(self._ids), {kind: content}))
            self.changed.notify_all()

    def edit(self, said, text, **more):
        edited = {"text": text, "edit_date": int(self.now().timestamp())} | more
        self.send_update("edited_message", self.message(said) | edited)

    def react(self, message_id, old, new, sender=FakePlatform.OWNER):
        old, new = ([{"type": "emoji", "emoji": each} for each in some] for some in (old, new))
        who = {"user": {"id": int(sender)}, "chat": {"id": int(sender), "type": "private"}}
        change = {"message_id": message_id, "date": int(self.now().timestamp())} | who
        self.send_update("message_reaction", change | {"old_reaction": old, "new_reaction": new})

    def update(self, said):
        return {"message": self.message(said)}

    def message(self, said):
        message = {
            "message_id": said.id,
            "from": {"id": int(said.sender)},
            "chat": {"id": int(said.sender), "type": "group" if said.group else "private"},
            "date": "soon" if said.garbled else int(said.at.timestamp()),
        }
        if said.file:
            sizes = [{"file_id": "thumbnail"}, {"file_id": f"file{said.id}"}]
            return message | {"photo": sizes, "caption": said.text}
        return message | (said.fields or {"text": said.text})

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
                wanted = set(asked["allowed_updates"])
                return result([{"update_id": k} | each for k, each in updates if wanted & {*each}])
            case "setMyCommands":
                return self.set_menu(asked["language_code"], asked["commands"])
            case "sendChatAction":
                assert asked == {"chat_id": self.OWNER, "action": "typing"}
                return self.sign(True, result(True))
            case "sendVoice":
                if not self.voice_allowed:  # a privacy setting of the user's
                    return refusal(400)
                note = ("voice", int(asked["duration"]), asked["voice"][1])
                return self.scripted(lambda: result({"message_id": self.arrive(note)}))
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

    def set_menu(self, language, commands):
        menu = {each["command"]: each["description"] for each in commands}
        if not all(re.fullmatch("[a-z0-9_]{1,32}", k) and 0 < len(menu[k]) <= 256 for k in menu):
            return refusal(400)
        with self.changed:
            self.menus[language] = menu
            self.changed.notify_all()
        return result(True)
