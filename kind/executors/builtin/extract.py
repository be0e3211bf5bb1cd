"""A program that turns the document on stdin into text, given its format and address.

It runs as a subprocess, so that a parser which hangs or exhausts memory can be killed.
"""

import io
import resource
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

MAX_CHARS = 200_000
_MAX_MEMORY_BYTES = 2 * 1024**3


def _text(data: bytes) -> Iterator[str]:
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    if text is None or "\0" in str(text):
        raise ValueError("not text")
    yield from str(text).splitlines()


def _html(data: bytes) -> Iterator[str]:
    from trafilatura import extract

    yield extract(data, url=sys.argv[2], include_links=True, include_comments=False) or ""


def _pdf(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader

    return (page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)


def _docx(data: bytes) -> Iterator[str]:
    from docx import Document
    from docx.table import Table

    for part in Document(io.BytesIO(data)).iter_inner_content():
        if isinstance(part, Table):
            yield from (_row(cell.text for cell in row.cells) for row in part.rows)
        else:
            yield part.text


def _xlsx(data: bytes) -> Iterator[str]:
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        yield f"# {sheet.title}"
        yield from map(_row, sheet.values)


def _pptx(data: bytes) -> Iterator[str]:
    from pptx import Presentation

    for slide in Presentation(io.BytesIO(data)).slides:
        for paragraph in slide.element.xpath(".//a:p"):  # in groups and tables too
            yield paragraph.text


def _row(cells: Iterable[object]) -> str:
    return "\t".join("" if cell is None else str(cell) for cell in cells).rstrip()


FORMATS: dict[str, Callable[[bytes], Iterator[str]]] = {
    "text": _text,
    "html": _html,
    "pdf": _pdf,
    "docx": _docx,
    "xlsx": _xlsx,
    "pptx": _pptx,
}


def main() -> None:
    with suppress(ValueError):  # macOS takes no such limit
        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    left = MAX_CHARS
    for part in FORMATS[sys.argv[1]](sys.stdin.buffer.read()):
        line = f"{part}\n"[:left]
        sys.stdout.buffer.write(line.encode(errors="replace"))
        if not (left := left - len(line)):
            break


if __name__ == "__main__":
    main()
