"""Ensures that a dated event gets one follow-up, even if a model misses it or keeps delaying.

The model has the last word: it may close the concern, defer the desire or withdraw the draft.
"""

from collections.abc import Iterator, Set
from datetime import datetime, timedelta

from actors.runtime.world import World
from actors.services.mind import snapshot
from config.language import Phrase
from kind.judge.interface import Situation
from kind.judge.rules import RulesJudge
from kind.judge.rules.concern_tracker import ConcernTracker
from kind.judge.rules.matching import Passage
from kind.mind.concerns import ConcernKind, ConcernMove
from kind.mind.history import DAEMON
from kind.mind.proposal import Decision, Proposal
from kind.mind.sources import Role

# Two judges may disagree this much on when one event is over.
_SAME_EVENT = timedelta(hours=20)
_OVERDUE_AFTER = timedelta(hours=3)
_NO_MODEL = (RulesJudge.name, DAEMON)

_OVERDUE = Phrase("再不问就晚了", "Any later would be too late to ask")


def overlooked(situation: Situation, proposal: Proposal) -> tuple[ConcernMove, ...]:
    """Returns the concern moves for dated events that the rules find and the proposal omits."""
    tracker = ConcernTracker(situation)
    for source in situation.subject:
        if source.role is Role.OWNER:
            tracker.read(source, Passage(source.text))
    return tuple(move for move in tracker.moves if _is_left_out(move, situation, proposal))


def overdue(seen_ids: Set[str], world: World) -> Decision | None:
    """Returns a decision to send a follow-up that the judge has left undecided for hours."""
    mind = snapshot.full_snapshot(world)
    requests = {each.id for each in mind.concerns if each.owner_request}
    for desire in mind.sayable(world.settings):
        after_event = desire.follow_up and requests.isdisjoint(desire.concern_ids)
        waited = world.now() - desire.created_at >= _OVERDUE_AFTER
        if after_event and waited and desire.id in seen_ids:
            reason = _OVERDUE.say(world.settings.language)
            return Decision(action="speak", reason=reason, desire_id=desire.id)
    return None


def _is_left_out(move: ConcernMove, situation: Situation, proposal: Proposal) -> bool:
    if move.action != "create":  # rules leave alone a concern that a model wrote last
        own = {each.id for each in situation.mind.concerns if each.judge in _NO_MODEL}
        return move.concern_id in own and not proposal.concerns
    if move.yearly:
        known = {each.yearly for each in situation.mind.concerns}
        return move.yearly not in known and not any(each.yearly for each in proposal.concerns)
    if move.kind is ConcernKind.DISTRESS or move.due_at is None:
        return False
    cited = set(move.evidence_ids)
    taken_up = [
        *proposal.desires,
        *(each for each in proposal.concerns if each.due_at or each.yearly),
    ]
    return all(cited.isdisjoint(each.evidence_ids) for each in taken_up) and all(
        abs(due_at - move.due_at) > _SAME_EVENT for due_at in _due_times(situation, proposal)
    )


def _due_times(situation: Situation, proposal: Proposal) -> Iterator[datetime]:
    """Returns the due times of the concerns that a model manages."""
    kept = (each.due_at for each in situation.mind.concerns if each.judge != RulesJudge.name)
    return filter(None, [*kept, *(each.due_at for each in proposal.concerns)])
