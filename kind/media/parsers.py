"""Runs the parsers of pictures, sound and documents, each in a subprocess with a deadline."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from kind.errors import Interrupted
from kind.executors.builtin import extract
from kind.executors.contract import Halt
from kind.executors.process import Ended, run_process
from kind.media import decode
from kind.mind.media import MAX_TEXT_CHARS, Attachment, MediaState

Stopped = Callable[[], bool]

_PARSE_S = 20
_PICTURE_TYPES = ("jpeg", "jpg", "png", "gif", "webp", "bmp", "tiff", "avif", "octet-stream")
# By the end of a file's name, or of its media type.
_DOCUMENTS = {
    **{each: each for each in extract.FORMATS},
    "htm": "html",
    "document": "docx",
    "sheet": "xlsx",
    "presentation": "pptx",
}


class Unreadable(Exception):
    """Trying again would not help."""

    def __init__(self, state: MediaState) -> None:
        self.state = state


@dataclass(frozen=True)
class _Deadline:
    at: float
    stopped: Stopped
    workdir: Path = Path("/")

    def halt(self) -> Halt | None:
        return "deadline" if self.stopped() or time.monotonic() > self.at else None


def run(
    argv: Sequence[str], data: bytes, seconds: float, stopped: Stopped, env: Mapping[str, str]
) -> Ended:
    deadline = _Deadline(time.monotonic() + seconds, stopped)
    env = {"OPENBLAS_NUM_THREADS": "1", **env}  # each thread takes memory
    ended = run_process([sys.executable, "-P", *argv], deadline, stdin=data, env=env)
    if stopped():
        raise Interrupted
    return ended


def scaled_picture(attachment: Attachment, data: bytes, stopped: Stopped) -> bytes:
    return plain_jpeg(data, stopped, is_known=attachment.media_type.endswith(_PICTURE_TYPES))


def plain_jpeg(data: bytes, stopped: Stopped, *, is_known: bool = True) -> bytes:
    """Returns the picture as a small JPEG with no metadata."""
    ended = run([decode.__file__, "picture"], data, _PARSE_S, stopped, {})
    if ended.status in (None, decode.TOO_LARGE):
        raise Unreadable(MediaState.TOO_LARGE)
    if ended.status != 0:
        raise Unreadable(MediaState.DAMAGED if is_known else MediaState.UNSUPPORTED)
    return ended.stdout


def document_text(attachment: Attachment, data: bytes, stopped: Stopped) -> str:
    endings = PurePath(attachment.name).suffix, attachment.media_type.replace("/", ".")
    forms = (_DOCUMENTS.get(each.lower().rpartition(".")[2]) for each in endings)
    form = next(filter(None, forms), "text")
    ended = run([extract.__file__, form, ""], data, _PARSE_S, stopped, {})
    if ended.status is None:
        raise Unreadable(MediaState.TOO_LARGE)
    if ended.status != 0:
        raise Unreadable(MediaState.UNSUPPORTED if form == "text" else MediaState.DAMAGED)
    text = ended.stdout.decode(errors="replace")
    return text if len(text) <= MAX_TEXT_CHARS else f"{text[:MAX_TEXT_CHARS]}\n[cut off here]"
