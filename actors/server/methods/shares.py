"""Serves the methods for findings and shares."""

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.mind import findings
from actors.services.sharing import mentions
from kind.errors import Invalid
from kind.mind.history import HOST
from kind.mind.shares import Standing
from kind.mind.sources import NOTES, Role, verify
from kind.mind.text import finding_match
from kind.protocol import shares as p


@reads(p.SHARE_LIST)
def list_shares(request: p.ListRequest, world: World) -> p.Standings:
    if request.exploration_id is None:
        return p.Standings(findings=findings.search(request.query, request.limit, world))
    result = world.store.explorations.runs.get(request.exploration_id)
    return p.Standings(findings=findings.of_result(result.id, world)[: request.limit])


@reads(p.SHARE_CHECK)
def check_share(request: p.CheckRequest, world: World) -> p.Standings:
    matched = finding_match.told_by(request.text, findings.fingerprints(world))
    return p.Standings(findings=findings.usable(matched, world))


@writes(p.SHARE_RECORD)
def record_share(request: p.RecordRequest, world: World) -> Standing:
    cited = [request.source_id]
    [source] = verify(cited, world.store.sources.by_ids(cited), world.now())
    if source.role is not Role.KIN or source.channel == NOTES:
        raise Invalid(
            f"source_id: {source.id} is not something that Kin said to the owner",
            zh=f"{source.id} 不是 Kin 对你说过的话",
        )
    finding = world.store.explorations.findings.get(request.finding_id)
    status = findings.share_status(finding, world)
    mention = mentions.FindingMention(status, request.mode, matched=False)
    mentions.record_reported(mention, source, request.platform_id, HOST, world)
    return findings.share_status(finding, world)
