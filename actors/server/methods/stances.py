"""Serves the methods for the expression intent and the current choice."""

from actors.daemon import Daemon
from actors.server.methods.mind import once
from actors.server.methods.registry import serves
from actors.services.mind.writer import MindWriter
from kind.protocol import stances as p


@serves(p.INTENT_STATE)
def state_intent(request: p.IntentRequest, daemon: Daemon) -> p.IntentStated:
    def write(writer: MindWriter) -> p.IntentStated:
        return p.IntentStated(**writer.stance(request.request).non_null("revision", "expires_at"))

    return once(request, request.request, p.IntentStated, write, daemon.world)


@serves(p.CHOICE_STATE)
def state_choice(request: p.ChoiceRequest, daemon: Daemon) -> p.ChoiceStated:
    def write(writer: MindWriter) -> p.ChoiceStated:
        return p.ChoiceStated(**writer.stance(request.request).non_null("revision", "expires_at"))

    return once(request, request.request, p.ChoiceStated, write, daemon.world)
