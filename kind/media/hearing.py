"""Transcribes speech, at an OpenAI-compatible endpoint or with a local Whisper model."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel, ValidationError

from config.media import Transcription
from config.models import secret
from kind import http
from kind.judge.errors import ModelError, ModelServerError
from kind.media import decode, parsers
from kind.media.parsers import Stopped, Unreadable
from kind.mind.media import Attachment, MediaState

UNHEARD_TYPES = ("audio/silk",)  # WeChat's, which neither Whisper nor FFmpeg decodes
# Servers go by the name's ending. Any other type is sent as Ogg, which the platforms use.
_ENDINGS = {"mpeg": "mp3", "mp4": "m4a", "wave": "wav"} | {
    each: each for each in ("mp3", "m4a", "wav", "flac", "webm", "aac", "amr")
}
_REFUSALS = {413: MediaState.TOO_LARGE, 415: MediaState.UNSUPPORTED}
# What downloading a model and running it may need.
_PASSED_ON = re.compile(r"HOME|HF_\w+|OMP_NUM_THREADS|SSL_CERT_\w+|\w+_(PROXY|proxy|CA_BUNDLE)")


class _Answer(BaseModel):
    text: str


def can_hear(settings: Transcription) -> bool:
    return bool(settings.base_url) or _has_whisper()


@cache
def _has_whisper() -> bool:
    return find_spec("faster_whisper") is not None


def transcribe(
    attachment: Attachment,
    data: bytes,
    settings: Transcription,
    environ: Mapping[str, str],
    models: Path,
    stopped: Stopped,
) -> str:
    """Raises `Unreadable`, or a `ModelError` that names what failed."""
    if not can_hear(settings):
        raise Unreadable(MediaState.NO_READER)
    if settings.base_url:
        return _at_endpoint(attachment, data, settings, environ, stopped)
    argv = [decode.__file__, "speech", settings.name, str(models), settings.language or ""]
    env = {name: value for name, value in environ.items() if _PASSED_ON.fullmatch(name)}
    ended = parsers.run(argv, data, settings.deadline_seconds, stopped, env)
    if ended.status is None:
        raise ModelServerError("transcription: it took longer than deadline_seconds")
    if ended.status == decode.NO_MODEL:
        raise ModelServerError(f"transcription: {settings.name} cannot be downloaded or loaded")
    if ended.status != 0:
        is_long = ended.status == decode.TOO_LARGE
        raise Unreadable(MediaState.TOO_LARGE if is_long else MediaState.DAMAGED)
    return ended.stdout.decode(errors="replace")


def _at_endpoint(
    attachment: Attachment,
    data: bytes,
    settings: Transcription,
    environ: Mapping[str, str],
    stopped: Stopped,
) -> str:
    stored = secret(settings.api_key_env, environ) if settings.api_key_env else None
    key = stored.get_secret_value() if stored else ""
    if settings.api_key_env and not (key and key.isascii() and key.isprintable()):
        raise ModelError(f"transcription: {settings.api_key_env} does not hold a key")
    ending = _ENDINGS.get(attachment.media_type.partition("/")[2].removeprefix("x-"), "ogg")
    try:
        response = http.request(
            "POST",
            f"{settings.base_url}/audio/transcriptions",
            form={
                "model": settings.name,
                **settings.model_dump(include={"language"}, exclude_none=True),
            },
            files={"file": (f"voice.{ending}", data, attachment.media_type)},
            headers={"Authorization": f"Bearer {key}"} if key else None,
            deadline_s=settings.deadline_seconds,
            interrupted=stopped,
        )
    except (http.NotSent, http.NoAnswer) as error:
        raise ModelServerError(f"transcription: {error}") from None
    if state := _REFUSALS.get(response.status_code):
        raise Unreadable(state)
    if not response.is_success:  # its body is never quoted, since it may repeat the key
        may_pass = response.is_server_error or response.status_code == 429
        cause = f"transcription: the endpoint answered {response.status_code}"
        raise ModelServerError(cause) if may_pass else ModelError(cause)
    try:
        return _Answer.model_validate_json(response.content).text
    except ValidationError:
        raise ModelServerError("transcription: the answer holds no text") from None
