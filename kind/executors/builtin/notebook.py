"""A run's findings so far. Each change is saved at once, since a run may end at any time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import BaseModel, Field, JsonValue

from kind.errors import KinError
from kind.executors.contract import Found, Result, Run
from kind.judge.toolbox import ToolSpec
from kind.records import Line

_MAX_ENTRIES = 20
_PLACE_CHARS = 1_500


class Note(BaseModel):
    text: Line = Field(description="One finding, which makes sense alone.")
    sources: Annotated[tuple[Line, ...], Field(max_length=10)] = Field(
        (), description="The addresses or paths that show it."
    )


class Report(BaseModel):
    findings: tuple[Note, ...]
    open_questions: tuple[Line, ...] = ()


class Notebook:
    def __init__(self, run: Run) -> None:
        self._keep = run.keep
        self.result = Result()

    @property
    def offer(self) -> ToolSpec:
        return ToolSpec("note", "Keeps a finding, even if the run is cut short.", Note, self._note)

    def close(self, report: Report) -> None:
        for note in report.findings:
            self._note(note)
        self._change(open_questions=report.open_questions[:_MAX_ENTRIES])

    @contextmanager
    def recording_failure(self, place: str) -> Iterator[None]:
        """Records a failure to reach `place` as unknown, whatever the model then says."""
        prefix = f"{place[:_PLACE_CHARS]}: "
        others = tuple(each for each in self.result.unknown if not each.startswith(prefix))
        try:
            yield
        except KinError as error:
            self._change(unknown=(*others, f"{prefix}{error}")[:_MAX_ENTRIES])
            raise
        if others != self.result.unknown:
            self._change(unknown=others)

    def _note(self, note: Note) -> JsonValue:
        found = {each.text: each.sources for each in self.result.findings}
        if note.text not in found and len(found) >= _MAX_ENTRIES:
            return "the notebook is full: answer now"
        found[note.text] = note.sources or found.get(note.text, ())
        self._change(findings=tuple(Found(text=t, sources=s) for t, s in found.items()))
        return "kept"

    def _change(self, **fields: object) -> None:
        self.result = self.result.replace(**fields)
        self._keep(self.result)
