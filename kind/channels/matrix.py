"""Matrix, as an ordinary account in one unencrypted room with the owner."""

import mimetypes
from collections.abc import Generator, Mapping
from dataclasses import replace
from types import MappingProxyType

from config.channels import Platform
from config.language import Phrase
from kind.channels import bot, matrix_api
from kind.channels.bot import Batch, Bot, Credential, Ended, HomeLanguage, Json, Stopped
from kind.channels.matrix_events import VOICE, Peer
from kind.channels.matrix_rooms import NOT_PRIVATE, Rooms
from kind.channels.matrix_sync import Sync
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.outbox import Bubble
from kind.speech import VoiceNote
from kind.work_files import File

_TYPING_S, _TYPING_LASTS_MS = 20, 30_000
_PICTURES = ("image/gif", "image/jpeg", "image/png", "image/webp")
_SERVER, _ACCOUNT, _TOKEN = "MATRIX_HOMESERVER", "MATRIX_USER_ID", "MATRIX_ACCESS_TOKEN"


class Matrix(Bot):
    LABEL = Phrase("Matrix", "Matrix")
    REFUSALS = (*matrix_api.REFUSALS.values(), NOT_PRIVATE)
    ADDRESS = _SERVER
    CREDENTIALS = MappingProxyType(
        {
            _SERVER: Credential("Homeserver", r"https?://[!-~]+", secret=False),
            _ACCOUNT: Credential("User ID", r"@[!-~]+:[!-~]+", secret=False),
            _TOKEN: Credential("Access token", r"[!-~]+"),
        }
    )
    LOGIN = MappingProxyType(
        {
            _SERVER: bot.Question(Phrase("服务器", "Homeserver"), secret=False),
            "user": bot.Question(Phrase("机器人的用户名", "The bot's user name"), secret=False),
            "password": bot.Question(Phrase("机器人的密码", "The bot's password")),
        }
    )
    SETUP_GUIDE = Phrase(
        "在 Matrix 服务器（例如 matrix.org）上给 Kin 另外注册一个账号，把它填在下面。"
        "Kin 只保存登录得到的 token，不保存密码。",
        "Register an account for Kin, apart from your own, on a homeserver such as matrix.org, and "
        "enter it below. Kin keeps a token from the login, and not the password.",
    )
    WARNING = Phrase(
        "和 Kin 聊天的房间没有端到端加密，服务器的管理员能看到内容。",
        "Your room with Kin is not end-to-end encrypted, so whoever runs the server can read it.",
    )

    def __init__(self, settings: Platform, homeserver: str, account: str, token: str) -> None:
        super().__init__(settings)
        self.account, self._api = account, matrix_api.Api(self._url, self._deadline_s, token)

    @staticmethod
    def log_in(settings: Platform, answers: Mapping[str, str]) -> dict[str, str]:
        deadline_s = settings.deadline_seconds
        url = matrix_api.find_homeserver(answers[_SERVER].strip(), deadline_s)
        user, password = answers["user"].strip(), answers["password"]
        account, token = matrix_api.log_in(url, user, password, deadline_s)
        return {_SERVER: url, _ACCOUNT: account, _TOKEN: token}

    def verify(self) -> str:
        if self._api.call("GET", "account", "whoami").get("user_id") != self.account:
            raise bot.ChannelError(
                f"the token is not that of {_ACCOUNT}", zh=f"这个 token 不属于 {_ACCOUNT} 的账号"
            )
        return f"https://matrix.to/#/{self.account}"

    def send(self, bubble: Bubble, pairing: ChannelPairing) -> str:
        content = {"msgtype": "m.text", "body": bubble.text}
        return self._api.post(self._private_room(pairing), bubble.id, content)

    def send_file(self, bubble: Bubble, file: File, pairing: ChannelPairing) -> str:
        media_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        kind = "m.image" if media_type in _PICTURES else "m.file"
        content = self._uploaded(file, media_type) | {"msgtype": kind}
        return self._api.post(self._private_room(pairing), bubble.id, content)

    def send_voice(self, bubble: Bubble, note: VoiceNote, pairing: ChannelPairing) -> str:
        length = {"duration": round(note.seconds * 1000)}
        content = self._uploaded(File("voice.ogg", note.data), "audio/ogg")
        content["info"] |= length
        content |= {"msgtype": "m.audio", VOICE: {}, "org.matrix.msc1767.audio": length}
        return self._api.post(self._private_room(pairing), bubble.id, content)

    def show_typing(self, pairing: ChannelPairing, message_id: str, ended: Ended) -> None:
        path = ("rooms", self._private_room(pairing), "typing", self.account)
        while True:
            self._api.call("PUT", *path, body={"typing": True, "timeout": _TYPING_LASTS_MS})
            if ended(_TYPING_S):
                break
        self._api.call("PUT", *path, body={"typing": False})

    def listen(
        self, cursor: str, stopped: Stopped, language: HomeLanguage
    ) -> Generator[Batch, None, None]:
        rooms = Rooms(replace(self._api, stopped=stopped), self.account)
        return Sync(rooms, self.audience).batches(cursor, language)

    def _private_room(self, pairing: ChannelPairing) -> str:
        """Asks before every send, since the listener may be behind or down."""
        owner = Peer.of(pairing.owner)
        if not Rooms(self._api, self.account).is_private(owner):
            raise NOT_PRIVATE.error()
        return owner.room

    def _uploaded(self, file: File, media_type: str) -> Json:
        with bot.unseen():
            address = self._api.upload(file, media_type)
        info = {"mimetype": media_type, "size": len(file.data)}
        return {"body": file.name, "filename": file.name, "url": address, "info": info}
