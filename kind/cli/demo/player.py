"""Plays scenes to a daemon on a simulated clock, and prints what happens."""

from datetime import datetime, time, timedelta

from config.language import Phrase
from kind.cli.commands import why
from kind.cli.commands.state import gauge
from kind.cli.demo.script import Script
from kind.cli.digest import digest, label
from kind.cli.terminal import Json, Localizer, say, table
from kind.client import Client

_BURST = timedelta(minutes=1)  # Kin waits this long for more, before it takes a message in
_IDLE_STEP_HOURS = 3

_WEEKDAYS = Phrase("周一 周二 周三 周四 周五 周六 周日", "Mon Tue Wed Thu Fri Sat Sun")
_YOU = Phrase("你> {text}", "you> {text}")


class Player:
    def __init__(self, kin: Client, script: Script) -> None:
        self._kin, self._script = kin, script
        self._loc = Localizer(kin.call("status"))
        self._now = self._start = self._loc.now
        self._last_heading: datetime | None = None

    def play(self, scene: Json) -> None:
        kin, loc = self._kin, self._loc
        day = self._start + timedelta(days=scene["day"] - 1)
        self._live_until(datetime.combine(day, time.fromisoformat(scene["at"]), loc.zone))
        self._script.played.append(scene)
        self._print_heading()
        if "note" in scene:
            say(f"# {scene['note']}")
        if "say" in scene:
            self._chat(scene["say"])
        if "scores" in scene:
            dimensions = kin.call("state")["dimensions"]
            say(*(f"  {row}" for row in table(gauge(dimensions[key]) for key in scene["scores"])))
        if "growth" in scene:
            for change in kin.call("growth.read")["changes"]:
                moved = f"{change['before']:g} → {change['after']:g}"
                say(f"  {change['trait']}", f"  {label(change['dimension'], loc)} {moved}")
        if "recall" in scene:
            hits = kin.call("recall", query=scene["recall"], limit=1)["hits"]
            say(f"$ kin recall {scene['recall']}", *map(loc.quote, hits))
        if "why" in scene:
            explanation = kin.call("why", subject=scene["why"] or None)
            say(f"$ kin why {scene['why']}".strip(), *why.render(explanation, loc))

    def _chat(self, text: str) -> None:
        sent = self._kin.call("chat.send", id=self._now.isoformat(), text=text)
        say(self._loc(_YOU, text=text))
        self._print_inbox()
        self._advance_to(self._now + _BURST)
        say(*(f"  · {line}" for line in digest(self._kin.call, sent["source_id"], self._loc)))

    def _live_until(self, end: datetime) -> None:
        """Stops at the next hour, for what Kin does in a lull, and then takes longer strides."""
        hours = 1
        while self._now < end:
            self._advance_to(min(self._now.replace(minute=0) + timedelta(hours=hours), end))
            hours = _IDLE_STEP_HOURS - self._now.hour % _IDLE_STEP_HOURS

    def _advance_to(self, at: datetime) -> None:
        moved = self._kin.call("clock.advance", seconds=(at - self._now).total_seconds())
        self._now = self._loc.local(moved["now"])
        self._print_inbox()

    def _print_inbox(self) -> None:
        self._kin.call("settle")
        if bubbles := self._kin.call("chat.inbox")["bubbles"]:
            self._print_heading()
            say(*(f"{self._loc.name}: {bubble['text']}" for bubble in bubbles))
            self._kin.call("chat.shown", ids=[bubble["id"] for bubble in bubbles])

    def _print_heading(self) -> None:
        if self._last_heading is None or self._now - self._last_heading > _BURST:
            self._last_heading = self._now
            weekday = self._loc(_WEEKDAYS).split()[self._now.weekday()]
            say("", f"── {weekday} {self._now:%m-%d %H:%M} ──")
