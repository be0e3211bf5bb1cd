"""Methods for the bond. Only those that read are tools, so a model cannot award itself anything."""

from typing import Annotated, Literal

from pydantic import Field

from kind.mind.bond.figure import Pose, State, Touch, Turn
from kind.mind.bond.moments import Moment
from kind.mind.bond.tally import MAX_COUNT
from kind.protocol.method import Limit, Method, Nothing, Request
from kind.records import Line, Name, Record, Time

MOST_LINES = 1000

Count = Annotated[int, Field(ge=0, le=MAX_COUNT, strict=True)]


class Stats(Record):
    tasksDone: int
    failures: int
    sessions: int
    activeMs: int
    firstSeenAt: Time


class Tokens(Record):
    hosts: int = Field(description="What hosts have reported.")
    kin: int = Field(description="What Kin's own model calls have used.")


class BondView(Record):
    level: int
    xp: int
    stats: Stats
    titles: list[str]
    memory: list[str] = Field(description="The latest 8 moments, oldest first.")
    updatedAt: Time
    levelXp: int = Field(description="The XP at which this level began.")
    nextLevelXp: int
    look: str | None = Field(description="That of the highest level's title.")
    tokens: Tokens = Field(description="A figure of effort, which earns nothing.")


BOND = Method(
    "bond",
    Nothing,
    BondView,
    "The bond with the owner: level, XP, counts, titles and the latest shared moments.",
    tool="read_bond",
)


class TitleView(Record):
    id: str
    label: str
    held: bool
    count: str = Field(description="What it is earned by, such as tasks_done or active_ms.")
    reached: int
    needs: int
    look: str | None


class TitleList(Record):
    titles: list[TitleView]


TITLES = Method("bond.titles", Nothing, TitleList, "Every title, and how near each one is.")


class MomentsRequest(Request):
    limit: Limit = 50
    before: Count | None = Field(None, description="The `next` of the page before.")


class MomentView(Moment):
    text: str


class MomentPage(Record):
    moments: list[MomentView]
    next: int | None
    total: int


MOMENTS = Method(
    "bond.moments",
    MomentsRequest,
    MomentPage,
    "Browses all shared moments, newest first.",
    tool="list_shared_moments",
)


class Bubble(Record):
    text: str
    until: Time


class Figure(Record):
    now: Time
    state: State
    until: Time | None = Field(description="Null if it holds until something happens.")
    then: list[Pose] = Field(description="What follows, if nothing else happens.")
    bubble: Bubble | None = Field(description="Shown when a turn has just finished.")
    hidden: bool = Field(description="True during first set-up.")
    look: str | None
    moment: str | None = Field(description="The latest.")


FIGURE = Method("bond.figure", Nothing, Figure, "The state of the dashboard's figure.")


class TouchRequest(Request):
    action: Touch


class Touched(Figure):
    hearts: bool = True
    line: str


TOUCH = Method(
    "bond.touch", TouchRequest, Touched, "Feeds the figure or plays with it. No number changes."
)


class StartRequest(Request):
    id: Name = Field(description="Of this event, which counts once.")
    source: Literal["startup", "resume", "compact", "clear"]


SESSION_START = Method(
    "session.start",
    StartRequest,
    BondView,
    "A host's session has started up, for 5 XP, or has resumed, compacted or cleared, for 2.",
)


class SessionReport(Request):
    id: Name = Field(description="Of this event, which counts once.")
    session: Name = Field("default", description="Tells apart sessions that run side by side.")
    state: Turn | None = Field(
        None, description="`waiting` is for approval, and `error` a request that failed."
    )
    tokens: Count = Field(0, description="Used since the last report.")


SESSION_REPORT = Method(
    "session.report",
    SessionReport,
    Figure,
    "Tells what a host's session is doing, and the tokens that it used. It earns no XP.",
)


class SavedBond(Request):
    xp: Count
    tasks_done: Count = 0
    failures: Count = 0
    sessions: Count = 0
    active_ms: Count = 0
    host_tokens: Count = 0
    first_seen_at: Time | None = None
    updated_at: Time | None = None
    titles: Annotated[tuple[Name, ...], Field(max_length=MOST_LINES)] = ()
    memory: Annotated[tuple[Line, ...], Field(max_length=MOST_LINES)] = ()


class BondImported(Record):
    changed: bool
    moments_added: int
    dropped_titles: list[str]
    bond: BondView


IMPORT = Method(
    "bond.import",
    SavedBond,
    BondImported,
    "Takes in a saved bond. Each count becomes the greater of the two, so a repeat adds nothing.",
)
