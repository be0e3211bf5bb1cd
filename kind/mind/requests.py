"""A request is something that Kin has asked of the owner. Only the owner's words move it."""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from kind.errors import Invalid
from kind.mind.sources import Role, Source
from kind.records import Line, Name, Record


class RequestStatus(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    WAITING = "waiting"  # the owner said "later"
    DECLINED = "declined"
    COMPLETED = "completed"


PROPOSED, ACCEPTED, WAITING, DECLINED, COMPLETED = RequestStatus

# Nothing leads back to proposed: a refusal stands until the owner has a change of heart.
MOVES: dict[RequestStatus, tuple[RequestStatus, ...]] = {
    PROPOSED: (ACCEPTED, WAITING, DECLINED, COMPLETED),
    ACCEPTED: (WAITING, DECLINED, COMPLETED),
    WAITING: (ACCEPTED, DECLINED, COMPLETED),
    DECLINED: (ACCEPTED, COMPLETED),
    COMPLETED: (),
}

# How long after an answer Kin comes back to it, once, if the owner named no time.
RETURN_AFTER = {ACCEPTED: timedelta(hours=24), WAITING: timedelta(hours=6)}


class OwnerRequest(Record):
    kind: Name
    action: Line
    reason: Line
    completion: Line
    status: RequestStatus = PROPOSED


def moved(request: OwnerRequest, answer: RequestStatus) -> OwnerRequest:
    if answer not in MOVES[request.status]:
        raise Invalid(
            f"a request that is {request.status} cannot become {answer}",
            zh="这个请求现在的状态不允许这样回答",
        )
    return request.replace(status=answer)


def verify_answer(evidence: Sequence[Source], earlier: Sequence[Source]) -> None:
    """Requires an owner's message that is not in, or older than, the `earlier` evidence."""
    known = {each.id for each in earlier}
    times = [each.at for each in earlier if each.role is not Role.INTERNAL]
    words = (each for each in evidence if each.role is Role.OWNER and each.id not in known)
    if not any(each.at >= max(times, default=each.at) for each in words):
        raise Invalid(
            "only the owner's own answer moves a request: cite their new message",
            zh="只有你自己的新回答才能改变一个请求",
        )
