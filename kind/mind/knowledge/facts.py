"""A fact is something that holds about the owner's life, from one time until another.

Facts that take each other's place share a `line`. Which of them is current follows from when the
owner said each, never from the order in which Kin read them.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, tzinfo
from itertools import pairwise
from typing import Literal

from kind.errors import Invalid
from kind.mind.knowledge import periods
from kind.mind.knowledge.claims import FactClaim, FactKind, Importance, Subject
from kind.mind.sources import Role, Source
from kind.mind.text.words import fold, language_of
from kind.records import Entry, Time

FactState = Literal["current", "superseded", "corrected", "withdrawn"]
TRUE_ONCE = ("current", "superseded")

_ADDED_ROLE = re.compile(
    r"兼职|兼職|兼任|副业|同时[也还]|[也还]是.{1,12}的|on the side|(?:\bis|\bam|'m|'s) also\b"
)


class Fact(Entry):
    text: str
    state: FactState = "current"
    lasting: bool = True  # a state of affairs, and not something that happened once
    said_at: Time
    since: str | None = None
    until: str | None = None
    line: str
    replaced_by: str | None = None
    kind: FactKind = "fact"
    subject: Subject = "other"
    importance: Importance = 2
    cues: tuple[str, ...] = ()  # when it will matter; for a ban, the words for its subject
    is_ban: bool = False  # an instruction not to bring something up
    corrected_by_id: str | None = None  # the message in which the owner said that it was wrong

    @property
    def is_searched(self) -> bool:
        """Whether it may come to mind by itself. An instruction is always in mind."""
        return self.sound and self.state == "current" and self.kind == "fact"

    @property
    def sound(self) -> bool:
        return self.state in TRUE_ONCE and not self.needs_review

    def start(self, zone: tzinfo) -> str:
        return self.since or _day(self.said_at, zone)

    def held(self, period: str, zone: tzinfo) -> bool:
        """Whether the fact may have been true at some time in the period."""
        over = self.until is not None and periods.before(self.until, period)
        return self.sound and not over and not periods.before(period, self.start(zone))


def quoted_source(claim: FactClaim, evidence: Sequence[Source]) -> Source:
    """Returns the owner's message that contains the claim's quote, or raises `Invalid`."""
    quote = fold(claim.quote)
    for source in evidence:
        if source.role is Role.OWNER and quote in fold(source.text):
            # A name alone has no language, and so takes the other side's.
            written = language_of(claim.text, language_of(claim.quote, "en"))
            if written not in {language_of(each, written) for each in (claim.quote, source.text)}:
                raise Invalid("it is not in the language that the owner wrote in")
            return source
    raise Invalid("its quotation is not the owner's own words in a cited message")


def dated(claim: FactClaim, source: Source, zone: tzinfo) -> str | None:
    """Returns the claim's date if the owner gave one. A computed date overrides the model's."""
    if not claim.when_words or fold(claim.when_words) not in fold(source.text):
        return None
    return periods.resolve(claim.when_words, source.at.astimezone(zone).date()) or claim.when


def adds_a_role(claim: FactClaim) -> bool:
    return bool(_ADDED_ROLE.search(claim.quote.casefold()))


def in_place_of(fact: Fact, wrong: Fact) -> Fact:
    """Backdates a correction to the wrong fact, since it is what the owner meant then."""
    if fact.said_at < wrong.said_at and not wrong.needs_review:
        raise Invalid("a message cannot correct what was said after it")
    return fact.replace(said_at=wrong.said_at)


def last_said(fact: Fact, evidence: Iterable[Source]) -> datetime:
    times = sorted(source.at for source in evidence)
    # The first message is counted as `said_at`, which for a correction lies before it.
    return max([fact.said_at, *times[1:]])


def duplicate(fact: Fact, alike: Iterable[Fact], zone: tzinfo) -> Fact | None:
    """Returns the sound fact among `alike` that this one repeats. It settles no dispute."""
    for other in alike:
        same_time = not (fact.since and other.since) or fact.since == other.since
        if other.sound and same_time and repeats(fact, other, zone):
            return other
    return None


def repeated(known: Fact, again: Fact) -> Fact:
    """Returns a known fact that was said again, with the new labels where it had none."""
    labels = again.non_null("cues", "is_ban") if again.cues and not known.cues else {}
    return filed_under(known, again.subject).replace(
        needs_review=False, corrected_by_id=None, **labels
    )


def filed_under(fact: Fact, subject: Subject) -> Fact:
    """Gives a subject to a fact that has none. One that it has may be the owner's choice."""
    return fact.replace(subject=subject) if fact.subject == "other" else fact


def repeats(fact: Fact, other: Fact, zone: tzinfo) -> bool:
    """Whether `fact` repeats `other`. Restating one that has ended is news: it is true again."""
    if other.state == "superseded" and other.until:
        return periods.before(_day(fact.said_at, zone), other.until)
    return other.state == "current"


def arrange(line: Sequence[Fact], said: Mapping[str, datetime], zone: tzinfo) -> list[Fact]:
    """Orders the facts of a line, each superseded by the one that the owner said next."""
    ordered = sorted(line, key=lambda fact: said[fact.id])
    arranged = []
    for fact, successor in pairwise(ordered):
        until = successor.start(zone)
        if periods.before(until, _day(said[fact.id], zone)):
            until = _day(said[fact.id], zone)
        arranged.append(fact.replace(state="superseded", until=until, replaced_by=successor.id))
    return arranged + [
        fact.replace(state="current", until=None, replaced_by=None) for fact in ordered[-1:]
    ]


def _day(at: datetime, zone: tzinfo) -> str:
    return str(at.astimezone(zone).date())
