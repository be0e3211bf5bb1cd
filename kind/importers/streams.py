"""Reads a file as lines or as parts of one JSON value, in bounded memory."""

import io
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from operator import itemgetter
from typing import IO, Any, NamedTuple

import ijson  # type: ignore[import-untyped]

from config.language import Phrase
from kind.errors import Invalid
from kind.importers.items import Skipped
from kind.importers.questions import ENCODINGS, Unanswered
from kind.limits import MAX_RECORD, TOO_MANY_VALUES, has_too_many_values
from kind.protocol.method import MAX_LINE_BYTES

NOT_TEXT = Phrase(
    "不是 {} 文本；请另存为 UTF-8，或者指明它的编码，"
    "比如中文 Windows 上 Excel 或 WPS 存的文件要加 `--encoding gbk`",
    "not {} text; save it as UTF-8, or name its encoding, such as `--encoding gbk` "
    "for a file that Excel or WPS saved on Chinese Windows",
)
TOO_DEEP = Phrase(
    "JSON 嵌套得太深，或者里面有太长的数字",
    "the JSON is nested too deeply, or holds too long a number",
)

_HEAD = 64 * 1024
_PIECE = 1024 * 1024
_MAX_VALUES = 2_000_000
_TOO_LONG = Phrase(
    "有一条记录超过了 64 MiB 的上限", "one record is longer than the limit of 64 MiB"
)
_NO_OBJECT = Phrase(
    "不是 JSON 对象；每行要写一条消息", "not a JSON object; write one message a line"
)
_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# Captures a lone surrogate, left by a program that cut an emoji. Valid escapes match uncaptured.
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)

Events = Iterator[tuple[str, Any]]


class Part(NamedTuple):
    path: str  # keys joined by dots, with `*` for each item of a list
    indexes: tuple[int, ...]  # what each `*` stands for
    value: Any


class TextFile:
    """A file that can be read from its start any number of times, by one reader at a time."""

    def __init__(self, binary: IO[bytes], encoding: str | None = None) -> None:
        self.binary, self.named_encoding = binary, encoding
        binary.seek(0)
        # Only Unicode encodings can be detected for certain. Guessing others would sometimes
        # put garbled words into memory for good.
        self.encoding = encoding or json.detect_encoding(binary.read(4))
        name = self.encoding.upper().removesuffix("-SIG")
        self.not_text = Phrase(*(each.format(name) for each in NOT_TEXT))

    def encoding_question(self) -> Unanswered:
        return Unanswered("encoding", ENCODINGS, self.not_text.en, zh=self.not_text.zh)

    @contextmanager
    def _text(self, errors: str) -> Iterator[IO[str]]:
        self.binary.seek(0)
        text = io.TextIOWrapper(self.binary, self.encoding, errors)
        try:
            yield text
        except UnicodeError:
            raise self.encoding_question() from None
        finally:
            if not text.closed:
                text.detach()

    def head(self) -> str:
        with self._text("replace") as text:
            return text.read(_HEAD).lstrip("\ufeff \t\n")

    def lines(self, errors: str = "strict") -> Iterator[str]:
        with self._text(errors) as text:
            for line in iter(partial(text.readline, MAX_RECORD + 1), ""):
                if len(line) > MAX_RECORD:
                    raise Invalid(_TOO_LONG.en, zh=_TOO_LONG.zh)
                yield line.removeprefix("\ufeff")  # files joined into one keep their BOMs

    def objects(self) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
        """Yields the JSON object on each line, with its place."""
        for number, line in enumerate(self.lines("surrogateescape"), 1):
            if line.strip():
                found = self._object(line)
                place = f"line {number}"
                yield (
                    (place, found)
                    if isinstance(found, dict)
                    else Skipped(place, found.en, found.zh)
                )

    def _object(self, line: str) -> dict[str, Any] | Phrase:
        if len(line) > MAX_LINE_BYTES:
            return Phrase("超过了 8 MiB 的上限", "longer than the limit of 8 MiB")
        try:
            if has_too_many_values(encoded := line.strip().encode()):
                return Phrase("里面的值太多，上限约 10 万个", TOO_MANY_VALUES)
            value = json.loads(encoded)
        except UnicodeError:
            return self.not_text
        except json.JSONDecodeError as error:
            en = f"not JSON: {error.msg} (column {error.colno})"
            return Phrase(f"不是有效的 JSON（第 {error.colno} 列）", en)
        except (RecursionError, ValueError):
            return Phrase(TOO_DEEP.zh, "JSON that is nested too deeply, or holds too long a number")
        return value if isinstance(value, dict) else _NO_OBJECT

    def parts(self, paths: Collection[str]) -> Iterator[Part]:
        """Yields the values at these paths, for a file that is one JSON value."""
        with self._text("strict") as text:
            try:
                yield from _Walk(text, paths).parts()
            except ijson.JSONError as error:
                cause = str(error).partition("\n")[0]
                raise Invalid(
                    f"the JSON is damaged or cut short ({cause}); export again",
                    zh="JSON 损坏或不完整；请重新导出",
                ) from None
            except (RecursionError, ArithmeticError, SystemError):  # ijson's, for a long integer
                raise Invalid.of(TOO_DEEP) from None


