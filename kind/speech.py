"""Turns text into a voice note, through an OpenAI-compatible `/audio/speech` endpoint."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import BytesIO

from config.models import secret
from config.speech import Speech
from kind import http

_OPUS_HEADER = slice(28, 36)  # in an Ogg stream's first page


class SpeechError(Exception):
    """The text is Kin's own, as the endpoint's may quote a key or a message."""


@dataclass(frozen=True)
class VoiceNote:
    data: bytes  # Ogg Opus
    seconds: float


def speak(
    text: str, settings: Speech, environ: Mapping[str, str], interrupted: Callable[[], bool]
) -> VoiceNote:
    asked = {"model": settings.name, "voice": settings.voice, "input": text}
    try:
        response = http.request(
            "POST",
            f"{settings.base_url.rstrip('/')}/audio/speech",
            json=asked | {"response_format": "opus"},
            headers=_authorization(settings.api_key_env, environ),
            deadline_s=settings.deadline_seconds,
            interrupted=interrupted,
        )
    except (http.NotSent, http.NoAnswer) as error:
        raise SpeechError(str(error)) from None
    if not response.is_success:
        raise SpeechError(f"HTTP {response.status_code}")
    return VoiceNote(response.content, _seconds(response.content))


def _authorization(name: str | None, environ: Mapping[str, str]) -> dict[str, str]:
    if name is None:
        return {}
    try:
        key = found.get_secret_value() if (found := secret(name, environ)) else ""
    except (OSError, UnicodeDecodeError):
        key = ""
    if not (key and key.isascii() and key.isprintable()):
        raise SpeechError(f"{name} does not hold a key")
    return {"Authorization": f"Bearer {key}"}


def _seconds(audio: bytes) -> float:
    from tinytag import TinyTag, TinyTagException

    if audio[_OPUS_HEADER] != b"OpusHead":
        raise SpeechError("the answer is not Ogg Opus")
    try:
        seconds = TinyTag.get("voice.opus", BytesIO(audio), tags=False).duration
    except TinyTagException:
        seconds = None
    if not seconds:
        raise SpeechError("the audio is damaged or empty")
    return seconds
