"""What a model may claim about a batch of messages. Code checks each claim before it is kept."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import (
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

from kind.mind.knowledge.graph import EdgeKind, Relation
from kind.mind.knowledge.periods import Period
from kind.records import Citations, Line, Name, Record

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]


Cue = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
FactKind = Literal["fact", "instruction"]
Subject = Literal["identity", "people", "health", "work", "home", "tastes", "habits", "other"]
Importance = Annotated[int, Field(ge=1, le=3)]
MAX_CUES = 24
_BETWEEN_CUES = re.compile(r"[,，、;；\n]")


def _usable(items: list[object], check: ValidatorFunctionWrapHandler) -> Iterator[object]:
    """Yields the items that are well formed, so that a bad one does not cost the others."""
    for item in items:
        with suppress(ValidationError):
            yield from check([item])


def _usable_cues(value: object, check: ValidatorFunctionWrapHandler) -> tuple[object, ...]:
    given = _BETWEEN_CUES.split(value) if isinstance(value, str) else value
    found = _usable(list(given), check) if isinstance(given, list | tuple) else ()
    return tuple(dict.fromkeys(found))[:MAX_CUES]


_Cues = Annotated[tuple[Cue, ...], WrapValidator(_usable_cues)]


class Labels(Record):
    """What a model says of a fact so that it comes to mind. A slip here must not cost the fact."""

    model_config = ConfigDict(extra="ignore")

    importance: Importance = 2
    subject: Subject = "other"
    cues: _Cues = ()

    @field_validator("importance", "subject", mode="wrap")
    @classmethod
    def _or_default(
        cls, value: object, check: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        try:
            return check(value)
        except ValidationError:
            return cls.model_fields[str(info.field_name)].default


class LabelledFact(Labels):
    id: Name


class LabelledFacts(Record):
    model_config = ConfigDict(extra="ignore")

    facts: tuple[LabelledFact, ...]

    @field_validator("facts", mode="wrap")
    @classmethod
    def _well_formed(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        return tuple(_usable(value, check)) if isinstance(value, list) else check(value)


class Claim(Record):
    model_config = ConfigDict(extra="ignore")

    evidence_ids: Citations


class FactClaim(Labels, Claim):
    quote: Line
    text: Short
    kind: FactKind = "fact"
    banned: _Cues = ()  # a subject's words
    lasting: bool = True
    when_words: Remark | None = None
    when: Period | None = None
    relation: Literal["new", "same", "supersedes", "corrects"] = "new"
    fact: Name | None = None  # a shown id, or the key of an earlier claim
    key: Name | None = None


class NodeClaim(Claim):
    """`id` is a shown node that grows, or else a key for a new one."""

    id: Name
    name: Short | None = None


class PersonClaim(NodeClaim):
    note: Remark = ""


class EventClaim(NodeClaim):
    corrects: bool = False
    summary: Line | None = None  # of a new event, which spares a call for it


class VolumeClaim(NodeClaim):
    events: Annotated[tuple[Name, ...], Field(min_length=1, max_length=20)]


class EdgeClaim(Claim):
    from_id: Name
    relation: Relation
    to_id: Name
    label: Remark = ""
    kind: EdgeKind = "evidenced"


class Claims(Record):
    facts: tuple[FactClaim, ...] = ()
    people: tuple[PersonClaim, ...] = ()
    events: tuple[EventClaim, ...] = ()
    edges: tuple[EdgeClaim, ...] = ()
    volumes: tuple[VolumeClaim, ...] = ()


class Retelling(Record):
    model_config = ConfigDict(extra="ignore")

    summary: Line
    name: Short | None = None
