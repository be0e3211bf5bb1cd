"""Detects the findings that a message mentions, and records them in the share ledger."""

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
    """A finding that a message mentions."""

    standing: Standing
    mode: Mode
    matched: bool  # found in the text, not only declared by the drafter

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
    """Returns the findings that the bubbles mention, or else the one that `desire` was for."""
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

    statuses = findings.usable(found.values(), world)
    # A new finding may restate an old one on its way to something more.
    implied = {
        old.id
        for new in statuses
        if new.finding.id in matched and not new.told and any(each.told for each in statuses)
        for old in finding_match.told_by(f"{new.question} {new.finding.text}", known)
    }
    return [
        FindingMention(each, mode(each.finding), each.finding.id in matched)
        for each in statuses
        if not each.told or each.finding.id in modes or each.finding.id not in implied
    ]


def repeated(mentioned: Sequence[FindingMention]) -> Finding | None:
    """Returns a finding that was already told and is presented as new, if any."""
    return next((each.standing.finding for each in mentioned if each.repeats), None)


def evidence_for(mentioned: Sequence[FindingMention], world: World) -> list[Source]:
    """Returns the sources to cite, so that forgetting a finding erases every wording of it."""
    return world.store.sources.current(each.standing.finding.source_id for each in mentioned)


def record_outgoing(message: Message, mentioned: Sequence[FindingMention], world: World) -> None:
    """Records a message's shares. Each counts as soon as its bubble may have been sent."""
    ledger = world.store.shares
    for mention in mentioned:
        if not ledger.find(ledger.id_for(mention.standing.finding, message.id)):
            _save(mention, message.id, (), message.judge, world, message_id=message.id)


def record_spoken(sources: Sequence[Source], world: World) -> None:
    """Records the shares in Kin's new messages: accepted bubbles, or what a host reports."""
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
        mentioned = find_mentions([each.text for each in bubbles], (), world, known=known)
        record_outgoing(store.outbox.get(bubble.message_id), mentioned, world)
        for share in store.shares.in_message(bubble.message_id):
            finding = store.explorations.findings.get(share.finding_id)
            if shares.carrier(finding, bubbles).id == bubble.id:
                graph.add_share(share, source, world)
        offers.drop_told(source, bubble.message_id, world)
        return
    # A host may report one bubble at a time, and a finding may run across several.
    mentioned = find_mentions([source.text], (), world, known=known)
    alone = {each.standing.finding.id for each in mentioned}
    across = find_mentions([*_turn_before(source, world), source.text], (), world, known=known)
    mentioned += [t for t in across if not t.standing.told and t.standing.finding.id not in alone]
    for mention in mentioned:
        run = store.explorations.runs.get(mention.standing.finding.exploration_id)
        if source.at >= run.started_at:
            record_reported(mention, source, None, DAEMON, world)


def record_reported(
    mention: FindingMention, source: Source, platform_id: str | None, judge: str, world: World
) -> None:
    """Records a share that a host sent. A second report may change its mode or add a receipt."""
    ledger = world.store.shares
    bubble = world.store.bubbles.find(source.message_id)
    said_in = bubble.message_id if bubble else source.id
    if known := ledger.find(ledger.id_for(mention.standing.finding, said_in)):
        marked = known.mode == "repeat" and mention.mode != "new"
        share = known.replace(
            mode=mention.mode if marked else known.mode,
            platform_id=known.platform_id or platform_id,
        )
        if share != known:
            ledger.save(share, Cause("amend", known.reason, world.now(), [source], judge))
        return
    where = {"source_id": source.id, "channel": source.channel, "platform_id": platform_id}
    if bubble:
        where = {"message_id": bubble.message_id}
    share = _save(mention, said_in, [source], judge, world, at=source.at, **where)
    graph.add_share(share, source, world)
    offers.drop_told(source, share.message_id, world)


def _turn_before(source: Source, world: World) -> list[str]:
    recent = world.store.sources.conversation(source.at, _TURN_MESSAGES)
    before = (each for each in reversed(recent) if each.id != source.id)
    turn = takewhile(lambda s: _is_spoken(s) and source.at - s.at <= _ONE_TURN, before)
    return [each.text for each in turn][::-1]


def _save(
    mention: FindingMention,
    said_in: str,
    words: Sequence[Source],
    judge: str,
    world: World,
    **fields: object,
) -> Share:
    ledger, finding, now = world.store.shares, mention.standing.finding, world.now()
    share = Share(
        id=ledger.id_for(finding, said_in),
        finding_id=finding.id,
        version=finding.version,
        mode="repeat" if mention.repeats else mention.mode if mention.standing.told else "new",
        at=now,
    )
    reason = (_MATCHED if mention.matched else _DECLARED).say(world.settings.language)
    evidence = [*evidence_for([mention], world), *words]
    return ledger.save(share.replace(**fields), Cause("tell", reason, now, evidence, judge))
