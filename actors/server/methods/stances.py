"""Serves the methods for the expression intent and the current choice."""

from actors.daemon import Daemon
from actors.server.methods.mind import once
from actors.server.methods.registry import serves
from actors.services.mind.writer import Scribe
from kind.protocol import stances as p


@serves(p.INTENT_STATE)
def state_intent(request: p.IntentRequest, daemon: Daemon) -> p.IntentStated:
    def write(scribe: Scribe) -> p.IntentStated:
        return p.IntentStated(**scribe.stance(request.request).given("revision", "expires_at"))

    return once(request, request.request, p.IntentStated, write, daemon.world)


@serves(p.CHOICE_STATE)
def state_choice(request: p.ChoiceRequest, daemon: Daemon) -> p.ChoiceStated:
    def write(scribe: Scribe) -> p.ChoiceStated:
        return p.ChoiceStated(**scribe.stance(request.request).given("revision", "expires_at"))

    return once(request, request.request, p.ChoiceStated, write, daemon.world)
