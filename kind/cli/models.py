"""Tells the owner which model providers receive their messages."""

from collections.abc import Iterable, Iterator

from config.language import Language, Phrase

_SENT = Phrase(
    "你的消息、相关的记忆、各项分数和人设会发给 {provider} 的模型 {name}。",
    "Your messages, related memories, scores and the persona go to {name} at {provider}.",
)


def disclosures(models: Iterable[tuple[str, str]], language: Language) -> Iterator[str]:
    """Yields one line for each distinct (model name, provider) pair."""
    for name, provider in dict.fromkeys(models):
        yield _SENT.say(language, name=name, provider=provider)
