"""Query expansion for deep recall: the hits of one round supply the terms for the next."""

from collections.abc import Collection, Iterable, Mapping

from kind.mind.ranking.forms import terms_of
from kind.mind.ranking.query import is_common

ROUNDS = 3
FOLLOWED = 3  # hits of each round

_MAX_CLUES = 200
_LEADS = 8
_FADE = 0.6


def clues(forms: Iterable[str], tried: Collection[str]) -> list[str]:
    """Returns the untried terms in the forms. A single character is too vague to follow."""
    terms = terms_of(" ".join(forms))
    return [t for t in terms if len(t) > 1 and t not in tried and not is_common(t)][:_MAX_CLUES]


def leads(holders: Mapping[str, float]) -> list[str]:
    """Returns the rarest of the clues that some other message contains too."""
    shared = [term for term, count in holders.items() if count > 1]
    return sorted(shared, key=holders.__getitem__)[:_LEADS]


def faded(scores: Mapping[int, float], origin: float) -> dict[int, float]:
    """Scales a round's scores to below that of the hit which led to them."""
    top = max(scores.values(), default=1)
    return {seq: _FADE * origin * score / top for seq, score in scores.items()}
