"""Strips a model's reasoning from its output."""

import re

from kind.judge.answers import REASONING_TAG

_PARTIAL_TAG = re.compile(r"<[/a-zA-Z_:▁｜|]{0,18}$|\[[A-Z_]{0,10}$")


class ReasoningFilter:
    """Filters a streamed reply, releasing only text that is surely not reasoning.

    Some servers drop the opening tag, so that reasoning looks like speech until it closes. Nothing
    is released before the end, unless the server is `trusted` or has shown how it marks reasoning.
    """

    def __init__(self, *, trusted: bool) -> None:
        self.trusted = trusted
        self._inside = self._begun = False
        self._held = self._unread = ""

    def take(self, piece: str) -> str:
        text = self._unread + piece
        while tag := REASONING_TAG.search(text):
            closes = tag[0].startswith("</")
            if not self._inside:
                self._held = "" if closes else self._held + text[: tag.start()]
            self._inside, self.trusted, text = not closes, True, text[tag.end() :]
        cut = partial.start() if (partial := _PARTIAL_TAG.search(text)) else len(text)
        self._held += "" if self._inside else text[:cut]
        self._unread = text[cut:]
        return self._release() if self.trusted else ""

    def end(self) -> str:
        self._held += "" if self._inside else self._unread
        return self._release()

    def _release(self) -> str:
        # A continuation may well begin with a space, but never with what follows a closing tag.
        text, self._held = self._held if self._begun else self._held.lstrip("\n"), ""
        self._begun = self._begun or bool(text)
        return text


def without_reasoning(text: str) -> str:
    stream = ReasoningFilter(trusted=False)
    return stream.take(text) + stream.end()
