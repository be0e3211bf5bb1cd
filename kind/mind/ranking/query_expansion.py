"""Deep recall: what one round finds gives the words for the next."""

from collections.abc import Collection, Iterable, Mapping

from kind.mind.ranking.forms import terms_of
from kind.mind.ranking.query import is_common

ROUNDS = 3
FOLLOWED = 3  # hits of each round

_MAX_CLUES = 200
_LEADS = 8
_FADE = 0.6


def clues(forms: Iterable[str], tried: Collection[str]) -> list[str]:
    """The terms that the forms bring up. A lone character is too slight to follow."""
    terms = terms_of(" ".join(forms))
    return [t for t in terms if len(t) > 1 and t not in tried and not is_common(t)][:_MAX_CLUES]


def leads(holders: Mapping[str, float]) -> list[str]:
    """The rarest of the clues that some other message holds too."""
    shared = [term for term, count in holders.items() if count > 1]
    return sorted(shared, key=holders.__getitem__)[:_LEADS]


def faded(scores: Mapping[int, float], origin: float) -> dict[int, float]:
    """A round's scores, put below that of the hit which led to them."""
    top = max(scores.values(), default=1)
    return {seq: _FADE * origin * score / top for seq, score in scores.items()}
