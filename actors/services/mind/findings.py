"""Reads findings with their share status, which is recomputed from the receipts each time."""

from collections.abc import Iterable, Sequence

from actors.runtime.world import World
from kind.mind import shares
from kind.mind.desires import IN_PROGRESS, Desire, DesireKind
from kind.mind.explorations import Finding
from kind.mind.shares import Share, Standing, Telling
from kind.mind.sources import Role, Source
from kind.mind.text import finding_match

COMPARED = 500  # the latest findings, against which words are matched
_LATEST = 6


def share_status(finding: Finding, world: World) -> Standing:
    store = world.store
    decision = store.shares.decisions.on(finding.exploration_id)
    told, with_receipts = False, []
    for share in store.shares.of(store.shares.duplicates.family(finding.id)):
        about = store.explorations.findings.get(share.finding_id)
        if receipted := _with_receipt(share, about, world):
            with_receipts.append(receipted)
            told |= receipted.counts and share.version == about.version
    return Standing(
        finding=finding,
        question=store.explorations.runs.get(finding.exploration_id).question,
        decision=decision.action if decision else None,
        verified=bool(finding.sources) and not finding.unverified,
        told=told,
        shares=tuple(with_receipts),
    )


def usable(found: Iterable[Finding], world: World) -> list[Standing]:
    """Returns each finding's status, skipping flagged ones and a creation's notes on its files."""
    runs = world.store.explorations.runs
    return [
        share_status(each, world)
        for each in found
        if not each.needs_review and runs.get(each.exploration_id).kind == "explore"
    ]


def of_result(exploration_id: str, world: World) -> list[Standing]:
    return usable(world.store.explorations.findings.of(exploration_id), world)


def latest(limit: int, world: World) -> list[Standing]:
    return usable(world.store.explorations.findings.latest(limit), world)


def search(words: str, limit: int, world: World) -> list[Standing]:
    """Returns the findings closest to `words`, or the latest if it is empty."""
    if not words.strip():
        return latest(limit, world)
    asked, runs = finding_match.key_terms(words), world.store.explorations.runs

    def closeness(each: Finding) -> int:
        question = runs.get(each.exploration_id).question
        return len(asked & finding_match.key_terms(f"{question} {each.text}"))

    close = [each for each in world.store.explorations.findings.latest(COMPARED) if closeness(each)]
    return usable(sorted(close, key=closeness, reverse=True)[:limit], world)


def fingerprints(world: World) -> list[finding_match.Fingerprint]:
    explorations = world.store.explorations
    found = [each for each in explorations.findings.latest(COMPARED) if not each.needs_review]
    keys = {each.exploration_id for each in found}
    questions = {key: explorations.runs.get(key).question for key in keys}
    return list(finding_match.fingerprints(found, questions))


def for_prompt(desires: Sequence[Desire], shown: Sequence[Source], world: World) -> list[Standing]:
    """Returns the findings for a prompt: the latest, those being shared, and those in `shown`."""
    ledger = world.store.explorations.findings
    if not (found := ledger.latest(_LATEST)):
        return []
    for desire in desires:
        drafting = desire.kind is DesireKind.CONTACT and desire.state is IN_PROGRESS
        if drafting and desire.exploration_id:
            found = ledger.of(desire.exploration_id) + found
    found += _findings_among(shown, world)
    filtered = world.store.appraisals.skipped([each.source_id for each in found])
    return usable({f.id: f for f in found if f.source_id not in filtered}.values(), world)


def told_among(sources: Sequence[Source], world: World) -> dict[str, bool]:
    """Maps each source that is a finding to whether the owner has been told it."""
    statuses = usable(_findings_among(sources, world), world)
    return {each.finding.source_id: each.told for each in statuses}


def _findings_among(sources: Sequence[Source], world: World) -> list[Finding]:
    ledger = world.store.explorations.findings
    documents = {source.id for source in sources if source.role is Role.DOCUMENT}
    citing = sorted(world.store.history.entries_citing(documents)) if documents else ()
    cited = (ledger.find(key) for name, key in citing if name == ledger.name)
    return [each for each in cited if each and each.source_id in documents]


def _with_receipt(share: Share, finding: Finding, world: World) -> Telling | None:
    if share.message_id is None:
        return Telling(**dict(share), receipt="accepted" if share.platform_id else "reported")
    if not (bubbles := world.store.bubbles.of(share.message_id)):
        return None
    bubble = shares.carrier(finding, bubbles)
    return Telling(**dict(share), receipt=bubble.state).replace(
        channel=world.store.outbox.get(share.message_id).channel,
        platform_id=bubble.platform_id,
        at=bubble.sent_at or share.at,
    )
