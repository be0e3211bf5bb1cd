"""Finds the chat's files in a ZIP, and refuses one that would unpack past the limits."""

import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import SEEK_END
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from kind.errors import Invalid
from kind.importers.streams import TextFile

_MAGIC = "PK\x03\x04"
_CONVERSATIONS = re.compile(r"(.*/)?conversations(-\d+)?\.json", re.IGNORECASE)
_TEXT = re.compile(r"(?!__MACOSX/).*\.txt", re.IGNORECASE)
# ChatGPT's Privacy Portal puts its ZIP of conversations beside others, of files and adverts.
_INNER = re.compile(r"(?!__MACOSX/).*conversations[^/]*\.zip", re.IGNORECASE)
_ANY_INNER = re.compile(r"(?!__MACOSX/).*\.zip", re.IGNORECASE)
_MAX_UNPACKED = 8 * 1024**3
# Chats compress about tenfold. A small archive may do better, and is harmless.
_MAX_RATIO, _SMALL = 200, 16 * 1024**2


def recognises(head: str) -> bool:
    return head.startswith(_MAGIC)


def is_conversations(name: str) -> bool:
    return bool(_CONVERSATIONS.fullmatch(name))


@contextmanager
def opened(file: TextFile) -> Iterator["Archive"]:
    """Opens a ZIP, and words any damage that shows while its members are read."""
    try:
        with ZipFile(file.binary) as archive:
            yield Archive(archive, file)
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
        raise Invalid(
            f"the ZIP is damaged, cut short or locked ({error})",
            zh="ZIP 损坏、不完整或者加了密码；请重新下载",
        ) from None


class Archive:
    def __init__(self, archive: ZipFile, file: TextFile) -> None:
        self.names = archive.namelist()
        self._archive, self._encoding = archive, file.named_encoding
        self._size, self._unpacked = file.binary.seek(0, SEEK_END), 0

    def files(self) -> Iterator[tuple[str, TextFile]]:
        """Yields the members that may hold a chat, by name. It looks one ZIP deep."""
        outer = self._archive
        inner = _named(outer, _INNER)
        if members := _named(outer, _CONVERSATIONS) or (not inner and _named(outer, _TEXT)):
            yield from self._open(outer, members)
        else:
            yield from self._nested(inner or _named(outer, _ANY_INNER))

    def _nested(self, members: list[ZipInfo]) -> Iterator[tuple[str, TextFile]]:
        self._admit(members)
        for member in members:
            # A copy with no name, since each seek back in a packed member unpacks it again.
            with self._archive.open(member) as packed, TemporaryFile() as copy:
                shutil.copyfileobj(packed, copy)
                with ZipFile(copy) as inner:
                    yield from self._open(inner, _named(inner, _CONVERSATIONS))

    def _open(self, archive: ZipFile, members: list[ZipInfo]) -> Iterator[tuple[str, TextFile]]:
        self._admit(members)
        for member in members:
            with archive.open(member) as binary:
                yield member.filename, TextFile(binary, self._encoding)

    def _admit(self, members: list[ZipInfo]) -> None:
        """Counts all layers against the outermost file's size, since a ZIP may lie about others."""
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
            # zipfile bounds what one read unpacks for these two alone.
            raise Invalid(
                "the ZIP is packed in an unusual way; unpack it, and import the chat's file",
                zh="ZIP 的压缩方式不常见；请先解压，再导入里面的聊天记录",
            )
        unpacked = sum(each.file_size for each in members)
        self._unpacked += unpacked
        packed = sum(each.compress_size for each in members)
        if unpacked > _limit(packed) or self._unpacked > _limit(self._size):
            raise Invalid(
                "the ZIP unpacks past the limit of 8 GiB or 200 times its size",
                zh="ZIP 解压后超过了上限（8 GiB，或它本身的 200 倍）",
            )


def _limit(packed: int) -> int:
    return min(_MAX_UNPACKED, max(_SMALL, packed * _MAX_RATIO))


def _named(archive: ZipFile, pattern: re.Pattern[str]) -> list[ZipInfo]:
    members = (each for each in archive.infolist() if pattern.fullmatch(each.filename))
    return sorted(members, key=lambda each: each.filename)
