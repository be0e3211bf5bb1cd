"""Asks a model whether a task still holds the work lock. The prompt's size is bounded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from config.settings import Settings
from kind.judge.briefing import local
from kind.judge.client import ModelClient
from kind.judge.prompts import prompt
from kind.mind.sources import Source
from kind.mind.tasks import Step, StepKind, Task
from kind.records import Line

CHAT_SHOWN = 12
_STEPS_SHOWN = 12
_DELIVERIES_SHOWN = 6
_REQUEST_CHARS = 800
_TEXT_CHARS = 240
_NAME_CHARS = 60


class Verdict(BaseModel):
    verdict: Literal["keep", "complete", "not_a_task"]
    version: int
    receipt_ids: Annotated[list[str], Field(max_length=50)] = []
    reason: Line


@dataclass(frozen=True)
class Case:
    task: Task
    request: Sequence[Source]
    steps: Sequence[Step]  # all of the current version
    reports: Mapping[str, Source]  # the sources of those that are shown
    chat: Sequence[Source]


def steps_for_prompt(steps: Sequence[Step]) -> list[Step]:
    """Returns the latest steps, plus the latest deliveries however many steps followed them."""
    deliveries = [step for step in steps if step.kind is StepKind.DELIVERY]
    chosen = {step.id for step in (*steps[-_STEPS_SHOWN:], *deliveries[-_DELIVERIES_SHOWN:])}
    return [step for step in steps if step.id in chosen]


def review(client: ModelClient, case: Case, settings: Settings, now: datetime) -> Verdict:
    def said(source: Source, limit: int = _TEXT_CHARS) -> dict[str, object]:
        at, text = local(source.at, settings), _clip(source.text, limit)
        return {"id": source.id, **source.author, "at": at, "text": text}

    task = case.task
    steps = [
        said(case.reports[step.source_id])
        | {
            "kind": step.kind,
            "name": _clip(step.name, _NAME_CHARS),
            "status": step.status,
            "receipt": step.proves_work,
        }
        for step in case.steps
        if step.source_id in case.reports
    ]
    # The first asks for the work, and the last is its latest change.
    request = (*case.request[:1], *case.request[1:][-1:])
    briefing = {
        "now": local(now, settings),
        "language": settings.language,
        "task": {"title": _clip(task.title, _TEXT_CHARS), "version": task.version},
        "request": [said(each, _REQUEST_CHARS) for each in request],
        "steps": steps,
        "steps_left_out": len(case.steps) - len(steps),
        "chat": [said(each) for each in case.chat],
    }
    return client.ask_about(prompt("review"), briefing, Verdict)


def _clip(text: str, limit: int) -> str:
    """Cuts out the middle of a long text, since a log's outcome is in its last lines."""
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"
