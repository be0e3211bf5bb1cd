"""Serves the methods for the expression intent and the current choice."""

from actors.runtime.world import World
from actors.server.methods.mind import once
from actors.server.methods.registry import writes
from actors.services.mind.writer import MindWriter
from kind.protocol import stances as p


@writes(p.INTENT_STATE)
def state_intent(request: p.IntentRequest, world: World) -> p.IntentStated:
    def write(writer: MindWriter) -> p.IntentStated:
        return p.IntentStated(**writer.stance(request.request).non_null("revision", "expires_at"))

    return once(request, request.request, p.IntentStated, write, world)


@writes(p.CHOICE_STATE)
def state_choice(request: p.ChoiceRequest, world: World) -> p.ChoiceStated:
    def write(writer: MindWriter) -> p.ChoiceStated:
        return p.ChoiceStated(**writer.stance(request.request).non_null("revision", "expires_at"))

    return once(request, request.request, p.ChoiceStated, write, world)
