"""Methods by which Kin, through a host, states its expression intent and its current choice."""

from kind.mind.affect.stances import ChoiceMove, IntentMove
from kind.protocol.method import Method
from kind.protocol.mind import Caller, Command
from kind.records import Record, Time


class IntentCommand(Command, IntentMove):
    pass


class IntentRequest(Caller):
    request: IntentCommand


class IntentStated(Record):
    revision: int
    expires_at: Time


INTENT_STATE = Method(
    "intent.state",
    IntentRequest,
    IntentStated,
    "States how Kin wants to be present in the next turns, in place of the last such statement. "
    "It is refused if it asks for what is suspended, or while the owner may be in danger.",
    tool="state_expression_intent",
)


class ChoiceCommand(Command, ChoiceMove):
    pass


class ChoiceRequest(Caller):
    request: ChoiceCommand


class ChoiceStated(Record):
    revision: int
    expires_at: Time


CHOICE_STATE = Method(
    "choice.state",
    ChoiceRequest,
    ChoiceStated,
    "States what Kin has chosen for now, in place of the last such statement. Each id in rests_on "
    "must be current and not under review, and the choice shows only while they all are.",
    tool="state_current_choice",
)
