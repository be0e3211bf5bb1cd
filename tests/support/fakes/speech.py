"""An OpenAI-compatible speech endpoint. Its audio is Ogg Opus in shape, with the words inside."""

import struct
from collections import deque

from tests.support.fakes.server import Held, Response, Server

SECONDS = 1.5


def _page(number, flags, samples, packet):
    header = struct.pack("<4sBBqIIIBB", b"OggS", 0, flags, samples, 1, number, 0, 1, len(packet))
    return header + packet


def audio(text):
    head = b"OpusHead" + struct.pack("<BBHIhB", 1, 1, 0, 48_000, 0, 0)
    pages = [(2, 0, head), (0, 0, b"OpusTags" + bytes(8))]
    pages.append((4, int(48_000 * SECONDS), text.encode()[:250]))
    return b"".join(_page(number, *page) for number, page in enumerate(pages))


class FakeSpeech(Server):
    def __init__(self):
        self.script = deque()
        super().__init__()

    @property
    def settings(self):
        return f'[speech]\nbase_url = "{self.url}/v1"\nname = "kokoro"\nvoice = "xiaobei"\n'

    def handle(self, request):
        asked = dict(request.body)
        text = asked.pop("input")
        assert request.path == "/v1/audio/speech"
        assert asked == {"model": "kokoro", "voice": "xiaobei", "response_format": "opus"}
        step = self.script.popleft() if self.script else None
        return (step.hold() if isinstance(step, Held) else step) or Response(body=audio(text))
