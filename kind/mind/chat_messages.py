"""Turns the end of a conversation into the messages that a chat model takes."""

from collections.abc import Sequence
from itertools import dropwhile, groupby

from kind.mind.sources import Role, Source, last_exchanges
from kind.mind.text.words import clip

_EXCHANGES = 4
_EARLIER_CHARS = 2_000
_ROLES = {Role.OWNER: "user", Role.KIN: "assistant"}


def chat_messages(conversation: Sequence[Source], asked: Source) -> list[dict[str, str]]:
    """Returns the exchanges before `asked`, and then `asked` whole.

    They start with the owner and alternate, as some models require. A third party's line has no
    role here, so it is left to the briefing, which names its speaker.
    """
    earlier = [
        each.replace(text=clip(_words(each), _EARLIER_CHARS))
        for each in conversation
        if each.role in _ROLES and not each.other_name
        if (each.at, each.seq) < (asked.at, asked.seq)
    ]
    shown = last_exchanges([*earlier, asked], _EXCHANGES)
    from_owner = dropwhile(lambda each: each.role is not Role.OWNER, shown)
    return [
        {"role": _ROLES[role], "content": "\n\n".join(each.text for each in run)}
        for role, run in groupby(from_owner, key=lambda each: each.role)
    ]


def _words(source: Source) -> str:
    """A file's text is not the speaker's, so it is left to the briefing, where it is quoted."""
    return source.text or " ".join(f"[{each.medium}]" for each in source.attachments)
