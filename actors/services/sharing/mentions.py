"""Writes the share ledger, in the transaction that stores the words, and reads drafts by it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile

from actors.runtime.world import World
from actors.services.mind import findings
from actors.services.sharing import graph, offers
from config.language import Phrase
from kind.mind import shares
from kind.mind.desires import Desire
from kind.mind.explorations import Finding
from kind.mind.history import DAEMON, Cause
from kind.mind.outbox import Message
from kind.mind.shares import Mention, Mode, Share, Standing
from kind.mind.sources import NOTES, Role, Source
from kind.mind.text import finding_match
from kind.mind.text.finding_match import Fingerprint

_ONE_TURN = timedelta(minutes=2)
_TURN_MESSAGES = 6

_MATCHED = Phrase("话里说到了它", "The words tell it")
_DECLARED = Phrase("写的一方说讲到了它", "Whoever wrote it says that it tells it")


@dataclass(frozen=True)
class FindingMention:
    """That a message speaks of a finding."""

    standing: Standing
    mode: Mode
    matched: bool  # by its words, and not only by its drafter's say

    @property
    def repeats(self) -> bool:
        return self.standing.told and self.mode == "new"


def find_mentions(
    bubbles: Sequence[str],
    mentions: Sequence[Mention],
    world: World,
    desire: Desire | None = None,
    known: Sequence[Fingerprint] = (),
) -> list[FindingMention]:
    """A message that was written to tell a finding, and shows no other, is taken to tell it."""
    ledger = world.store.explorations.findings
    known = known or findings.fingerprints(world)
    matched = {each.id: each for each in finding_match.told_by(" ".join(bubbles), known)}
    modes = {each.finding_id: each.mode for each in mentions}
    found = matched | {key: each for key in modes if (each := ledger.find(key))}
    if not found and desire and (meant := offers.finding_for(desire, world)):
        found = {meant.id: meant}

    def mode(finding: Finding) -> Mode:
        family = world.store.shares.duplicates.family(finding.id)
        return next((modes[key] for key in (finding.id, *family) if key in modes), "new")

    standings = findings.usable(found.values(), world)
    # A new finding may restate an old one on its way to something more.
    implied = {
        old.id
        for new in standings
        if new.finding.id in matched and not new.told and any(each.told for each in standings)
        for old in finding_match.told_by(f"{new.question} {new.finding.text}", known)
    }
    return [
        FindingMention(each, mode(each.finding), each.finding.id in matched)
        for each in standings
        if not each.told or each.finding.id in modes or each.finding.id not in implied
    ]


def repeated(touches: Sequence[FindingMention]) -> Finding | None:
    """A told finding that would be told as new."""
    return next((each.standing.finding for each in touches if each.repeats), None)


def evidence_for(touches: Sequence[FindingMention], world: World) -> list[Source]:
    """For a message to cite, so that forgetting a finding reaches every wording of it."""
    return world.store.sources.current(each.standing.finding.source_id for each in touches)


def record_outgoing(message: Message, touches: Sequence[FindingMention], world: World) -> None:
    """Such a share counts from the moment that its bubble may have left."""
    for touch in touches:
        if not world.store.shares.find(
            world.store.shares.id_for(touch.standing.finding, message.id)
        ):
            _save(touch, message.id, (), message.judge, world, message_id=message.id)


def record_spoken(sources: Sequence[Source], world: World) -> None:
    """Of new sources, Kin's words count: an accepted bubble, or what a host reports."""
    spoken = [each for each in sources if _is_spoken(each)]
    if spoken and (known := findings.fingerprints(world)):
        for source in spoken:
            _count(source, known, world)


def _is_spoken(source: Source) -> bool:
    return source.role is Role.KIN and not source.historical and source.channel != NOTES


def _count(source: Source, known: Sequence[Fingerprint], world: World) -> None:
    store = world.store
    if bubble := store.bubbles.find(source.message_id):
        bubbles = store.bubbles.of(bubble.message_id)
        touches = find_mentions([each.text for each in bubbles], (), world, known=known)
        record_outgoing(store.outbox.get(bubble.message_id), touches, world)
        for share in store.shares.in_message(bubble.message_id):
            finding = store.explorations.findings.get(share.finding_id)
            if shares.carrier(finding, bubbles).id == bubble.id:
                graph.add_share(share, source, world)
        offers.drop_told(source, bubble.message_id, world)
        return
    # A host may report one bubble at a time, and a finding may run across several.
    touches = find_mentions([source.text], (), world, known=known)
    alone = {each.standing.finding.id for each in touches}
    across = find_mentions([*_turn_before(source, world), source.text], (), world, known=known)
    touches += [t for t in across if not t.standing.told and t.standing.finding.id not in alone]
    for touch in touches:
        if (
            source.at
            >= store.explorations.runs.get(touch.standing.finding.exploration_id).started_at
        ):
            record_reported(touch, source, None, DAEMON, world)


def record_reported(
    touch: FindingMention, source: Source, platform_id: str | None, judge: str, world: World
) -> None:
    """Words that a host sent. A second report may mark a return, or add the receipt."""
    ledger = world.store.shares
    bubble = world.store.bubbles.find(source.message_id)
    said_in = bubble.message_id if bubble else source.id
    if known := ledger.find(ledger.id_for(touch.standing.finding, said_in)):
        marked = known.mode == "repeat" and touch.mode != "new"
        share = known.replace(
            mode=touch.mode if marked else known.mode, platform_id=known.platform_id or platform_id
        )
        if share != known:
            ledger.save(share, Cause("amend", known.reason, world.now(), [source], judge))
        return
    where = {"source_id": source.id, "channel": source.channel, "platform_id": platform_id}
    if bubble:
        where = {"message_id": bubble.message_id}
    share = _save(touch, said_in, [source], judge, world, at=source.at, **where)
    graph.add_share(share, source, world)
    offers.drop_told(source, share.message_id, world)


def _turn_before(source: Source, world: World) -> list[str]:
    recent = world.store.sources.conversation(source.at, _TURN_MESSAGES)
    before = (each for each in reversed(recent) if each.id != source.id)
    turn = takewhile(lambda s: _is_spoken(s) and source.at - s.at <= _ONE_TURN, before)
    return [each.text for each in turn][::-1]


def _save(
    touch: FindingMention,
    said_in: str,
    words: Sequence[Source],
    judge: str,
    world: World,
    **fields: object,
) -> Share:
    ledger, finding, now = world.store.shares, touch.standing.finding, world.now()
    share = Share(
        id=ledger.id_for(finding, said_in),
        finding_id=finding.id,
        version=finding.version,
        mode="repeat" if touch.repeats else touch.mode if touch.standing.told else "new",
        at=now,
    )
    reason = (_MATCHED if touch.matched else _DECLARED).say(world.settings.language)
    evidence = [*evidence_for([touch], world), *words]
    return ledger.save(share.replace(**fields), Cause("tell", reason, now, evidence, judge))
