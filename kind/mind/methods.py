"""Methods: ways of doing something, which count as proven only once they have worked."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from kind.errors import Invalid
from kind.mind.sources import Role, Source
from kind.mind.text.words import fold, topic_terms
from kind.records import Cited, Entry, Line, Name, Record, Time

CASES_TO_PROVE = 2

Standing = Literal["candidate", "proven", "retired"]


class KnownMethod(Entry):
    title: str
    applies_when: str
    steps: tuple[str, ...]
    success: str
    counterexamples: tuple[str, ...] = ()
    retired: bool = False
    created_at: Time


class MethodUse(Entry):
    method_id: str
    occasion: str
    worked: bool
    at: Time


class Recipe(Record):
    title: Name = Field(pattern=r"\S")
    applies_when: Line
    steps: Annotated[tuple[Line, ...], Field(min_length=1, max_length=12)]
    success: Line = Field(description="What shows that it has worked.")
    counterexamples: Annotated[tuple[Line, ...], Field(max_length=12)] = Field(
        (), description="Where it does not apply."
    )


class MethodDraft(Recipe, Cited):
    pass


class Trial(Record):
    method_id: Name
    occasion: Name = Field(
        pattern=r"\S", description="Names the case. The same case always takes the same name."
    )
    worked: bool


class UseDraft(Trial, Cited):
    pass


def standing(method: KnownMethod, uses: Iterable[MethodUse]) -> Standing:
    """Computes a method's status, so that a corrected or forgotten case stops counting."""
    if method.retired:
        return "retired"
    cases = sum(use.worked and not use.needs_review for use in uses)
    return "proven" if cases >= CASES_TO_PROVE else "candidate"


def witnesses(evidence: Iterable[Source]) -> list[Source]:
    found = [source for source in evidence if source.role in (Role.OWNER, Role.RECEIPT)]
    if not found:
        raise Invalid(
            "only the owner's words or a host's receipt can show how a method did",
            zh="只有你的话或宿主的回执才能说明一个方法好不好用",
        )
    return found


def same_occasion(
    occasion: str, seen_by: Iterable[Source], uses: Iterable[MethodUse]
) -> MethodUse | None:
    """Returns the use with the same name or evidence, so renaming makes no new case."""
    ids = {source.id for source in seen_by}
    for use in uses:
        if fold(use.occasion) == fold(occasion) or not ids.isdisjoint(use.evidence_ids):
            return use
    return None


def applying(question: str, methods: Sequence[KnownMethod]) -> list[KnownMethod]:
    """Returns the methods that share words with a question, the closest first."""
    asked = topic_terms(question)
    shared = {m.id: len(asked & topic_terms(f"{m.title} {m.applies_when}")) for m in methods}
    return sorted((m for m in methods if shared[m.id]), key=lambda m: -shared[m.id])
