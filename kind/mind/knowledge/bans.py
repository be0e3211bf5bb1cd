"""Banned subjects: what the owner has asked Kin not to bring up."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from kind.mind.concerns import Concern
from kind.mind.desires import Desire
from kind.mind.knowledge.facts import Fact
from kind.mind.ranking.forms import form_of, needle
from kind.mind.sources import Role, Source

_ANSWERED_WITHIN = timedelta(minutes=5)


@dataclass(frozen=True)
class Bans:
    """Each ban covers the messages that it cites, and any text that holds one of its cues."""

    instructions: Sequence[Fact] = ()

    def covers(self, text: str, source_ids: Iterable[str] = ()) -> bool:
        if not self.instructions:
            return False
        form = f" {form_of(text)} "
        return not self.source_ids.isdisjoint(source_ids) or any(n in form for n in self._needles)

    def covers_entry(self, entry: Concern | Desire) -> bool:
        return self.covers(f"{entry.topic} {entry.content}", entry.evidence_ids)

    def unless_raised(self, text: str, ids: Collection[str], talk: Sequence[Source]) -> "Bans":
        """Drops those whose subject is in the new message, or in the owner's `talk` since."""

        def is_raised(ban: Fact) -> bool:
            alone, since = Bans([ban]), (each for each in talk if each.at > ban.said_at)
            return alone.covers(text, ids) or any(alone.covers(each.text) for each in since)

        return Bans([ban for ban in self.instructions if not is_raised(ban)])

    def without_covered(self, sources: Iterable[Source]) -> list[Source]:
        """Kin's answer to a covered message goes too, since it may tell of it in other words."""
        given, covered, asked_at = list(sources), set[str](), None
        for source in sorted(given, key=lambda each: (each.at, each.seq)):
            hidden = self.covers(source.shown, [source.id])
            if source.role is Role.OWNER:
                asked_at = source.at if hidden else None
            elif source.role is Role.KIN and asked_at:
                hidden = hidden or source.at - asked_at <= _ANSWERED_WITHIN
            if hidden:
                covered.add(source.id)
        return [source for source in given if source.id not in covered]

    @cached_property
    def source_ids(self) -> set[str]:
        return {key for ban in self.instructions for key in ban.evidence_ids}

    @cached_property
    def _needles(self) -> set[str]:
        forms = (form_of(cue) for ban in self.instructions for cue in ban.cues)
        return set(map(needle, filter(None, forms)))
