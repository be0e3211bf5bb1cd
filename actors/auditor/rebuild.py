"""Rebuilds a trait from the evidence that forgetting has left.

Words that were written in view of a forgotten source may paraphrase it, and are gone for good.
Words that were written before it was cited owe it nothing, and the trait's history still has them.
"""

from collections.abc import Iterator

from actors.runtime.world import World
from actors.services.growth import evidence, proposals
from config.language import Phrase
from kind.mind.growth.records import Trait, TraitState
from kind.mind.history import Cause
from kind.mind.sources import Source
from kind.records import BLANK

# Any other action, such as a correction or a revocation, is a doubt that forgetting must not lift.
_HARMLESS = frozenset({"create", "support", "establish", "demote", "forget", "rebuild"})
_REBUILT = Phrase("由余下的证据重建", "Rebuilt from the evidence that is left")


def restore(world: World) -> None:
    """Gives back the words that were kept, in the caller's transaction. It promotes nothing."""
    for trait, text in list(_bereft(world)):
        if text != BLANK:
            whole = trait.replace(text=text, needs_review=False)
            if evidence.trait_lacks(whole, world):
                whole = whole.replace(state=TraitState.HYPOTHESIS, established_at=None)
            cause = Cause("rebuild", _REBUILT.say(world.settings.language), world.now())
            world.store.growth.traits.save(whole, cause)
            proposals.submit(world)


def left_over(world: World) -> list[Source]:
    """The evidence of traits whose words are gone, from which a model may state them afresh."""
    wordless = (trait for trait, text in _bereft(world) if text == BLANK)
    return [source for trait in wordless for source in evidence.supports(trait, world)]


def _bereft(world: World) -> Iterator[tuple[Trait, str]]:
    """Traits that only forgetting has shaken since the last review, and their first words."""
    growth = world.store.growth
    last = growth.reviews.last()
    for trait in growth.traits.under_review(last.revision if last else 0):
        # No entry has more revisions than the number of its latest.
        steps = world.store.history.of_entry(growth.traits.name, trait.id, trait.revision)
        untroubled = all(step.action in _HARMLESS for step in steps)
        if untroubled and not evidence.counterexamples(trait, world):
            yield trait, str(steps[0].changed.get("text", BLANK))
