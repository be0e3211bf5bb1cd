"""Asks a model which trait the owner has denied or complained of, and revokes it."""

from actors.runtime.payloads import Disown
from actors.runtime.world import World
from actors.services.growth.revoke import lead_up, revoke_as_asked, traits_known_by
from config.models import ModelRole
from kind.jobs import Job
from kind.judge import audit
from kind.judge.rules import RulesJudge
from kind.mind.growth import denials

_TRAITS = 50


def disown(payload: Disown, job: Job, world: World) -> None:
    client = world.model(ModelRole.AUDIT, budgeted=False)  # a correction is not background work
    with world.store.read():
        source = world.store.sources.find(payload.source_id)
        traits = traits_known_by(source, world) if source and not source.replaced_by else []
        before = lead_up(source, world) if source else []
    if source is None or not traits:
        world.finish(job)
        return
    if client:
        judge = client.endpoint.author
        latest = sorted(traits, key=lambda each: each.revision)[-_TRAITS:]
        trait = audit.find_denied_trait(client, source, latest, before, world.settings)
    else:
        judge, trait = RulesJudge.name, denials.denied_trait(source, traits, before)
    with world.finishing(job):
        if trait and (trait := world.store.growth.traits.find(trait.id)):
            revoke_as_asked(trait, source, judge, payload.confirm, world)
