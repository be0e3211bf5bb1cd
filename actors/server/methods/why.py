"""Serves `why`: traces any entry through its evidence to the original messages."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from actors.runtime.payloads import Compose
from actors.runtime.world import World
from actors.server.methods.registry import reads
from actors.services import model_health, stored_reasons
from actors.services.growth import explaining
from actors.services.mind import snapshot
from actors.services.runs import eligibility
from config.dimensions import DEFAULTS, Dimension
from config.language import Phrase
from kind.errors import NotFound
from kind.jobs import ALIVE
from kind.mind.affect.scores import REBASE, Curve
from kind.mind.affect.stances import Stance, StanceKind
from kind.mind.contact import contact_reasons
from kind.mind.growth import records as growth
from kind.mind.history import Change
from kind.mind.outbox import Message, MessageKind
from kind.mind.text.words import fold
from kind.protocol import mind as p
from kind.protocol.media import excerpts
from kind.protocol.memory import Said
from kind.records import Entry
from store.db.ledger import Ledger

_STEPS = 50
_SEARCHED = 200

_WRITING = Phrase("Kin 正在给你写消息", "Kin is writing to you now")
_NOT_WRITING = Phrase("Kin 现在没有在写", "Kin is not writing now")
_MOVED = Phrase(
    "{label} {value:.0f}（基线 {baseline:g}）", "{label} {value:.0f} (baseline {baseline:g})"
)
_UNMOVED = Phrase(
    "{label} {baseline:g}：这是设定的基线，还没有事件改变过它",
    "{label} {baseline:g}: the configured baseline, which no event has moved",
)
_GROWN = Phrase(
    "{label} {baseline:g}：这是成长改变过的基线，不是感受，还没有事件改变过它",
    "{label} {baseline:g}: a baseline that growth has moved and no event has, so not a feeling",
)
_STATES: dict[str, Phrase] = {
    growth.TraitState.HYPOTHESIS: Phrase("{text}（还是假设）", "{text} (still a hypothesis)"),
    growth.TraitState.ESTABLISHED: Phrase("{text}（已确立）", "{text} (established)"),
    growth.TraitState.REVOKED: Phrase("{text}（已撤销）", "{text} (revoked)"),
    growth.ChangeState.PROPOSED: Phrase("{text}（等待复盘）", "{text} (awaits review)"),
    growth.ChangeState.APPLIED: Phrase("{text}（生效中）", "{text} (in force)"),
    growth.ChangeState.REFUSED: Phrase("{text}（没有通过）", "{text} (refused)"),
    growth.ChangeState.REVERTED: Phrase("{text}（已还原）", "{text} (reverted)"),
}
_UNDER_REVIEW = Phrase("{text}（待复核）", "{text} (under review)")
_PAST = Phrase("{text}（现在不作数）", "{text} (does not hold now)")
_REVIEW = Phrase("{day} 的回顾", "The review of {day}")
_CONFIRMED = Phrase("预测应验了", "The prediction came true")
_CONTRADICTED = Phrase("出现了反例", "A counterexample")


@reads(p.WHY)
def why(request: p.WhyRequest, world: World) -> p.Explanation:
    store = world.store
    if request.subject is None:
        return _contact(world)
    if source := store.sources.find(request.subject):
        citing = store.history.citing(source.id, _STEPS)
        steps = _steps([change for change in citing if change.action != REBASE], world)
        said = Said.of(source).model_dump(mode="json")
        return p.Explanation(
            kind="source",
            id=source.id,
            summary=source.replace(attachments=excerpts(source)).shown,
            entry=said,
            steps=steps,
        )
    ledger, entry = _find(request.subject, world)
    explained = _explain(ledger, entry, world)
    if isinstance(entry, growth.Review):
        return explained.replace(reasons=explaining.decisions(entry, world))
    waits = [each for each in eligibility.reasons(world) if each.about == explained.id]
    return explained.replace(reasons=waits)


def _contact(world: World) -> p.Explanation:
    store, settings = world.store, world.settings
    mind = snapshot.full_snapshot(world)
    reasons = contact_reasons.reasons(
        mind, settings, eligibility.by_rules(world), model_health.why_stuck(world)
    )
    writing = store.jobs.exist(Compose, states=ALIVE) or store.outbox.pending(MessageKind.PROACTIVE)
    return p.Explanation(
        kind="contact",
        summary=(_WRITING if writing else _NOT_WRITING).say(settings.language),
        reasons=[*reasons, *eligibility.reasons(world)],
        rests_on=[_explain(store.appraisals, each, world) for each in store.appraisals.latest(1)],
    )


def _find(subject: str, world: World) -> tuple[Ledger[Any], Entry]:
    store, wanted = world.store, fold(subject)
    for dimension in Dimension:
        if wanted in map(fold, (dimension, *DEFAULTS[dimension].label)):
            return store.curves, snapshot.curves(world)[dimension]
    if bubble := store.bubbles.find(subject):
        subject = bubble.message_id
    for ledger in store.ledgers.values():
        if entry := ledger.find(subject):
            return ledger, entry
    if subject in get_args(StanceKind):
        raise NotFound(f"Kin has stated no {subject}", zh=f"Kin 还没有表明过 {subject}")
    if concern := store.concerns.by_key(subject):
        return store.concerns, concern
    searched: list[Ledger[Any]] = [store.concerns, store.desires, store.outbox, store.growth.traits]
    for ledger in [store.outbox] if subject == "last" else searched:
        for entry in reversed(ledger.latest(_SEARCHED)):
            text = f"{getattr(entry, 'topic', '')} {_summary(ledger, entry, world)}"
            if subject == "last" or wanted in fold(text):
                return ledger, entry
    raise NotFound(
        f"no dimension, concern, desire or sent message matches {subject!r}",
        zh=f"找不到和「{subject}」有关的感受、心事、念头或已发的消息",
    )


def _explain(ledger: Ledger[Any], entry: Entry, world: World) -> p.Explanation:
    store = world.store
    below = [
        _explain(store.ledgers[name], parent, world)
        for name, key in _dependencies(ledger, entry, world)
        if (parent := store.ledgers[name].find(key))
    ]
    return p.Explanation(
        kind=ledger.name,
        id=entry.id,
        summary=_summary(ledger, entry, world),
        entry=entry.model_dump(mode="json"),
        steps=_steps(store.history.of_entry(ledger.name, entry.id, _STEPS), world),
        rests_on=below,
    )


def _dependencies(ledger: Ledger[Any], entry: Entry, world: World) -> Iterator[tuple[str, str]]:
    """Yields the ledger and id of each entry that this one depends on."""
    if isinstance(entry, Stance):
        yield from ((each.kind, each.id) for each in entry.rests_on)
    if isinstance(entry, Curve):
        name, changes = world.store.growth.changes.name, world.store.growth.in_force()
        yield from ((name, each.id) for each in changes if each.dimension == entry.id)
    if isinstance(entry, growth.Change) and entry.outcome_id:
        # The outcome already leads to the trait, so it is not listed twice.
        yield world.store.growth.outcomes.name, entry.outcome_id
        return
    for column, name in ledger.follows.items():
        named = getattr(entry, column)
        yield from ((name, key) for key in (named if column in ledger.nested else [named or ""]))


def _summary(ledger: Ledger[Any], entry: Entry, world: World) -> str:
    language = world.settings.language
    if isinstance(entry, Curve):
        label = DEFAULTS[Dimension(entry.id)].label.say(language)
        grown = entry.baseline != world.settings.affect.baseline(Dimension(entry.id))
        phrase = _MOVED if entry.revision else _GROWN if grown else _UNMOVED
        return phrase.say(
            language, label=label, value=entry.value(world.now()), baseline=entry.baseline
        )
    if isinstance(entry, growth.Trait | growth.Change):
        if isinstance(entry, growth.Trait):
            text = entry.text
        else:
            text = explaining.describe(explaining.as_it_stands(entry, world), world)
        phrase = _UNDER_REVIEW if entry.needs_review else _STATES[entry.state]
        return phrase.say(language, text=text)
    if isinstance(entry, growth.Review):
        return _REVIEW.say(language, day=entry.day)
    if isinstance(entry, growth.Outcome):
        return (_CONFIRMED if entry.confirmed else _CONTRADICTED).say(language)
    if isinstance(entry, Stance) and entry not in snapshot.full_snapshot(world).stances:
        return _PAST.say(language, text=entry.text)
    if isinstance(entry, Message):
        return " / ".join(bubble.text for bubble in world.store.bubbles.of(entry.id))
    words = (getattr(entry, name) for name in ledger.prose if name not in ledger.nested)
    return str(next(filter(None, words), None) or stored_reasons.reason(entry.reason, language))


def _steps(changes: Sequence[Change], world: World) -> list[p.Step]:
    sources = world.store.sources.by_ids({cited for each in changes for cited in each.evidence_ids})
    return [
        p.Step(
            **dict(change),
            reason_text=stored_reasons.reason(change.reason, world.settings.language),
            evidence=[Said.of(sources[cited]) for cited in change.evidence_ids if cited in sources],
        )
        for change in changes
    ]
