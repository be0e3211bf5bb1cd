"""Groups evidence into experiences, so that one counts once however often it is mentioned."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise

from kind.mind.sources import NOTES, Role, Source
from kind.mind.text.finding_match import key_terms
from kind.mind.text.words import fold

# Fixed, so that no setting can cut one sitting into several.
SITTING_GAP = timedelta(minutes=30)
_MIN_OVERLAP = 0.8  # the share of its terms that a repeat has in common with what it repeats
_MIN_QUOTED_TERMS = 4  # fewer could turn up in any longer text
_PLEASANTRY = re.compile(
    r"(?:[\W_嗯哦噢喔好的行啊呀啦了吧早]|晚安|午安|早安|早上好|你好|在吗|谢谢|收到|拜拜"
    r"|ok(?:ay)?|yes|yeah|hi|hey|hello|thanks|bye|good|night|morning)*"
)

Experience = tuple[Source, ...]


class EvidenceClass(StrEnum):
    OWNER = "owner"
    RECEIPT = "receipt"
    OWN_ACCOUNT = "own_account"
    OTHER = "other"  # documents, internal events and other people's words


_CLASSES = {
    Role.OWNER: EvidenceClass.OWNER,
    Role.RECEIPT: EvidenceClass.RECEIPT,
    Role.KIN: EvidenceClass.OWN_ACCOUNT,
}


def class_of(source: Source) -> EvidenceClass:
    if source.other_name:
        return EvidenceClass.OTHER
    return _CLASSES.get(source.role, EvidenceClass.OTHER)


def is_outside(source: Source) -> bool:
    """Whether it supports a claim with something other than Kin's own word."""
    return class_of(source) in (EvidenceClass.OWNER, EvidenceClass.RECEIPT)


def is_lived(source: Source) -> bool:
    """Whether a source is a real interaction: not a note, a document or an internal event."""
    return class_of(source) is not EvidenceClass.OTHER and source.channel != NOTES


def with_substance(messages: Iterable[Source]) -> list[Source]:
    """Returns the messages that could teach something: no bare greeting, assent or repeat."""
    by_words = {fold(each.text): each for each in messages}
    return [each for words, each in by_words.items() if not _PLEASANTRY.fullmatch(words)]


def alike(one: str, other: str) -> bool:
    """Whether two texts are the same words, give or take a few, or one quotes the other."""
    fewer, more = sorted((key_terms(one), key_terms(other)), key=len)
    measure = len(fewer) if len(fewer) >= _MIN_QUOTED_TERMS else len(more)
    return fold(one) == fold(other) or (bool(fewer) and len(fewer & more) >= _MIN_OVERLAP * measure)


def group_into_sittings(sources: Iterable[Source], talk: Sequence[datetime]) -> list[Experience]:
    """Groups the sources into sittings, oldest first.

    `talk` is when the owner wrote in between, which joins the two ends of a long evening.
    """
    lived = sorted({s.id: s for s in sources if is_lived(s)}.values(), key=lambda s: (s.at, s.seq))
    moments = sorted({*talk, *(source.at for source in lived)})
    opening = {at: at for at in moments[:1]}
    for earlier, later in pairwise(moments):
        opening[later] = opening[earlier] if later - earlier <= SITTING_GAP else later
    sittings: dict[datetime, list[Source]] = {}
    for source in lived:
        sittings.setdefault(opening[source.at], []).append(source)
    return [tuple(sitting) for sitting in sittings.values()]


def distinct(
    cited: Sequence[Source], talk: Sequence[datetime], used: Sequence[Source] = ()
) -> list[Experience]:
    """Returns the new experiences in `cited`: no repeated words, and no sitting in `used`."""
    used_ids, seen, found = {source.id for source in used}, [s.text for s in used], []
    for sitting in group_into_sittings([*cited, *used], talk):
        # Used sources pile up over the years, so they are never compared with each other.
        fresh = sitting if used_ids.isdisjoint(source.id for source in sitting) else ()
        if new := tuple(s for s in fresh if not any(alike(s.text, earlier) for earlier in seen)):
            found.append(new)
        seen += [source.text for source in sitting if source.id not in used_ids]
    return found
