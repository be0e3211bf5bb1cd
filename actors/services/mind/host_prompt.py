"""Builds the system prompt for a conversation that another program holds: a chat app or a host."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from actors.runtime.world import World
from actors.services.mind.situation import build_situation
from kind.judge import briefing
from kind.judge.interface import Situation
from kind.judge.prompts import system_prompt
from kind.judge.rules import read_signals, safety_bubbles
from kind.mind.affect.signals import SignalKind
from kind.mind.app_persona import without_sent
from kind.mind.desires import Desire
from kind.mind.sources import Role, Source
from kind.mind.text.transcript import Line

# Kin's own tools and senses are not those of this model, which must not promise them.
_ABILITIES = {"all": "only what the tools that you were given, if any, can do"}


@dataclass(frozen=True)
class Prompt:
    rules: str  # the ground rules, the persona and the task
    briefing: str  # JSON, in which all of the owner's text is quoted

    @property
    def text(self) -> str:
        return f"{self.rules}\n\n# The briefing\n\n{self.briefing}"


def situation_for(source: Source | None, discarded_id: str | None, world: World) -> Situation:
    """Leaves out a reply that is being written again, which the model must not take as said."""
    situation = build_situation(world, [source] if source else [])
    return replace(
        situation,
        recent=[each for each in situation.recent if each.id != discarded_id],
        memories=[each for each in situation.memories if each.id != discarded_id],
    )


def build(
    situation: Situation, *tasks: str, just_told: Sequence[str] = (), chat: Sequence[Line] = ()
) -> Prompt:
    """`chat` is what a chat app sends the model too, which the persona need not repeat."""
    situation = replace(situation, abilities=_ABILITIES)
    if chat:
        situation = replace(situation, persona=without_sent(situation.persona, chat))
    brief = briefing.render(situation, "answer", speaking=True, chat=chat, just_told=just_told)
    return Prompt(system_prompt(situation, *tasks), brief)


def to_write_first(situation: Situation, desire: Desire, too_close_to: str | None) -> Prompt:
    situation = replace(situation, abilities=_ABILITIES)
    intent = briefing.desire(situation, desire)
    brief = briefing.render(
        situation, "evidence", speaking=True, intent=intent, too_close_to=too_close_to
    )
    return Prompt(system_prompt(situation, "host_first"), brief)


def safety_text(source: Source, world: World) -> str:
    """Returns the safety text if the message signals danger. It needs no model.

    A story gets it too, since no rule can tell a character's despair from the owner's own.
    """
    said = source.replace(role=Role.OWNER) if source.role is Role.OWNER_IN_STORY else source
    signals = read_signals(said, world.settings)
    danger = any(move.kind is SignalKind.DANGER for move in signals)
    return "\n\n".join(safety_bubbles(source.text, world.settings)) if danger else ""
