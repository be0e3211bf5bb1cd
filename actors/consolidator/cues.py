"""Asks the model for the cues, importance and subject of facts that have no cues."""

from actors.consolidator import batching
from actors.runtime.payloads import AddCues
from actors.runtime.world import World
from actors.services.knowledge import facts
from config.language import Phrase
from kind.jobs import Job
from kind.judge.consolidation import ConsolidationModel
from kind.judge.errors import Filtered, ModelError
from kind.mind.history import Cause
from kind.mind.knowledge.claims import Labels
from kind.mind.knowledge.facts import Fact, filed_under

_BATCH = 25
_TRIES = 2  # after which a batch that gets no usable answer waits for `kin consolidate`

_INDEXED = Phrase("为了在用得上的时候想起它", "So that it comes to mind when it matters")


def schedule(world: World) -> None:
    if world.endpoint(batching.ROLE) and _waiting(world, 1) and batching.may_read_history(world):
        world.enqueue_once(AddCues())


def add_cues(payload: AddCues, job: Job, world: World) -> None:
    model, knowledge = batching.consolidation_model(world), world.store.knowledge
    if model is None:
        world.finish(job)
        return
    with world.store.read():
        batch = _waiting(world, _BATCH)
        named = world.store.sources.named
        allowed = {f.id for f in batch if batching.may_be_sent(named(f.evidence_ids), world)}
    batch, labels = _ask(model, batch, allowed, job)
    with world.finishing(job):
        cause = Cause("cue", _INDEXED.say(world.settings.language), world.now(), judge=model.name)
        for fact in batch:
            if fact.id in allowed & labels.keys() and knowledge.facts.find(fact.id) == fact:
                knowledge.facts.save(_labelled(fact, labels[fact.id], world), cause)
                facts.set_keys(fact.evidence_ids, world)
        if batch:
            progress = knowledge.backlog.progress
            progress.set(progress.get().replace(cued=batch[-1].revision))
            schedule(world)


def _ask(
    model: ConsolidationModel, batch: list[Fact], allowed: set[str], job: Job
) -> tuple[list[Fact], dict[str, Labels]]:
    """Returns the start of the batch that is dealt with, and the labels that it got."""
    shown = [fact for fact in batch if fact.id in allowed]
    try:
        return batch, model.label(shown) if shown else {}
    except Filtered:  # halve it, so that only the fact that the provider objects to is skipped
        if len(shown) > 1:
            return _ask(model, batch[: len(batch) // 2], allowed, job)
    except ModelError as error:
        # A quarantined job would keep every later fact from its cues. Subclasses are outages.
        if type(error) is not ModelError or job.attempts < _TRIES:
            raise
    return batch, {}


def _labelled(fact: Fact, labels: Labels, world: World) -> Fact:
    keeps_weight = "importance" not in labels.model_fields_set or facts.was_weighed(fact, world)
    importance = fact.importance if keeps_weight else labels.importance
    return filed_under(fact, labels.subject).replace(cues=labels.cues, importance=importance)


def _waiting(world: World, limit: int) -> list[Fact]:
    knowledge = world.store.knowledge
    return knowledge.facts.without_cues(knowledge.backlog.progress.get().cued, limit)
