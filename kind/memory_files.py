"""Reads and writes memory.md. `kin hook` runs this before every prompt, so it imports little."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from kind import disk
from kind.errors import Invalid, NotFound, strerror_zh

NAME = "memory.md"
FOLDER = ".astrid"
PROMPT_BYTES = 32_768
WHOLE_BYTES = 256 * 1024

_CUT = f"[Truncated: only the first {PROMPT_BYTES:,} bytes of this file are shown.]"
# A list has no blank lines, and one new item must not store all the others again.
_ITEM = re.compile(r"[-*+] |\d{1,9}(?:[.)] |、)")
_HEADING = re.compile(r"#{1,6} ")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BOM = "\ufeff"


def in_workspace(workspace: Path, folder: str) -> Path:
    """Returns the workspace's memory file. Refuses a symlink out, which could leak a file."""
    path = workspace / folder / NAME
    try:
        inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(workspace))
    except ValueError as error:
        raise Invalid(
            f"the workspace is not a path: {error}", zh=f"工作区不是有效的路径：{error}"
        ) from None
    if not inside and os.access(path, os.F_OK):
        raise Invalid(
            f"{path} links to a file outside its workspace", zh=f"{path} 链接到了工作区以外的文件"
        )
    return path


def for_prompt(home_file: Path, workspace: Path | None = None, folder: str = FOLDER) -> str:
    """Returns both files under one heading, or "". An error replaces its file's text."""
    places: dict[str, Callable[[], Path]] = {"Home": lambda: home_file}
    if workspace is not None and workspace / folder / NAME != home_file:
        places["Workspace"] = lambda: in_workspace(workspace, folder)
    sections = []
    for title, path in places.items():
        try:
            text, cut = _read(path(), PROMPT_BYTES)
        except Invalid as error:
            text, cut = f"[Left out: {error}.]", False
        if text.strip():
            sections += [f"## {title} {NAME}", text.lstrip("\n").rstrip()]
            sections += [_CUT] if cut else []
    return "\n\n".join(["# Memory", *sections]) if sections else ""


def read_whole(path: Path) -> str:
    text, cut = _read(path, WHOLE_BYTES)
    if cut:
        raise Invalid(
            f"{path} is larger than the limit of 256 KiB", zh=f"{path} 超过了 256 KiB 的上限"
        )
    return text


def write(path: Path, text: str) -> None:
    """Writes the file atomically, following a symlink."""
    if len(text.encode()) > WHOLE_BYTES:
        raise Invalid(
            f"{path} would pass the limit of 256 KiB; nothing was written",
            zh=f"{path} 会超过 256 KiB 的上限，所以没有写入",
        )
    try:
        disk.write_atomic(path, text.encode())
    except OSError as error:
        raise Invalid(
            f"{path} could not be written: {error.strerror}",
            zh=f"{path} 写不进去：{strerror_zh(error)}",
        ) from None


def paragraphs(text: str) -> Iterator[str]:
    return filter(None, (_plain(lines) for lines, _ in _blocks(text)))


def without(text: str, goes: Callable[[str], bool], line_goes: Callable[[str], bool]) -> str:
    """Removes the paragraphs that `goes` picks, and leaves all else as it was saved.

    Notes that stand one to a line make one paragraph, so lines that `line_goes` spares are kept.
    The lines of a list item belong together.
    """
    kept = [_BOM] if text.startswith(_BOM) else []
    for lines, gap in _blocks(text.removeprefix(_BOM)):
        if not goes(_plain(lines)):
            kept += lines + gap
            continue
        rest = [] if _ITEM.match(lines[0]) else [line for line in lines if not line_goes(line)]
        if rest and not goes(_plain(rest)):
            kept += rest + gap
        elif "".join(kept[-1:]).strip(_BOM).strip():  # or its neighbours would run together
            kept += gap
    return "".join(kept)


def _blocks(text: str) -> Iterator[tuple[list[str], list[str]]]:
    """Yields the lines of each paragraph, and the blank lines after it."""
    lines, gap = list[str](), list[str]()
    for line in _LINE.findall(text):
        if lines and line.strip() and (gap or _ITEM.match(line) or _HEADING.match(line)):
            yield lines, gap
            lines, gap = [], []
        (gap if lines and not line.strip() else lines).append(line)
    if lines:
        yield lines, gap


def _plain(lines: list[str]) -> str:
    return _unix_newlines("".join(lines)).strip()


def appended(text: str, addition: str) -> str:
    """Returns the text with the addition, unless it is there already, so a repeat is safe."""
    addition = _unix_newlines(addition).strip()
    if set(paragraphs(addition)) <= set(paragraphs(text)):
        return text
    return f"{text.rstrip()}\n\n{addition}\n".lstrip("\n")


def edited(text: str, old: str, new: str) -> str:
    old, new = _unix_newlines(old), _unix_newlines(new)
    if new.strip() and new in text and old not in (text.replace(new, "") if old in new else text):
        return text  # this edit has been made
    if old not in text:
        raise NotFound(
            f"{NAME} does not hold that text; read it again",
            zh=f"{NAME} 里没有这段文字，请重新读一遍",
        )
    if (count := text.count(old)) > 1:
        raise Invalid(
            f"{NAME} holds that text {count} times; give more of what surrounds it",
            zh=f"这段文字在 {NAME} 里出现了 {count} 次，请多给一些前后文",
        )
    return text.replace(old, new)


def _unix_newlines(text: str) -> str:
    return re.sub("\r\n?", "\n", text)


def _read(path: Path, limit: int) -> tuple[str, bool]:
    """Returns at most `limit` bytes of whole characters, and whether there was more."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # opening a FIFO would wait for its writer
            raise Invalid(f"{path} is not a regular file", zh=f"{path} 不是普通文件")
        with path.open(encoding="utf-8-sig") as file:
            head = file.read(limit + 1).encode()
    except (FileNotFoundError, NotADirectoryError):
        return "", False
    except OSError as error:
        raise Invalid(
            f"{path} cannot be read: {error.strerror}", zh=f"{path} 读不出来：{strerror_zh(error)}"
        ) from None
    except UnicodeDecodeError:
        head = None
    if head is None or b"\0" in head[:limit]:  # UTF-16 with no BOM passes for UTF-8 with NULs
        raise Invalid(
            f"{path} is not UTF-8 text; save it as UTF-8",
            zh=f"{path} 不是 UTF-8 文本，请另存为 UTF-8",
        )
    return head[:limit].decode(errors="ignore"), len(head) > limit
