"""Reads the text in a work, for the owner to look at without saving the file."""

import codecs
from itertools import islice

from actors.runtime.world import World
from actors.services.outbox import attachments
from kind import work_files
from kind.errors import NotFound
from kind.mind.works import Work
from kind.protocol.works import TEXT_BYTES, TEXT_FILES, FileText, WorkText
from kind.records import BLANK


def text_of(work: Work, world: World) -> WorkText:
    if work.name == BLANK:
        raise NotFound("that work has been forgotten", zh="这件作品已经忘掉了")
    file = attachments.load(work, world)
    heads = [(file.name, file.data[: TEXT_BYTES + 1])]
    if file.name.lower().endswith(".zip"):  # a .docx is a ZIP too, of nothing worth reading
        members = islice(work_files.members(file, TEXT_BYTES + 1), TEXT_FILES + 1)
        heads = [(work_files.safe_name(name), head) for name, _, head in members] or heads
    files = [_file_text(*each) for each in heads[:TEXT_FILES]]
    return WorkText(files=files, more=len(heads) > TEXT_FILES)


def _file_text(name: str, head: bytes) -> FileText:
    cut = len(head) > TEXT_BYTES
    try:
        # Incremental, since the cut may fall inside a character.
        text = codecs.getincrementaldecoder("utf-8-sig")().decode(head[:TEXT_BYTES], final=not cut)
    except UnicodeDecodeError:
        return FileText(name=name, text=None, cut=False)
    return FileText(name=name, text=text, cut=cut)
