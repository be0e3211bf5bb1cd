"""`/file PATH [WORDS]`, with which `kin chat` sends a picture, a voice note or a document."""

import re
import shlex
from base64 import b64encode
from io import StringIO
from pathlib import Path

from config.language import Phrase
from kind.cli.terminal import Json, Localizer
from kind.errors import Invalid, strerror_zh

MAX_BYTES = 6_000_000  # in base64 it must fit one request, which is 8 MiB

HELP = Phrase(
    "/file 或 /文件 加上路径：发一张图片、一段语音或一个文件，后面可以跟一句话",
    "/file PATH: Send a picture, a voice note or a file, with any words after the path",
)
_COMMAND = re.compile(r"\s*[/／](?:file|文件)(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_NO_FILE = Phrase(
    "没有这个文件：{path}。路径里有空格的话请加上引号",
    "there is no file {path}; put a path with spaces in quotes",
)
_UNREADABLE = Phrase("读不了 {path}：{cause}", "{path} cannot be read: {cause}")
_TOO_LARGE = Phrase("{path} 超过了 6 MB 的上限", "{path} is over the limit of 6 MB")


def message_in(line: str, loc: Localizer) -> Json:
    """Returns what `chat.send` takes for a typed line. Raises `Invalid` for a bad /file."""
    if not (command := _COMMAND.fullmatch(line)):
        return {"text": line}
    rest = (command[1] or "").strip()
    # As in a shell, since that is how a terminal types a file that is dropped on it.
    unread = StringIO(rest)
    words = shlex.shlex(unread, posix=True)
    words.whitespace_split, words.commenters = True, ""
    try:
        path = Path(words.get_token() or "").expanduser()
    except (ValueError, RuntimeError):  # an open quote, or an unknown ~user
        raise Invalid(loc(_NO_FILE, path=rest)) from None
    if not rest:
        raise Invalid(loc(HELP))
    attachment = {"name": path.name, "data": b64encode(_read(path, loc)).decode()}
    return {"text": unread.read().strip(), "attachments": [attachment]}


def _read(path: Path, loc: Localizer) -> bytes:
    try:
        if not path.is_file():
            raise Invalid(loc(_NO_FILE, path=path))
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        cause = strerror_zh(error) if loc.language == "zh" else error.strerror
        raise Invalid(loc(_UNREADABLE, path=path, cause=cause)) from None
    if len(data) > MAX_BYTES:
        raise Invalid(loc(_TOO_LARGE, path=path))
    return data
