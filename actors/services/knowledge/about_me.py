"""Answers "what do you know about me?" from the profile, for /profile or where no model replies."""

from actors.runtime.world import World
from actors.services.knowledge import profile
from actors.services.outbox.messages import enqueue_message
from config.language import Language, Phrase
from kind.judge.rules import statements
from kind.mind.knowledge.profile import HEADINGS, by_heading
from kind.mind.outbox import MessageKind
from kind.mind.sources import Source
from kind.mind.text.words import language_of

_SHOWN = 15

_NOTHING = Phrase(
    "还不多。跟我说说你自己吧：叫什么、做什么、喜欢什么。",
    "Not much yet. Tell me about yourself: your name, what you do, what you like.",
)
_KNOWN = Phrase("你跟我说过这些：", "This is what you have told me:")
_MORE = Phrase("其余的在 kin profile 和面板里。", "The rest is in `kin profile` and the dashboard.")


def answer(source: Source, world: World) -> None:
    if statements.asks_for_profile(source.text):
        tell(source, language_of(source.text, world.settings.language), world)


def tell(source: Source, language: Language, world: World) -> None:
    lines = profile.lines(world)
    parts = [
        "\n- ".join([HEADINGS[heading].say(language), *texts])
        for heading, texts in by_heading(lines[:_SHOWN], world.now()).items()
    ]
    more = [_MORE.say(language)] if len(lines) > _SHOWN else []
    text = "\n\n".join([(_KNOWN if parts else _NOTHING).say(language), *parts, *more])
    # It quotes them, so it cites them, and loses its words when one is forgotten.
    shown = world.store.knowledge.facts.by_ids(line.id for line in lines[:_SHOWN])
    cited = world.store.sources.current(key for fact in shown for key in fact.evidence_ids)
    enqueue_message(world, MessageKind.NOTICE, [text], "profile", [*cited, source])
