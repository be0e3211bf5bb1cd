"""Which bubbles are fit to be spoken."""

import re

from kind.mind.outbox import Message, MessageKind
from kind.mind.text.words import count_tokens

_SPOKEN_KINDS = (MessageKind.REPLY, MessageKind.PROACTIVE)
_LONGEST_TOKENS = count_tokens("字" * 200)  # about a minute
# What the owner will want to copy, tap or scan: code, links, addresses, long numbers and lists.
_FOR_THE_EYE = re.compile(r"`|://|www\.|\w@\w|\d(?:[ -]?\d){4}|\n")


def suits(message: Message, text: str) -> bool:
    return (
        message.kind in _SPOKEN_KINDS
        and message.work_id is None
        and count_tokens(text) <= _LONGEST_TOKENS
        and any(map(str.isalpha, text))
        and not _FOR_THE_EYE.search(text)
    )