class _Walk:
    """Builds only the values that are wanted. ijson's own `items` bounds neither size nor depth."""

    def __init__(self, text: IO[str], paths: Collection[str]) -> None:
        self._text, self._paths = text, paths
        self._held, self._built, self._ahead = 0, 0, ""
        self._events: Events = ijson.basic_parse(self, buf_size=_PIECE)

    def read(self, size: int) -> bytes:
        """Reads up to a delimiter outside any escape. ijson buffers all events of one read."""
        pieces, self._ahead = [self._ahead], ""
        while piece := self._text.read(size):
            self._held += len(piece.encode())
            if self._held > MAX_RECORD:
                raise Invalid(_TOO_LONG.en, zh=_TOO_LONG.zh)
            if end := max(map(piece.rfind, '",[]')) + 1:
                pieces.append(piece[:end])
                self._ahead = piece[end:]
                break
            pieces.append(piece)
        return _ESCAPE.sub(
            lambda found: "\ufffd" if found[1] else found[0], "".join(pieces)
        ).encode()

    def parts(self) -> Iterator[Part]:
        for event, value in self._events:
            yield from self._visit(event, value, "", ())

    def _visit(self, event: str, value: Any, path: str, at: tuple[int, ...]) -> Iterator[Part]:
        self._held = self._built = 0
        if path[1:] in self._paths:
            yield Part(path[1:], at, self._build(event, value))
        elif not any(f".{each}".startswith(f"{path}.") for each in self._paths):
            self._skip(event)
        elif event == "start_map":
            for key in self._keys():
                yield from self._visit(*next(self._events), f"{path}.{key}", at)
        elif event == "start_array":
            for index, item in enumerate(self._items()):
                yield from self._visit(*item, f"{path}.*", (*at, index))

    def _skip(self, event: str) -> None:
        if depth := _DEPTH.get(event, 0):
            for event, _ in self._events:
                if event in _DEPTH:
                    self._held = 0
                    if not (depth := depth + _DEPTH[event]):
                        return

    def _build(self, event: str, value: Any) -> Any:
        self._built += 1
        if self._built > _MAX_VALUES:
            raise Invalid(
                f"one record is past the limit of {_MAX_VALUES:,} values",
                zh=f"有一条记录里的值太多，上限是 {_MAX_VALUES:,} 个",
            )
        if event == "start_map":
            table = {}
            for key in self._keys():
                event, value = next(self._events)
                table[key] = value if event == "string" else self._build(event, value)
            return table
        if event == "start_array":
            return [self._build(*item) for item in self._items()]
        if isinstance(value, Decimal) and abs(value) < 2**63 and value == int(value):
            return int(value)  # an id that a converter wrote as 12.0 is still 12
        return value

    def _keys(self) -> Iterator[str]:
        return map(itemgetter(1), iter(self._events.__next__, ("end_map", None)))

    def _items(self) -> Events:
        return iter(self._events.__next__, ("end_array", None))
