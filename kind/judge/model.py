"""The model judge: builds prompts, and validates the model's answers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, model_validator

from kind.judge import briefing
from kind.judge.answers import Spoken
from kind.judge.client import ModelClient
from kind.judge.errors import Filtered
from kind.judge.interface import Draft, Proposed, Situation
from kind.judge.prompts import refuse_example_bubbles, system_prompt
from kind.judge.short_ids import ShortIds
from kind.judge.toolbox import Toolbox
from kind.mind.desires import Desire
from kind.mind.knowledge.profile import INSTRUCTIONS
from kind.mind.proposal import Impression, Proposal, Trigger
from kind.mind.shares import Mention
from kind.records import Line, describe

_MAX_ITEMS = 20
_APPRAISAL, _LOOK = ("feelings", "intend", "appraise"), ("intend", "look")

T = TypeVar("T")
_AFTER_EDIT = (
    "The owner has edited this message, which called off the reminder or task that you set for it. "
    "If it still asks for one, set it again, and say so."
)


def _or_none(value: object, validate: Callable[[object], object]) -> object:
    """A bad impression must not cost the owner a reply. The full appraisal then comes soon."""
    try:
        return validate(value)
    except ValidationError:
        return None


class _Felt(BaseModel):
    # The first field, so that a model held to the schema feels before it speaks.
    impression: Annotated[Impression | None, WrapValidator(_or_none)] = None


class Reply(_Felt):
    bubbles: Annotated[list[Spoken], Field(min_length=1, max_length=12)]
    findings: Annotated[list[Mention], Field(max_length=_MAX_ITEMS)] = []


class ReplyOrSilence(_Felt):
    bubbles: Annotated[list[Spoken], Field(max_length=12)] = []
    findings: Annotated[list[Mention], Field(max_length=_MAX_ITEMS)] = []
    silence: Line | None = None  # why nothing is said

    @model_validator(mode="after")
    def _says_which(self) -> Self:
        if not self.bubbles and not self.silence:
            raise ValueError("give bubbles, or the reason for silence")
        return self


class Drafted(Draft):
    model_config = ConfigDict(extra="ignore")

    bubbles: Annotated[tuple[Spoken, ...], Field(max_length=12)] = ()

    @model_validator(mode="after")
    def _sends_something(self) -> Self:
        if self.action == "send" and not self.bubbles:
            raise ValueError("send needs bubbles")
        return self


class Worded(BaseModel):
    bubbles: Annotated[list[Spoken], Field(min_length=1, max_length=4)]


class ModelJudge:
    def __init__(self, client: ModelClient) -> None:
        self._client = client
        self.name = client.endpoint.author
        self.saw_background = False  # whether it has answered with nothing held back by a filter

    def appraise(self, situation: Situation, occasion: Trigger) -> Proposed:
        tasks = _APPRAISAL if occasion is Trigger.EXPERIENCE else _LOOK
        system = system_prompt(situation, *tasks)
        brief = partial(
            briefing.render, subject_name="new", occasion=occasion, gate=briefing.gate(situation)
        )
        return self._ask(system, situation, brief, Proposal, _salvage)

    def draft(self, situation: Situation, desire: Desire, repeated: str | None) -> Draft:
        intent = briefing.desire(situation, desire)
        brief = partial(
            briefing.render,
            subject_name="evidence",
            speaking=True,
            intent=intent,
            too_close_to=repeated,
        )
        system = system_prompt(situation, "speak", "draft")
        # Drop any gist that the model gave, or it could use one to slip a repeat through.
        return self._ask(system, situation, brief, Drafted, _drafted).replace(gist=None)

    def routine(self, situation: Situation, text: str, earlier: list[str]) -> Draft:
        """Words a routine. It was asked for, so the model has no choice of whether to send it."""
        brief = partial(
            briefing.render,
            subject_name="asked_in",
            speaking=True,
            routine=text,
            earlier_wordings=earlier,
        )
        system = system_prompt(situation, "speak", "routine")
        said = self._ask(system, situation, brief, Worded, Worded.model_validate)
        return Draft(action="send", bubbles=tuple(said.bubbles))

    def reply(
        self,
        situation: Situation,
        toolbox: Toolbox | None = None,
        may_stay_silent: bool = False,
        told_before: str | None = None,
        edited: bool = False,
    ) -> ReplyOrSilence:
        system = system_prompt(situation, "speak", "feelings", "reply")
        brief = partial(
            briefing.render,
            subject_name="answer",
            speaking=True,
            may_stay_silent=may_stay_silent,
            told_before=told_before,
            after_edit=_AFTER_EDIT if edited else None,
        )

        def shape_now() -> type[Reply | ReplyOrSilence]:
            # A message that needed a tool is not idle chat, so it must get a reply.
            return ReplyOrSilence if may_stay_silent and not (toolbox and toolbox.calls) else Reply

        def parse(answer: object) -> ReplyOrSilence:
            said = shape_now().model_validate(answer)
            refuse_example_bubbles(said.bubbles)
            return ReplyOrSilence(**dict(said))

        return self._ask(system, situation, brief, shape_now(), parse, toolbox)

    def _ask(
        self,
        system: str,
        situation: Situation,
        brief: Callable[..., str],
        shape: type[BaseModel],
        parse: Callable[[Any], T],
        toolbox: Toolbox | None = None,
    ) -> T:
        """Asks the model. If a content filter refuses, retries without the background."""
        ids = toolbox.ids if toolbox else ShortIds()
        user = brief(situation, ids=ids)

        def read(answer: object) -> T:
            return parse(ids.restore(answer))

        try:
            answer = self._client.ask(system, user, shape, read, toolbox)
        except Filtered:
            asked = {key: lines for key, lines in situation.profile.items() if key == INSTRUCTIONS}
            unremembered = replace(
                situation, memories=[], facts=[], profile=asked, memory_files="", manifest=None
            )
            mind = situation.mind.replace(stances=(), traits=())
            hints = [each.replace(cause="") for each in situation.hints]
            unsaid = replace(
                unremembered, recent=[], said=[], findings=[], refused=[], reminders=[]
            )
            unsaid = replace(unsaid, persona=situation.persona.model_copy(update={"lore": ()}))
            bare = brief(
                replace(unsaid, mind=mind, new_in_profile=[], understandings=[], hints=hints),
                ids=ids,
            )
            if bare == user and not (toolbox and toolbox.calls):
                raise
        else:
            self.saw_background = True
            return answer
        if toolbox:
            toolbox.rounds = 0  # a search would bring the background back
        return self._client.ask(system, bare, shape, read, toolbox)


def _drafted(answer: object) -> Drafted:
    draft = Drafted.model_validate(answer)
    refuse_example_bubbles(draft.bubbles)
    return draft


def _salvage(answer: dict[str, Any]) -> Proposed:
    """Keeps every part of a proposal that is well formed. Only the decision is required."""
    bare = Proposal.model_validate({"decision": answer.get("decision")})
    kept, malformed = dict(bare), []
    for section, given in answer.items():
        if given is None or section == "decision":
            continue
        many = isinstance(kept.get(section), tuple) and isinstance(given, list)
        for part in [[item] for item in given[:_MAX_ITEMS]] if many else [given]:
            try:
                parsed = Proposal.model_validate({"decision": bare.decision, section: part})
            except ValidationError as error:
                malformed.append(describe(error))
            else:
                value = getattr(parsed, section)
                kept[section] = kept[section] + value if many else value
    return Proposed(proposal=Proposal(**kept), malformed=tuple(malformed[:_MAX_ITEMS]))
