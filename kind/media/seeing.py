"""Has a model describe a picture. This is the only request that the picture is ever in."""

import json
import math
from base64 import b64encode

from config.language import NAMES, Language
from kind.judge.connection import Connection
from kind.judge.errors import ModelServerError
from kind.judge.faults import Fault
from kind.judge.prompts import prompt
from kind.judge.quirks import Body, Quirks
from kind.judge.reasoning import without_reasoning
from kind.media.parsers import Unreadable
from kind.mind.media import MediaState
from kind.mind.text.words import clip

_CAPTION_CHARS = 600
_DESCRIPTION_CHARS = 4_000
_UNSEEN = "NO_PICTURE"  # some servers drop a picture without saying so


def describe(jpeg: bytes, caption: str, language: Language, model: Connection) -> str:
    about = {"owner_language": NAMES[language], "caption": clip(caption, _CAPTION_CHARS)}
    words = json.dumps(about, ensure_ascii=False)
    picture = {"url": f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"}
    parts = [{"type": "text", "text": words}, {"type": "image_url", "image_url": picture}]

    def build(quirks: Quirks) -> Body:
        """After a refusal it asks without the picture, which shows that nothing else is wrong."""
        asked = {"role": "user", "content": parts if quirks.takes_pictures else words}
        return model.options() | {
            "messages": [{"role": "system", "content": prompt("describe")}, asked]
        }

    with model.reporting():
        choice = model.complete(build, math.inf)
    text = without_reasoning(choice.message.content or "").strip()
    if not model.quirks.takes_pictures or text.startswith(_UNSEEN):
        raise Unreadable(MediaState.NO_READER)
    if not text:
        raise ModelServerError(f"{model.endpoint.name} gave no description", Fault.UNUSABLE)
    return clip(text, _DESCRIPTION_CHARS)
