"""Sources are what was said or happened. Everything else is derived, and cites them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from itertools import accumulate, pairwise, takewhile
from typing import Any

from kind.errors import Invalid, NotFound
from kind.mind.media import SEARCH_WORDS, Attachment, MediaState, Quote
from kind.mind.text.words import fold
from kind.records import MAX_TEXT_BYTES, Basis, Record, Time

NOTES = "note"  # the channel of what Kin wrote down for itself, and said to no one
REACTION = "reaction:"  # begins the `message_id` of an emoji that the owner put on a message
FORGOTTEN = "forgotten"  # the `replaced_by` of a source that is about to be erased
ENDPOINT = "endpoint"  # the channel of the chat endpoint, which also begins its `message_id`s
SILLYTAVERN = "sillytavern"  # the channel of its imported logs, in which Kin may be the character
STORY = "kin-story"  # the thread of role-play
_ONE_REPLY = timedelta(minutes=5)


class Role(StrEnum):
    """Where a source came from, which fixes its class as evidence.

    A story's turns have roles of their own. Every rule that learns or acts asks for `OWNER` or
    `KIN`, so it passes over fiction without knowing of it.
    """

    OWNER = "owner"
    KIN = "kin"
    RECEIPT = "receipt"  # a result or delivery that a host verified
    DOCUMENT = "document"
    INTERNAL = "internal"
    OWNER_IN_STORY = "owner_in_story"
    KIN_IN_STORY = "kin_in_story"


IN_STORY = {Role.OWNER: Role.OWNER_IN_STORY, Role.KIN: Role.KIN_IN_STORY}
TURNS = (*IN_STORY, *IN_STORY.values())  # the roles that take turns in a conversation


class Source(Record):
    id: str
    seq: int = 0
    message_id: str
    role: Role
    text: str
    at: Time
    recorded_at: Time
    speaker: str | None = None
    channel: str | None = None
    thread: str | None = None  # its chat, if that is not the live talk, which all channels share
    historical: bool = False
    replaced_by: str | None = None  # the source that corrects this one
    attachments: tuple[Attachment, ...] = ()
    quote: Quote | None = None

    @property
    def shown(self) -> str:
        """Its words, and what it carried in brackets. Rules read only `text`, the speaker's own."""
        if not self.attachments:
            return self.text
        carried = (
            f"[{each.label}: {each.text}]" if each.text else f"[{each.label}]"
            for each in self.attachments
            if not each.is_speech
        )
        return "\n".join(filter(None, (self.text, *carried)))

    @property
    def searchable(self) -> str:
        return " ".join([self.shown, *(SEARCH_WORDS[each.medium] for each in self.attachments)])

    @property
    def is_pending(self) -> bool:
        """Whether something that it carried has yet to be seen, heard or read."""
        return any(each.state is MediaState.PENDING for each in self.attachments)

    @property
    def is_fiction(self) -> bool:
        return self.role in IN_STORY.values()

    @property
    def other_name(self) -> str | None:
        """The name of a third party. An imported chat stores them with Kin's role."""
        return self.speaker if self.role is Role.KIN else None

    @property
    def author(self) -> dict[str, str]:
        """The speaker, in the form that is shown to a model."""
        if self.is_fiction:
            return {"from": self.role, "fiction": "role-play, which says nothing of real life"}
        name = self.other_name
        return {"from": "named", "name": name} if name else {"from": self.role}


def source_id(message_id: str) -> str:
    """Derives a source's id from its message id, the same in every home."""
    return "src_" + sha256(message_id.encode()).hexdigest()[:16]


def new_source(message_id: str, role: Role, text: str, now: datetime, **fields: Any) -> Source:
    """Creates a source recorded now, and said now unless `fields` has `at`."""
    known = {"id": source_id(message_id), "message_id": message_id, "at": now} | fields
    return Source(role=role, text=text, recorded_at=now, **known)


def as_fiction(source: Source) -> Source:
    """Makes a message of the owner's or Kin's a turn in a story."""
    return source.replace(role=IN_STORY[source.role], thread=STORY)


