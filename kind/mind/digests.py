"""A digest is the short form of a message that was too long for a context."""

from kind.mind.sources import Source
from kind.mind.text.words import count_tokens
from kind.records import Entry, Time

MAX_TOKENS = 150
# A shorter message gains too little, and a longer one costs too much.
_WORTH_TOKENS = range(2 * MAX_TOKENS, 24_000)


class Digest(Entry):
    source_id: str
    asked_at: Time
    text: str | None = None  # none until the model has answered


def is_worth_compressing(source: Source) -> bool:
    return count_tokens(source.text) in _WORTH_TOKENS
