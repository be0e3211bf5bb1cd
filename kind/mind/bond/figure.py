"""Computes the figure's state and how long it lasts. Nothing here changes the bond's counts.

In order of priority: a brief emote, wait, think, working, sleep, idle. Drag, walk and wake
depend on the pointer and the page, so the page chooses them.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, Self

from config.bond import Bond
from config.language import Phrase
from config.settings import Settings
from kind.records import Record, Time

_MAX_SESSIONS = 100


class State(StrEnum):
    IDLE = "idle"
    WORKING = "working"
    CELEBRATE = "celebrate"
    ERROR = "error"
    DISAPPOINTED = "disappointed"
    JOY = "joy"
    EAT = "eat"
    PLAY = "play"
    DRAG = "drag"
    WALK = "walk"
    SLEEP = "sleep"
    WAKE = "wake"
    WELCOME = "welcome"
    THINK = "think"
    WAIT = "wait"


Touch = Literal["feed", "play"]
Turn = Literal["running", "waiting", "finished", "error", "ended"]

SETBACK = (State.ERROR, State.DISAPPOINTED)
TOUCHES = {"feed": State.EAT, "play": State.PLAY}
FINISHED = Phrase("轮到你啦", "Over to you")

_LINES = {
    "feed": (
        Phrase("好吃，谢谢你", "That was good, thank you"),
        Phrase("你也记得吃饭", "Have something yourself, too"),
        Phrase("正好想吃这个", "Just what I fancied"),
    ),
    "play": (
        Phrase("接住了！", "Caught it!"),
        Phrase("这局算你赢", "I'll give you that one"),
        Phrase("歇一会儿真好", "A break does us good"),
    ),
}


class Pose(Record):
    state: State
    until: Time | None = None  # None: until something happens


class Busy(Record):
    """A session that runs or awaits approval. It lapses, since its host may never end it."""

    session_id: str
    state: State
    until: Time


class Stage(Record):
    emotes: tuple[Pose, ...] = ()
    sessions: tuple[Busy, ...] = ()
    finished_at: Time | None = None

    def showing(self, states: Sequence[State], settings: Bond, now: datetime) -> Self:
        """Queues emotes to play in sequence, replacing those of any earlier event."""
        emotes, until = [], now
        for state in states:
            until += _duration(state, settings)
            emotes.append(Pose(state=state, until=until))
        return self.replace(emotes=tuple(emotes))

    def told(self, session_id: str, turn: Turn, settings: Bond, now: datetime) -> Self:
        sessions = [s for s in self.sessions if s.session_id != session_id and s.until > now]
        lasting = {
            "running": (State.THINK, settings.running_minutes),
            "waiting": (State.WAIT, settings.waiting_minutes),
        }
        if turn in lasting:
            state, minutes = lasting[turn]
            until = now + timedelta(minutes=minutes)
            sessions.append(Busy(session_id=session_id, state=state, until=until))
        stage = self.replace(sessions=tuple(sessions[-_MAX_SESSIONS:]))
        if turn == "error":
            return stage.showing(SETBACK, settings, now)
        return stage.replace(finished_at=now) if turn == "finished" else stage


def _duration(state: State, settings: Bond) -> timedelta:
    seconds = {
        State.WELCOME: settings.welcome_seconds,
        State.CELEBRATE: settings.celebrate_seconds,
        State.ERROR: settings.error_seconds,
        State.DISAPPOINTED: settings.disappointed_seconds,
        State.JOY: settings.joy_seconds,
        State.EAT: settings.touch_seconds,
        State.PLAY: settings.touch_seconds,
    }
    return timedelta(seconds=seconds[state])


def at_rest(*, replying: bool, working: bool, asleep: bool) -> State:
    """Returns the state to show when there is no emote and no busy host session."""
    conditions = {State.THINK: replying, State.WORKING: working, State.SLEEP: asleep}
    return next((state for state, applies in conditions.items() if applies), State.IDLE)


def poses(stage: Stage, rest: State, now: datetime) -> Iterator[Pose]:
    """Yields the current pose, then those that follow it if nothing else happens."""
    ends = {each.state: each.until for each in sorted(stage.sessions, key=lambda s: s.until)}
    busy = (Pose(state=s, until=ends[s]) for s in (State.WAIT, State.THINK) if s in ends)
    for pose in (*stage.emotes, *busy):
        if pose.until and pose.until > now and pose.state is not rest:
            yield pose
            now = pose.until
    yield Pose(state=rest)


def bubble_until(finished: Sequence[datetime], settings: Bond, now: datetime) -> datetime | None:
    ends = (at + timedelta(seconds=settings.bubble_seconds) for at in finished if at <= now)
    return max((until for until in ends if until > now), default=None)


def pool(touch: Touch, settings: Settings) -> Sequence[str]:
    chosen = settings.bond.feed_lines if touch == "feed" else settings.bond.play_lines
    return chosen or [each.say(settings.language) for each in _LINES[touch]]
