"""Decides once for each exploration result whether to share it, defer it or keep it private."""

from collections.abc import Sequence
from dataclasses import replace

from actors.runtime.payloads import DecideShare, Tick
from actors.runtime.world import World
from actors.services.mind import findings
from actors.services.mind.situation import build_situation
from actors.services.sharing import offers
from config.language import Phrase
from config.models import ModelRole
from kind.jobs import Job
from kind.judge import sharing as judge
from kind.judge.errors import Filtered
from kind.judge.rules import RulesJudge
from kind.mind.explorations import Exploration
from kind.mind.history import Cause
from kind.mind.shares import Choice, ShareDecision, Standing

_NOTHING_NEW = Phrase("没有还没说过的发现", "It found nothing that has not been told")
_UNTOLD = Phrase("有还没说过的发现", "It found something that has not been told")


def decide(payload: DecideShare, job: Job, world: World) -> None:
    decisions = world.store.shares.decisions
    with world.store.read():
        result = _undecided(payload.exploration_id, world)
        found = findings.of_result(payload.exploration_id, world)
    if result is None:
        world.finish(job)
        return
    choice, name = _choose(result, found, world)
    with world.finishing(job):
        if _undecided(result.id, world) is None:
            return
        decision = ShareDecision(
            id=decisions.new_id(),
            exploration_id=result.id,
            action=choice.action,
            condition=choice.condition if choice.action == "defer" else None,
            at=world.now(),
        )
        if choice.action != "keep":
            seconds = 60 * choice.wait_minutes if choice.wait_minutes else None
            decision = offers.offer_next(
                decision, decision.condition, seconds, choice.reason, world
            )
            world.enqueue(Tick())
        cited = [*result.evidence_ids, *(each.finding.source_id for each in found)]
        evidence = world.store.sources.current(cited)
        decisions.save(decision, Cause(choice.action, choice.reason, world.now(), evidence, name))


def _undecided(exploration_id: str, world: World) -> Exploration | None:
    result = world.store.explorations.runs.find(exploration_id)
    decided = world.store.shares.decisions.on(exploration_id)
    return None if result is None or result.needs_review or decided else result


def _choose(result: Exploration, found: Sequence[Standing], world: World) -> tuple[Choice, str]:
    """Returns the choice and the name of the judge that made it."""
    language = world.settings.language
    if all(each.told for each in found):
        return Choice(action="keep", reason=_NOTHING_NEW.say(language)), RulesJudge.name
    client = world.model(ModelRole.APPRAISE)
    if client is None:
        return Choice(action="share", reason=_UNTOLD.say(language)), RulesJudge.name
    own = {each.finding.source_id for each in found}
    grounds = world.store.sources.current(key for key in result.evidence_ids if key not in own)
    situation = replace(build_situation(world, grounds), findings=list(found))
    try:
        choice = judge.decide(client, situation, result)
    except Filtered as error:
        choice = Choice(action="keep", reason=str(error))
    return choice, client.endpoint.author
