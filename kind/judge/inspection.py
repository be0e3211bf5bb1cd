"""Judges whether a creation is finished, by a model or by rules. The prompt's size is bounded."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from config.language import Language, Phrase
from kind import work_files
from kind.judge.client import ModelClient
from kind.judge.prompts import prompt
from kind.mind.explorations import Exploration
from kind.records import Line
from kind.work_files import File

_FILES_SHOWN = 12
_HEAD_BYTES = 1500
_ACCOUNT_CHARS = 1000
_NAME_CHARS = 200

_FINISHED = Phrase("做到了最后，文件也通过了检查", "It ran to its end, and its files are sound")
_CUT_SHORT = Phrase("没有做完就停下了", "It stopped before its end")


class Verdict(BaseModel):
    complete: bool
    reason: Line


@dataclass(frozen=True)
class Case:
    creation: Exploration
    done_when: str | None
    account: Sequence[str]
    file: File


def by_rules(case: Case, language: Language) -> Verdict:
    # Whatever a lookup has found by its deadline is its answer.
    finished = case.creation.state == "finished" or case.creation.kind == "explore"
    return Verdict(complete=finished, reason=(_FINISHED if finished else _CUT_SHORT).say(language))


def by_model(client: ModelClient, case: Case, language: Language) -> Verdict:
    heads = [(name, head) for name, _, head in work_files.members(case.file, _HEAD_BYTES)]
    heads = heads or [(case.file.name, case.file.data[:_HEAD_BYTES])]
    briefing = {
        "language": language,
        "asked": case.creation.question,
        "done_when": case.done_when,
        "run": case.creation.state,
        "account": "\n".join(case.account)[:_ACCOUNT_CHARS],
        "files": [_preview(*each) for each in heads[:_FILES_SHOWN]],
        "files_left_out": len(heads[_FILES_SHOWN:]),
    }
    return client.ask_about(prompt("inspect"), briefing, Verdict)


def _preview(name: str, head: bytes) -> dict[str, str | None]:
    # The cut may halve a character, which would make a sound file look damaged.
    text = None if b"\0" in head else head.decode(errors="replace").removesuffix("\ufffd")
    return {"name": name[:_NAME_CHARS], "begins": text}
