"""A chat command as its handler gets it."""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.runtime.world import World
from actors.services.outbox.messages import enqueue_message
from config.language import Language, Phrase
from kind.mind.outbox import MessageKind
from kind.mind.sources import Source


@dataclass(frozen=True)
class Request:
    event: Source
    words: str
    language: Language
    world: World

    def say(self, phrase: Phrase, **fields: object) -> str:
        return phrase.say(self.language, **fields)

    def answer(self, phrase: Phrase, **fields: object) -> None:
        self.answer_lines([self.say(phrase, **fields)])

    def answer_lines(self, lines: Sequence[str], quoted: Sequence[Source] = ()) -> None:
        """Sends one notice. It cites what it quotes, so that it is forgotten with it."""
        evidence = [*quoted, self.event]
        enqueue_message(self.world, MessageKind.NOTICE, ["\n".join(lines)], "command", evidence)
