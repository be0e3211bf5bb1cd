"""Recognises a plain answer to a request, when it comes straight after Kin has asked."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from kind.judge.interface import Situation
from kind.judge.rules import tables
from kind.judge.rules.matching import plain
from kind.mind import requests
from kind.mind.concerns import Concern, ConcernMove
from kind.mind.continuity import is_question
from kind.mind.requests import RequestStatus
from kind.mind.sources import Role, Source
from kind.mind.text.words import fold

_LONGEST_ANSWER = 40


def answers(situation: Situation) -> Iterator[ConcernMove]:
    known = {each.id: each for each in (*situation.recent, *situation.subject)}
    conversation = sorted(known.values(), key=lambda each: (each.at, each.seq))
    for source in situation.subject:
        if source.role is not Role.OWNER or (answer := read(source.text)) is None:
            continue
        before = reversed(conversation[: conversation.index(source)])
        turn = list(takewhile(lambda each: each.role is Role.KIN, before))
        concern = _asked_in(turn, situation.mind.concerns)
        if concern and concern.request_status and answer in requests.MOVES[concern.request_status]:
            yield ConcernMove(
                action="update",
                concern_id=concern.id,
                answer=answer,
                evidence_ids=(source.id,),
                reason=tables.say("cue", situation.settings.language, word=source.text.strip()),
            )


def read(text: str) -> RequestStatus | None:
    """Parses a message that is only an answer. Anything more is for a model to read."""
    if len(text) > _LONGEST_ANSWER or is_question(text):
        return None
    words = fold(plain(text))
    cues = tables.answers().items()
    return next((key for key, cue in cues if cue.pattern.fullmatch(words)), None)


def _asked_in(turn: Sequence[Source], concerns: Sequence[Concern]) -> Concern | None:
    """Returns the request that Kin's last question was about. `turn` is latest first."""
    for bubble in turn:
        named = [each for each in concerns if _names(bubble, each)]
        if named or is_question(bubble.text):
            return named[0] if len(named) == 1 else None
    return None


def _names(bubble: Source, concern: Concern) -> bool:
    if concern.owner_request is None:
        return False
    said = fold(plain(bubble.text))
    on_topic = is_question(bubble.text) and fold(plain(concern.topic)) in said
    spelt_out = fold(plain(concern.owner_request.action)) in said
    return bubble.id in concern.evidence_ids or spelt_out or on_topic
