"""Rebuilds a trait after some of its evidence was forgotten.

Text written after a forgotten source was cited may paraphrase it, so it is erased for good. Text
written before that is safe, and is restored from the trait's history.
"""

from collections.abc import Iterator

from actors.runtime.world import World
from actors.services.growth import evidence, proposals
from config.language import Phrase
from kind.mind.growth.records import Trait, TraitState
from kind.mind.history import Cause
from kind.mind.sources import Source
from kind.records import BLANK

# Any other action, such as a correction or revocation, must not be undone by forgetting.
_HARMLESS = frozenset({"create", "support", "establish", "demote", "forget", "rebuild"})
_REBUILT = Phrase("由余下的证据重建", "Rebuilt from the evidence that is left")


def restore(world: World) -> None:
    """Restores each such trait's original text, in the caller's transaction. Promotes none."""
    for trait, text in list(_flagged_by_forgetting(world)):
        if text != BLANK:
            restored = trait.replace(text=text, needs_review=False)
            if evidence.trait_lacks(restored, world):
                restored = restored.replace(state=TraitState.HYPOTHESIS, established_at=None)
            cause = Cause("rebuild", _REBUILT.say(world.settings.language), world.now())
            world.store.growth.traits.save(restored, cause)
            proposals.submit(world)


def left_over(world: World) -> list[Source]:
    """Returns the evidence of traits whose text was erased, for a model to restate them from."""
    blanked = (trait for trait, text in _flagged_by_forgetting(world) if text == BLANK)
    return [source for trait in blanked for source in evidence.supports(trait, world)]


def _flagged_by_forgetting(world: World) -> Iterator[tuple[Trait, str]]:
    """Yields traits flagged only by forgetting since the last review, with their original text."""
    growth = world.store.growth
    last = growth.reviews.last()
    for trait in growth.traits.under_review(last.revision if last else 0):
        # An entry's revision number is an upper bound on its number of revisions.
        steps = world.store.history.of_entry(growth.traits.name, trait.id, trait.revision)
        harmless = all(step.action in _HARMLESS for step in steps)
        if harmless and not evidence.counterexamples(trait, world):
            yield trait, str(steps[0].changed.get("text", BLANK))
