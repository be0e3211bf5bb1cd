"""Answers one request in its own thread. The owner's message is saved first."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile

from actors.runtime.world import World
from actors.server.openai_api import turns
from actors.server.openai_api.schemas import ChatRequest, Done, Failure
from actors.services.intake import supersede
from actors.services.mind import host_prompt
from config import macros
from config.language import Phrase
from config.models import ModelRole
from kind.judge import faults, fitting, relay
from kind.judge.completions import Tokens
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelUnavailable, PromptWasCut
from kind.judge.faults import Fault
from kind.mind.sources import Source
from kind.mind.text import transcript

log = logging.getLogger(__name__)

_NO_MODEL = Phrase(
    "Kin 还没有可以用来回复的模型。运行 `kin model` 设置一个。",
    "Kin has no model to reply with. Run `kin model` to set one.",
)
_FAILED = Phrase("答不上来：{cause}。{remedy}", "No answer: {cause}. {remedy}")
_ASK_AGAIN = Phrase("Kin 会缩短下一次的提示，请再问一遍。", "Kin shortens the next, so ask again.")
_SAVED = Phrase("你的话已经存好了。", " Your message is saved.")
_FAILURES: dict[type[ModelError], tuple[int, str]] = {
    Filtered: (400, "content_filter"),
    ModelUnavailable: (503, "model_unavailable"),
    ModelPaused: (503, "model_paused"),
}


def answer(
    request: ChatRequest,
    emit: Callable[[str], None],
    disconnected: Callable[[], bool],
    world: World,
) -> Done | Failure:
    asked = turns.Asked(utility=True)
    if not request.wants_no_mind:
        story, streams = request.is_story, bool(request.stream)
        asked = turns.save_request(request.lines, story, streams, world)
    source = asked.unsaved or supersede.latest_version(asked.turn_id, world)
    safety = host_prompt.safety_text(source, world) if source and not asked.begun else ""
    opening = "\n\n".join(filter(None, (safety, *asked.about_reminders)))
    if opening:
        emit(opening)
    lead = ["\n\n"] if opening else []
    said: list[str] = []
    # It waits until the model speaks, so that the model's failure is still an HTTP error.
    if asked.unsaved and not asked.utility:
        lead.append(f"{transcript.NOT_YET.say(world.settings.language)}\n\n")

    def say(text: str) -> None:
        said.append("".join(lead) + text)
        lead.clear()
        emit(said[-1])

    ending = _ask(request, asked, source, say, disconnected, world)
    if isinstance(ending, Failure):
        if said or not opening:
            fate = transcript.NOT_YET if asked.unsaved else _SAVED
            saved = fate.say(world.settings.language) if source else ""
            return replace(ending, message=ending.message + saved)
        ending = Done("stop", Tokens())
    if asked.turn_id and not disconnected():
        turns.save_reply(asked.turn_id, "".join([asked.begun, opening, *said]), world)
    return ending


def _ask(
    request: ChatRequest,
    asked: turns.Asked,
    source: Source | None,
    say: Callable[[str], None],
    disconnected: Callable[[], bool],
    world: World,
) -> Done | Failure:
    client = world.model(ModelRole.REPLY, budgeted=False, give_up=disconnected)
    language = world.settings.language
    if client is None:
        return Failure(503, "no_model", _NO_MODEL.say(language))
    conversation = _conversation(request)
    prompt = None if asked.utility else _prompt(request, asked, source, world)
    try:
        relayed = relay.converse(
            client, partial(_turns, prompt, conversation), request.options, say
        )
    except ModelError as error:
        log.warning("a chat completion failed: %s", error)
        status, code = _FAILURES.get(type(error), (502, "model_failed"))
        cause, remedy = faults.explain(error.fault or Fault.UNUSABLE, client.endpoint, language)
        remedy = _ASK_AGAIN.say(language) if isinstance(error, PromptWasCut) else remedy
        message = _FAILED.say(language, cause=cause, remedy=remedy)
        return Failure(status, code, message, retry=isinstance(error, ModelUnavailable))
    return Done(relayed.finish_reason or "stop", relayed.bill.tokens)


def _conversation(request: ChatRequest) -> list[dict[str, object]]:
    """Converts the client's messages. Only the user's keep their parts, which may be pictures."""
    return [
        message.model_dump(exclude_none=True)
        if line.role == "user" and message.content
        else {"role": line.role, "content": macros.without_comments(line.text)}
        for message in request.messages
        if (line := message.line)
    ]


def _turns(
    prompt: host_prompt.Prompt | None, conversation: list[dict[str, object]], room: int | None
) -> list[dict[str, object]]:
    if prompt is None:
        return conversation
    if room is not None:
        left = room - fitting.size([prompt.rules, conversation])
        prompt = replace(prompt, briefing=fitting.fit(prompt.briefing, left))
    # As one message, since some models' templates take a system message only at the start.
    apps = list(takewhile(lambda turn: turn["role"] == "system", conversation))
    parts = [prompt.text, *(f"# From the app\n\n{turn['content']}" for turn in apps)]
    return [{"role": "system", "content": "\n\n".join(parts)}, *conversation[len(apps) :]]


def _prompt(
    request: ChatRequest, asked: turns.Asked, source: Source | None, world: World
) -> host_prompt.Prompt:
    turn = world.store.hosts.turns.find(asked.turn_id or "")
    situation = host_prompt.situation_for(source, turn.reply_id if turn else None, world)
    story = source.is_fiction if source else request.is_story
    task = "story" if story else "endpoint"
    return host_prompt.build(situation, task, just_told=asked.about_reminders, chat=request.lines)
