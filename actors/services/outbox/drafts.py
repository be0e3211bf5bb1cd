"""Handles the draft of an approved desire, whether the responder or a host wrote it."""

from collections.abc import Sequence
from typing import NamedTuple

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.services.knowledge import profile
from actors.services.mind import snapshot
from actors.services.outbox.messages import enqueue_message
from actors.services.sharing import mentions
from config.language import Phrase
from kind.judge.interface import Draft
from kind.mind import desires
from kind.mind.contact import gate
from kind.mind.contact.gate import BlockReason
from kind.mind.desires import Desire
from kind.mind.history import Cause
from kind.mind.outbox import Message, MessageKind
from kind.mind.sources import Source
from kind.mind.text import speech
from kind.records import Entry

_SHORTEST_WAIT_MINUTES = 10
_EVIDENCE_SHOWN = 10
_REPLIES_COMPARED = 200

_REPEAT = Phrase("和刚说过的话重复", "It would repeat a recent message")


class Duplicate(NamedTuple):
    """The finding or message that a draft would say again."""

    id: str
    text: str


def evidence(entry: Entry, world: World) -> list[Source]:
    """Returns the evidence to show the drafter."""
    return world.store.sources.current(entry.evidence_ids[-_EVIDENCE_SHOWN:])


def cancel_if_blocked(desire_id: str, heard_seq: int, world: World) -> BlockReason | None:
    """Returns what blocks the desire's message, if anything, and then makes it ready again."""
    desire = world.store.desires.find(desire_id)
    if desire is None:  # its row is damaged
        return BlockReason.DESIRE_ENDED
    if block := snapshot.block_reason(desire, heard_seq, world):
        return_to_ready(desire, gate.REASONS[block], world)
        world.enqueue(Tick())
    return block


def return_to_ready(desire: Desire, why: Phrase, world: World) -> None:
    if desire.state is desires.IN_PROGRESS:
        cause = Cause("resume", why.say(world.settings.language), world.now())
        world.store.desires.save(desires.step(desire, "resume"), cause)


def enqueue_if_new(
    draft: Draft,
    desire: Desire,
    heard_seq: int,
    shown: Sequence[Source],
    judge: str,
    world: World,
    *,
    for_host: bool = False,
) -> Message | Duplicate:
    gist = draft.gist or " ".join(draft.bubbles)
    mentioned = mentions.find_mentions(draft.bubbles, draft.findings, world, desire)
    if earlier := _said_before(gist, mentioned, desire, world):
        return earlier
    fields = {"desire_id": desire.id, "heard_seq": heard_seq, "gist": gist}
    if for_host:
        fields["channel"] = "host"
    # A finding that a template quotes stays in one bubble with its caveat.
    quoted = draft.gist is not None and draft.findings
    bubbles = draft.bubbles if for_host or quoted else speech.split(draft.bubbles)
    cited = [*mentions.evidence_for(mentioned, world), *shown]
    message = enqueue_message(
        world, MessageKind.PROACTIVE, bubbles, draft.reason, cited, judge, **fields
    )
    mentions.record_outgoing(message, mentioned, world)
    return message


def unless_banned(draft: Draft, world: World) -> Draft:
    """Returns a withdrawal in place of a draft that brings up a banned subject."""
    if (
        not profile.bans(world).covers(" ".join(draft.bubbles))
        or snapshot.contact_state(world).danger
    ):
        return draft
    reason = gate.REASONS[BlockReason.BANNED].say(world.settings.language)
    return Draft(action="withdraw", reason=reason)


def withdrawal_as_repeat(world: World) -> Draft:
    """Returns the withdrawal that replaces a second draft which also repeats something."""
    return Draft(action="withdraw", reason=_REPEAT.say(world.settings.language))


def wait_or_withdraw(draft: Draft, desire: Desire, judge: str, world: World) -> None:
    """Defers or abandons the desire, as the draft asks."""
    if draft.action == "wait":
        seconds = 60 * max(draft.wait_minutes or 0, _SHORTEST_WAIT_MINUTES)
        after = desires.wait(desire, "time", seconds, world.now())
    else:
        after = desires.step(desire, "abandon")
    world.store.desires.save(after, Cause(draft.action, draft.reason, world.now(), judge=judge))


def recent_texts(desire: Desire, world: World) -> dict[str, str]:
    """Returns recent proactive messages and replies by id, which a draft must not repeat."""
    since = world.now() - speech.RECENT
    if desire.follow_up:
        since = max(since, desire.created_at)  # asking after an event repeats nothing before it
    sent = world.store.outbox.sent_since(since)
    gists = {each.id: each.gist for each in sent if not _is_other_follow_up(each, desire, world)}
    return gists | speech.utterances(world.store.sources.replies_since(since, _REPLIES_COMPARED))


def _said_before(
    gist: str, mentioned: Sequence[mentions.FindingMention], desire: Desire, world: World
) -> Duplicate | None:
    if old := mentions.repeated(mentioned):
        return Duplicate(old.id, old.text)
    if any(each.matched and not each.standing.told for each in mentioned):
        return None  # the findings of one question may well be worded alike
    lately = recent_texts(desire, world).items()
    return next((Duplicate(key, said) for key, said in lately if speech.repeats(gist, said)), None)


def _is_other_follow_up(message: Message, desire: Desire, world: World) -> bool:
    """Whether both are follow-ups to different events, which may well be worded alike."""
    earlier = world.store.desires.find(message.desire_id or "")
    if earlier is None:
        return False
    both = desire.follow_up and earlier.follow_up
    return both and not speech.repeats(desire.topic, earlier.topic)