def with_words(source: Source, transcripts: Iterable[str]) -> Source:
    """Adds what was spoken in a message to what was typed."""
    text = "\n".join(each for each in (source.text, *transcripts) if each.strip())
    return source.replace(
        text=text.encode(errors="replace")[:MAX_TEXT_BYTES].decode(errors="ignore")
    )


def verify(cited: Iterable[str], known: Mapping[str, Source], now: datetime) -> list[Source]:
    """Like `verify_current`, and refuses fiction. Whatever a model or a host cites comes here."""
    evidence = verify_current(cited, known, now)
    for source in evidence:
        if source.is_fiction:
            raise Invalid(
                f"evidence {source.id} is from a story, and fiction proves nothing",
                zh=f"{source.id} 是故事里的话，虚构的内容不能作为依据",
            )
    return evidence


def verify_current(
    cited: Iterable[str], known: Mapping[str, Source], now: datetime
) -> list[Source]:
    """Returns the cited sources. Raises if one is unknown, replaced or from the future."""
    evidence = []
    for cited_id in dict.fromkeys(cited):
        source = known.get(cited_id)
        if source is None:
            raise NotFound(
                f"evidence {cited_id} is not a known source", zh=f"找不到作为依据的消息 {cited_id}"
            )
        if source.at > now:
            raise Invalid(
                f"evidence {cited_id} is from the future", zh=f"依据 {cited_id} 的时间在未来"
            )
        if source.replaced_by:
            raise Invalid(
                f"evidence {cited_id} has been replaced by {source.replaced_by}",
                zh=f"依据 {cited_id} 已经被 {source.replaced_by} 取代",
            )
        evidence.append(source)
    return evidence


def has_owner(evidence: Iterable[Source]) -> bool:
    return any(source.role is Role.OWNER for source in evidence)


def verify_basis(basis: Basis | None, evidence: Iterable[Source]) -> None:
    if basis is Basis.EXPLICIT and not has_owner(evidence):
        raise Invalid(
            "an explicit basis needs the owner's own words as evidence",
            zh="这需要你自己的话作为依据",
        )


def shown_once(conversation: Sequence[Source]) -> list[Source]:
    """Drops each whole reply whose separate bubbles come just before or after it."""
    words = {s.id: fold(s.shown).replace(" ", "") for s in conversation if s.role is Role.KIN}

    def beside(whole: Source, others: Iterable[Source]) -> list[str]:
        own = takewhile(lambda s: s.id in words and _same_voice(s, whole), others)
        near = takewhile(lambda s: abs(s.at - whole.at) <= _ONE_REPLY, own)
        return [words[source.id] for source in near]

    kept: list[Source] = []
    for index, source in enumerate(conversation):
        before = accumulate(beside(source, reversed(kept)), lambda rest, first: first + rest)
        after = accumulate(beside(source, conversation[index + 1 :]))
        if words.get(source.id) not in (*before, *after):
            kept.append(source)
    return kept


def _same_voice(one: Source, other: Source) -> bool:
    return (one.speaker, one.thread) == (other.speaker, other.thread)


def containing_neighbour(sources: Iterable[Source]) -> list[Source]:
    """Returns those of Kin's messages that contain the text of an adjacent one."""
    kins = sorted((s for s in sources if s.role is Role.KIN), key=lambda s: (s.at, s.seq))
    pairs = [pair for pair in pairwise(kins) if pair[1].at - pair[0].at <= _ONE_REPLY]
    both_ways = (*pairs, *(pair[::-1] for pair in pairs))
    return [whole for part, whole in both_ways if part.shown in whole.shown]


def last_exchanges(conversation: Sequence[Source], count: int) -> list[Source]:
    """Returns the last complete exchanges, and whatever the owner has written since."""
    starts = [
        index
        for index, source in enumerate(conversation)
        if source.role is Role.OWNER
        and (index == 0 or conversation[index - 1].role is not Role.OWNER)
    ]
    if conversation and conversation[-1].role is Role.OWNER:
        count += 1
    return list(conversation[starts[-count] if len(starts) > count else 0 :])
