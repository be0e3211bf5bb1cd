"""One interface for both judges: what they are shown, and what they may answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, Protocol

from pydantic import Field, JsonValue

from config.persona import Persona
from config.settings import Settings
from kind.mind.affect.expression import Hint
from kind.mind.affect.rhythm import Rhythm
from kind.mind.desires import Desire
from kind.mind.knowledge.facts import Fact
from kind.mind.proposal import Proposal, Trigger, Understanding
from kind.mind.reminders import Reminder
from kind.mind.shares import Mention, Standing
from kind.mind.sources import Source
from kind.mind.state import Mind
from kind.records import Record


@dataclass(frozen=True)
class Situation:
    """What a judge is shown. It may cite only the sources in here."""

    settings: Settings  # with the baselines and half-lives as they have grown
    persona: Persona
    mind: Mind
    hints: list[Hint]
    rhythm: Rhythm
    # The matter at hand, oldest first: the new experience, the internal event that triggered an
    # appraisal, the message to answer, or the evidence of the desire to draft.
    subject: list[Source]
    recent: list[Source]
    memories: list[Source]
    understandings: list[Understanding]
    # Kin's own last messages: proactive ones of the past two days, and replies on their way.
    said: list[str]
    facts: list[Fact] = field(default_factory=list)  # those that fit, or rest on the memories
    profile: dict[str, list[str]] = field(default_factory=dict)  # lines, by heading
    new_in_profile: list[str] = field(default_factory=list)  # since the last compaction
    memory_files: str = ""
    manifest: dict[str, JsonValue] | None = None  # stands for what came before `recent`
    habits: dict[str, str] = field(default_factory=dict)  # those that the owner has asked for
    findings: list[Standing] = field(default_factory=list)  # told and untold
    reminders: list[Reminder] = field(default_factory=list)  # the next few
    abilities: Mapping[str, str | bool] = field(default_factory=dict)  # true, or why not
    refused: list[str] = field(default_factory=list)  # what the judge lately tried in vain

    @property
    def now(self) -> datetime:
        return self.mind.contact.now

    @property
    def citable(self) -> set[str]:
        shown = {source.id for source in (*self.subject, *self.recent, *self.memories)}
        entries = (*self.mind.concerns, *self.mind.desires, *self.mind.traits, *self.facts)
        shown |= {each.finding.source_id for each in self.findings}
        return shown.union(*(entry.evidence_ids for entry in entries))


class Proposed(Record):
    proposal: Proposal
    malformed: tuple[str, ...] = ()  # the sections that were dropped, and why


class Draft(Record):
    """Only the bubbles of a `send` are ever sent. The reason is for the record."""

    action: Literal["send", "wait", "withdraw"]
    bubbles: tuple[str, ...] = ()
    reason: str = ""
    wait_minutes: Annotated[int, Field(ge=0, le=7 * 24 * 60)] | None = None
    # What the bubbles are about, where their wording would hide it, as a template's does.
    gist: str | None = None
    findings: Annotated[tuple[Mention, ...], Field(max_length=20)] = ()


class Judge(Protocol):
    name: str

    def appraise(self, situation: Situation, occasion: Trigger) -> Proposed: ...

    def draft(self, situation: Situation, desire: Desire, repeated: str | None) -> Draft:
        """Drafts a message for a desire. `repeated` is the text that a first draft duplicated."""
