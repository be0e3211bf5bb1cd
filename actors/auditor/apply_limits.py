"""Applies the daily review by rules: the only place that establishes traits or applies changes."""

from datetime import datetime

from actors.auditor import rebuild
from actors.runtime.world import World
from actors.services.growth import evidence, revoke
from actors.services.growth.rebase import rebase
from config.language import Phrase
from kind.mind.growth import limits, steps
from kind.mind.growth.experiences import is_outside
from kind.mind.growth.records import Change, ChangeState, Review, Submitted, Trait, TraitState
from kind.mind.history import Cause

_ESTABLISHED = Phrase("证据够了，成为特质", "Its evidence suffices, so it stands as a trait")
_DEMOTED = Phrase("不再成立，退回假设", "It no longer stands, and is a hypothesis again")
_OUTWEIGHED = Phrase("反例推翻了它依据的特质", "Counterexamples have outweighed its trait")


def apply_review(
    now: datetime, heard_seq: int, refused: list[str], judge: str, world: World
) -> None:
    growth, zone = world.store.growth, world.settings.timezone
    rebuild.restore(world)
    review = Review(
        id=growth.reviews.new_id(),
        day=limits.local_day(now, zone),
        timezone=zone.key,
        at=now,
        heard_seq=heard_seq,
        refused=tuple(refused),
    )
    growth.reviews.save(review, Cause("review", "", now, judge=judge))
    for trait in growth.traits.alive():
        _review_trait(trait, now, world)
    for change in growth.changes.undecided():
        _decide(change, review, world)
    growth.submitted.set(Submitted())


def _review_trait(trait: Trait, now: datetime, world: World) -> None:
    traits, language = world.store.growth.traits, world.settings.language
    supported = not evidence.trait_lacks(trait, world)
    if supported and trait.state is TraitState.HYPOTHESIS:
        established = trait.replace(state=TraitState.ESTABLISHED, established_at=now)
        traits.save(established, Cause("establish", _ESTABLISHED.say(language), now))
    elif not supported and trait.state is TraitState.ESTABLISHED:
        demoted = trait.replace(state=TraitState.HYPOTHESIS, established_at=None)
        traits.save(demoted, Cause("demote", _DEMOTED.say(language), now))
    if not supported:
        _revert_changes(trait, now, world)


def _revert_changes(trait: Trait, now: datetime, world: World) -> None:
    """Reverts a trait's changes if a counterexample cites more than Kin's own words."""
    against = (each for each in evidence.counterexamples(trait, world) if not each.needs_review)
    cited = world.store.sources.current([key for each in against for key in each.evidence_ids])
    if any(map(is_outside, cited)):
        cause = Cause("revert", _OUTWEIGHED.say(world.settings.language), now)
        for change in reversed(world.store.growth.changes.of(trait.id)):
            if change.state is ChangeState.APPLIED:
                revoke.revert(change, cause, world)


def _decide(change: Change, review: Review, world: World) -> None:
    changes, case = world.store.growth.changes, evidence.case(change, review.id, world)
    lacks, check = limits.change_lacks(case), limits.unspent_check(case)
    change = change.replace(review_id=review.id)
    if lacks or check is None:
        refused = change.replace(state=ChangeState.REFUSED, lacks=lacks)
        changes.save(refused, Cause("refuse", change.reason, review.at))
        return
    applied = change.replace(
        state=ChangeState.APPLIED,
        outcome_id=check.outcome.id,
        before=case.before,
        after=steps.stepped(case.before, change),
    )
    cause = Cause("apply", change.reason, review.at, check.evidence)
    changes.save(applied, cause)
    rebase(change.dimension, cause, world)
