"""Consolidates one batch: sends it to the model with known facts, and saves the answer."""

from collections.abc import Sequence

from actors.consolidator import batching, rule_based, statements
from actors.consolidator.validate import Validator
from actors.runtime.payloads import Consolidate
from actors.runtime.world import World
from actors.services.knowledge.editor import Editor
from kind.jobs import Job
from kind.judge.consolidation import Answer, Batch, ConsolidationModel
from kind.judge.errors import Filtered, ModelError
from kind.judge.faults import Fault
from kind.mind.knowledge.echoes import without_echoes
from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Source, has_owner, shown_once
from kind.mind.text import words

_EARLIER = 6
# Per list, the model sees this many of the latest and this many that share the batch's words.
_SHOWN_FACTS = 40
_SHOWN_NODES = 12


def consolidate(payload: Consolidate, job: Job, world: World) -> None:
    model = batching.consolidation_model(world)
    if model is None:
        with world.finishing(job):
            if payload.facts_only:
                statements.learn(world.store.sources.current(payload.source_ids), world)
            sources = [] if payload.facts_only else _ready(payload, world)
            _enqueue_next(payload, rule_based.consolidate(sources, world), world)
        return
    current = world.store.sources.current
    if payload.historical and not batching.may_be_sent(current(payload.source_ids), world):
        world.finish(job)  # batched for the rules, before a model was set up
        return
    with world.store.read():
        sources, now = current(payload.source_ids), world.now()
        batch = _batch([source for source in sources if source.at <= now], world)
    try:
        batch, answer = _ask(model, batch)
    except Filtered as error:
        with world.finishing(job):
            _skip(payload, model, str(error), world)
        return
    except ModelError as error:
        if error.fault is not Fault.TOO_LONG or len(payload.source_ids) < 2:
            raise
        with world.finishing(job):
            _halve(payload, world)
        return
    with world.finishing(job):
        if not _unchanged(batch, world):
            # The answer may repeat what has just been forgotten or corrected.
            world.enqueue(payload)
            return
        if answer:
            Validator(world, model.name, batch, payload.historical).file(answer, payload.facts_only)
        _defer([source for source in sources if source.at > now], payload, world)
        _enqueue_next(payload, (), world)


def _ready(payload: Consolidate, world: World) -> list[Source]:
    sources, now = world.store.sources.current(payload.source_ids), world.now()
    _defer([source for source in sources if source.at > now], payload, world)
    return [source for source in sources if source.at <= now]


def _defer(early: Sequence[Source], payload: Consolidate, world: World) -> None:
    """Requeues each future-dated message for its own time, since it is not evidence until then."""
    for source in early:
        alone = Consolidate(source_ids=(source.id,), historical=payload.historical)
        world.enqueue(alone, due_at=source.at)


def _enqueue_next(payload: Consolidate, left: Sequence[Source], world: World) -> None:
    if left:
        world.enqueue(payload.replace(source_ids=tuple(source.id for source in left)))
    elif payload.then:
        world.enqueue(payload.then)


def _ask(model: ConsolidationModel, batch: Batch) -> tuple[Batch, Answer | None]:
    if not has_owner(batch.new):
        return batch, None
    try:
        return batch, model.read(batch)
    except Filtered:
        # The content filter may have objected only to the background, so retry without it.
        bare = Batch(batch.new)
        if not (batch.earlier or batch.facts or batch.nodes):
            raise
    return bare, model.read(bare)


def _skip(payload: Consolidate, model: ConsolidationModel, why: str, world: World) -> None:
    """Bisects the batch until only the message that the provider filters is skipped."""
    ids = payload.source_ids
    if len(ids) > 1:
        _halve(payload, world)
        return
    Editor(world, "consolidate", model.name).refuse([f"{ids[0]}: {why}"])
    _enqueue_next(payload, (), world)


def _halve(payload: Consolidate, world: World) -> None:
    ids, half = payload.source_ids, len(payload.source_ids) // 2
    world.enqueue(payload.replace(source_ids=ids[:half], then=None))
    world.enqueue(payload.replace(source_ids=ids[half:]))


def _batch(sources: Sequence[Source], world: World) -> Batch:
    persona, knowledge = world.config.persona, world.store.knowledge
    new = without_echoes(shown_once(sources), persona)
    if not has_owner(new):
        return Batch(new)
    first = min(new, key=lambda source: source.seq)
    before = knowledge.backlog.before(first.seq, first.historical, _EARLIER)
    same_chat = [each.id for each in before if each.thread == first.thread]
    earlier = without_echoes(world.store.sources.current(same_chat), persona)
    earlier = earlier if batching.may_be_sent(earlier, world) else []
    wanted = {term for source in new for term in words.terms(source.text)} - words.COMMON
    return Batch(new, earlier, _facts(wanted, world), _nodes(wanted, world))


def _facts(wanted: set[str], world: World) -> list[Fact]:
    ledger = world.store.knowledge.facts
    current = ledger.texts(["current"])
    # "I have changed jobs" shares no word with the fact it ends, so lasting facts are always shown.
    lasting = [fact_id for fact_id, _, lasts in current if lasts][:_SHOWN_FACTS]
    similar = _most_similar([each[:2] for each in ledger.texts(TRUE_ONCE)], wanted, _SHOWN_FACTS)
    disputed = sorted(ledger.under_review(), key=lambda fact: fact.revision)[-_SHOWN_FACTS:]
    shown = ledger.by_ids({*lasting, *similar, *(fact.id for fact in disputed)})
    return sorted((fact for fact in shown if fact.state in TRUE_ONCE), key=lambda f: f.said_at)


def _nodes(wanted: set[str], world: World) -> list[Node]:
    ledger, ids = world.store.knowledge.nodes, set[str]()
    for kind in (NodeKind.PERSON, NodeKind.EVENT, NodeKind.VOLUME):
        names = ledger.names([kind])
        ids.update(dict(names[:_SHOWN_NODES]), _most_similar(names, wanted, _SHOWN_NODES))
    return sorted((node for node in ledger.by_ids(ids) if node.sound), key=lambda n: n.last_at)


def _most_similar(texts: Sequence[tuple[str, str]], wanted: set[str], limit: int) -> list[str]:
    shared = {key: len(wanted.intersection(words.terms(text))) for key, text in texts}
    return sorted(filter(shared.get, shared), key=lambda key: -shared[key])[:limit]


def _unchanged(batch: Batch, world: World) -> bool:
    shown = {source.id for source in (*batch.new, *batch.earlier)}
    knowledge = world.store.knowledge
    return (
        len(world.store.sources.current(shown)) == len(shown)
        and all(knowledge.facts.find(fact.id) == fact for fact in batch.facts)
        and all(knowledge.nodes.find(node.id) == node for node in batch.nodes)
    )
