"""Reads and packs the files that a creation left in its folder, and fingerprints them."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PureWindowsPath

from kind.errors import Invalid, strerror_zh

MAX_BYTES = 20 * 1024 * 1024  # under what Telegram and Feishu take
MAX_FILES = 1000
MAX_UNPACKED_BYTES = 10 * MAX_BYTES
_CHUNK_BYTES = 1024 * 1024
_ZIP_MAGIC = b"PK\x03\x04"
# zipfile bounds what one read unpacks for these alone.
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What archivers and file managers add by themselves.
_JUNK = re.compile(r"(^|/)(__MACOSX/|\._[^/]*$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f"\\/\u202a-\u202e\u2066-\u2069\ud800-\udfff]')


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @property
    def sha256(self) -> str:
        return sha256(self.data).hexdigest()


@dataclass(frozen=True)
class Fingerprint:
    content_id: str
    part_ids: tuple[str, ...]  # each file in it that is not empty


def safe_name(name: str) -> str:
    """Returns a file's name without what could mislead a header, a path or a reader."""
    return _UNSAFE.sub("_", name)


def read(path: Path) -> File:
    try:
        # Without O_NONBLOCK, opening a pipe would wait for ever.
        with open(path, "rb", opener=lambda p, flags: os.open(p, flags | os.O_NONBLOCK)) as stream:
            if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                raise Invalid("it is not a plain file", zh="它不是普通文件")
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Invalid(
            f"the file cannot be read: {error.strerror}", zh=f"文件读不出来：{strerror_zh(error)}"
        ) from None
    _verify_size(len(data))
    return File(safe_name(path.name), data)


def gather(folder: Path) -> dict[str, bytes]:
    """Returns a creation's files by relative path. Hidden ones are scratch, and are skipped."""
    files, size = {}, 0
    try:
        if folder.is_symlink():
            raise Invalid("its folder has become a link", zh="它的文件夹变成了链接")
        for path in _walk(folder):
            data = read(path).data
            _verify_size(size := size + len(data))
            files["/".join(safe_name(p) for p in path.relative_to(folder).parts)] = data
    except OSError as error:
        raise Invalid(
            f"its folder cannot be read: {error.strerror}",
            zh=f"它的文件夹读不出来：{strerror_zh(error)}",
        ) from None
    if size == 0:
        raise Invalid("it left no file with anything in it", zh="没有留下任何有内容的文件")
    return files


def pack(files: Mapping[str, bytes], stem: str) -> File:
    """Returns the only file, or a ZIP of them if there are several."""
    if len(files) == 1:
        [(name, data)] = files.items()
        return File(name.rpartition("/")[2], data)
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    _verify_size(packed.tell())
    return File(f"{stem}.zip", packed.getvalue())


def fingerprint(file: File) -> Fingerprint:
    """Hashes a file's content, ignoring a ZIP's names, order, dates and compression."""
    hashes = sorted(each for _, each, _ in members(file, 0))
    if not hashes:
        return Fingerprint(file.sha256, (file.sha256,))
    whole = sha256(" ".join(hashes).encode()).hexdigest()
    return Fingerprint(f"zip:{whole}", tuple(sorted(set(hashes) - {sha256().hexdigest()})))


def members(file: File, head_bytes: int) -> Iterator[tuple[str, str, bytes]]:
    """Yields the name, hash and first bytes of each file in a ZIP, or nothing for other files."""
    if not file.data.startswith(_ZIP_MAGIC):
        return
    try:
        with zipfile.ZipFile(BytesIO(file.data)) as archive:
            for member in _listed(archive):
                with archive.open(member) as stream:  # it stops at the size that was listed
                    head = stream.read(head_bytes)
                    digest = sha256(head)
                    while chunk := stream.read(_CHUNK_BYTES):
                        digest.update(chunk)
                yield member.filename, digest.hexdigest(), head
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Invalid(
            "the ZIP is damaged, or needs a password", zh="ZIP 损坏了，或者需要密码"
        ) from None


def _listed(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    listed = [m for m in archive.infolist() if not m.is_dir() and not _JUNK.search(m.filename)]
    if len(listed) > MAX_FILES:
        raise Invalid(
            f"the ZIP holds more than {MAX_FILES} files", zh=f"ZIP 里的文件超过了 {MAX_FILES} 个"
        )
    if sum(member.file_size for member in listed) > MAX_UNPACKED_BYTES:
        raise Invalid(
            f"the ZIP unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB",
            zh=f"ZIP 解压后超过 {MAX_UNPACKED_BYTES >> 20} MiB",
        )
    for member in listed:
        place = PureWindowsPath(member.filename)  # knows both kinds of slash
        if place.anchor or ".." in place.parts or stat.S_ISLNK(member.external_attr >> 16):
            raise Invalid(
                "the ZIP holds a link, or a path that leads out of it",
                zh="ZIP 里有链接，或有指向外面的路径",
            )
        if member.compress_type not in _BOUNDED:
            raise Invalid(
                "the ZIP is compressed with something other than Deflate",
                zh="ZIP 用了 Deflate 以外的压缩方式",
            )
    return listed


def _walk(folder: Path) -> Iterator[Path]:
    folders, seen = [folder], 0
    while folders:
        for path in sorted(folders.pop().iterdir()):
            if path.name.startswith("."):
                continue
            if (seen := seen + 1) > MAX_FILES:
                raise Invalid(
                    f"it left more than {MAX_FILES} files", zh=f"留下的文件超过了 {MAX_FILES} 个"
                )
            found = path.lstat()
            if stat.S_ISDIR(found.st_mode):
                folders.append(path)
            elif stat.S_ISREG(found.st_mode) and found.st_nlink == 1:
                yield path
            else:
                raise Invalid(
                    "it left a link or a device, which may lead out of its folder",
                    zh="留下了链接或设备文件，可能指向文件夹以外",
                )


def _verify_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Invalid(
            f"it is larger than the limit of {MAX_BYTES >> 20} MiB",
            zh=f"它超过了 {MAX_BYTES >> 20} MiB 的上限",
        )
