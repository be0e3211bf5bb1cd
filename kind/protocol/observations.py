"""Methods for observations."""

from pydantic import Field

from kind.mind.observations import Observation
from kind.protocol.method import Limit, Method, Request
from kind.records import Line, Record


class ObservationQuery(Request):
    place: Line | None = Field(None, description="A file's real path, or `windows`.")
    limit: Limit = 20


class ObservationList(Record):
    observations: list[Observation]


OBSERVATIONS_LIST = Method(
    "observations.list",
    ObservationQuery,
    ObservationList,
    "What Kin last read on the computer, oldest first: each place, hash, version and time.",
    tool="read_observations",
)
