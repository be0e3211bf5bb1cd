"""Pictures, voice notes and files, as an owner sends them."""

import io
from base64 import b64encode

from PIL import Image

from tests.support.fakes.server import Held, Response, Server


def picture(size=(64, 48), colour="orange", form="JPEG", mode="RGB", **options):
    saved = io.BytesIO()
    Image.new(mode, size, colour).save(saved, form, **options)
    return saved.getvalue()


def attached(data, name, media_type=""):
    return {"name": name, "media_type": media_type, "data": b64encode(data).decode()}


PHOTO = attached(picture(), "IMG_1.jpg", "image/jpeg")
VOICE = attached(b"OggS a voice", "", "audio/ogg; codecs=opus")


def send(kin, *attachments, settle=True, **fields):
    sent = kin.call("chat.send", id=kin.new_id(), attachments=attachments, **fields)
    if settle:
        kin.settle()
    return sent["source_id"]


def states(kin, source_id):
    said = kin.call("source.read", source_id=source_id)["source"]
    return [each["state"] for each in said["attachments"]]


def texts(kin, kind):
    return [bubble["text"] for each in kin.messages(kind) for bubble in each["bubbles"]]


class FakeTranscriber(Server):
    """Answers with each of `heard` in turn: a transcript, a `Response` or a `Held` one."""

    def __init__(self):
        super().__init__()
        self.heard = []
        self.settings = f'[transcription]\nbase_url = "{self.url}/v1"\nname = "whisper"\n'

    def handle(self, request):
        answer = self.heard.pop(0)
        answer = answer.hold() if isinstance(answer, Held) else answer
        return answer if isinstance(answer, Response) else Response(body={"text": answer})
