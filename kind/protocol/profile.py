"""Methods for the profile, and for adding and changing the facts that it is made of."""

from typing import Annotated

from pydantic import Field

from kind.mind.knowledge.claims import MAX_CUES, Cue, FactKind, Importance, Subject
from kind.mind.knowledge.facts import Fact
from kind.protocol.method import Limit, Method, Request
from kind.records import Citations, Line, Name, Record


class ProfileRequest(Request):
    limit: Limit = 500


class ProfileFact(Fact):
    in_prompt: bool = Field(description="Whether it is within `context.profile`, and not banned.")
    source_ids: list[str] = Field(description="What to forget: its earlier wordings too.")


class ProfileSection(Record):
    key: str = Field(description="`instructions`, or a fact's `subject`.")
    heading: str
    facts: list[ProfileFact]


class Profile(Record):
    sections: list[ProfileSection]
    truncated: bool


PROFILE = Method(
    "profile.read",
    ProfileRequest,
    Profile,
    "What Kin knows of the owner now: instructions, then lasting facts by subject.",
)


class _NewFact(Request):
    text: Line
    kind: FactKind = "fact"
    subject: Subject = "other"
    importance: Importance = 2


class FactRequest(_NewFact):
    command_id: Name
    evidence_ids: Citations = Field(description="The owner's messages that say it.")
    cues: Annotated[tuple[Cue, ...], Field(max_length=MAX_CUES)] = Field(
        (), description="Words for the situations in which it will matter."
    )


class FactAdded(Record):
    fact_id: str


FACT_ADD = Method(
    "fact.add",
    FactRequest,
    FactAdded,
    "Saves a fact or an instruction that a host's own model drew from the owner's messages.",
)


class LineRequest(_NewFact):
    id: Name = Field(description="Its own message id. Repeating it changes nothing.")


PROFILE_ADD = Method(
    "profile.add",
    LineRequest,
    FactAdded,
    "Saves a line that the owner wrote for the profile, as a message of theirs and as a fact.",
)


class FactChange(Request):
    fact_id: Name


class FactCorrection(FactChange):
    id: Name = Field(description="The correction's own message id. Repeating it changes nothing.")
    text: Line = Field(description="The fact as it should read.")


FACT_CORRECT = Method(
    "fact.correct",
    FactCorrection,
    FactAdded,
    "Puts the owner's wording in the place of a fact, at once. The old one is kept as a mistake.",
)


class ReweighRequest(FactChange):
    importance: Importance


FACT_REWEIGH = Method(
    "fact.reweigh", ReweighRequest, Fact, "Sets a fact's importance. No model changes it again."
)
FACT_LIFT = Method("fact.lift", FactChange, Fact, "Ends an instruction, and erases nothing.")
