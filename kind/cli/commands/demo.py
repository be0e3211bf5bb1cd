"""`kin demo`: plays a scripted week against a real daemon on a simulated clock."""

import os
import signal
import tempfile
import tomllib
from argparse import Namespace
from contextlib import ExitStack, suppress
from datetime import datetime, time, timedelta
from importlib.resources import files
from typing import get_args

from config.language import Language, Phrase
from config.models import DEEPSEEK_KEY
from kind.cli.browser import open_dashboard
from kind.cli.commands import why
from kind.cli.commands.state import gauge
from kind.cli.digest import digest
from kind.cli.language import machine_language
from kind.cli.launch import launch
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, say, table
from kind.client import Client
from kind.home import Home

_STEP = timedelta(hours=1)
_KEYS = (DEEPSEEK_KEY, "CREDENTIALS_DIRECTORY")

_WEEKDAYS = Phrase("周一 周二 周三 周四 周五 周六 周日", "Mon Tue Wed Thu Fri Sat Sun")
_UNTIL_STOPPED = Phrase("按 Ctrl-C 结束演示。", "Ctrl-C ends the demo.")
_YOU = Phrase("你> {text}", "you> {text}")


def configure(parser: Parser) -> None:
    parser.add_argument("--language", choices=get_args(Language), help="default: this machine's")
    parser.add_argument("--dashboard", action="store_true", help="then show the week in a browser")
    parser.epilog = (
        "The real daemon runs on a simulated clock, with the rules judge. "
        "Your own home and your key are not used."
    )


def run(options: Namespace) -> None:
    language = options.language or machine_language()
    script = tomllib.loads((files("kind.cli") / "demo.toml").read_text(encoding="utf-8"))
    environ = {name: value for name, value in os.environ.items() if name not in _KEYS}
    with ExitStack() as stack:
        for signum in (signal.SIGTERM, signal.SIGHUP):
            stack.callback(signal.signal, signum, signal.signal(signum, signal.default_int_handler))
        home = Home(stack.enter_context(tempfile.TemporaryDirectory(prefix="kin-demo-")))
        home.settings.write_text(f'language = "{language}"\n{script["settings"]}', encoding="utf-8")
        say(script["opening"][language])
        daemon = stack.enter_context(launch(home, environ, "--simulated-clock", script["start"]))
        stack.callback(daemon.kill)  # nothing in this home is worth a clean stop
        kin = stack.enter_context(Client(home.path))
        week = _Week(kin)
        for scene in script["scenes"]:
            week.play(scene)
        say("", script["closing"][language])
        if options.dashboard:
            open_dashboard(kin)
            say(_UNTIL_STOPPED.say(language))
            with suppress(KeyboardInterrupt):
                daemon.wait()


class _Week:
    def __init__(self, kin: Client) -> None:
        self._kin = kin
        self._loc = Localizer(kin.call("status"))
        self._now = self._start = self._loc.now
        self._last_heading: datetime | None = None

    def play(self, scene: Json) -> None:
        kin, loc = self._kin, self._loc
        day = self._start + timedelta(days=scene["day"] - 1)
        self._advance_to(datetime.combine(day, time.fromisoformat(scene["at"]), loc.zone))
        words = {key: each[loc.language] for key, each in scene.items() if isinstance(each, dict)}
        self._print_heading()
        if "note" in words:
            say(f"# {words['note']}")
        if "say" in words:
            sent = kin.call("chat.send", id=self._now.isoformat(), text=words["say"])
            say(loc(_YOU, text=words["say"]))
            say(*(f"  · {line}" for line in digest(kin.call, sent["source_id"], loc)))
            self._print_inbox()
        if "scores" in scene:
            dimensions = kin.call("state")["dimensions"]
            say(*(f"  {row}" for row in table(gauge(dimensions[key]) for key in scene["scores"])))
        if "recall" in words:
            hits = kin.call("recall", query=words["recall"], limit=2)["hits"]
            say(f"$ kin recall {words['recall']}", *map(loc.quote, hits))
        if "why" in scene:
            explanation = kin.call("why", subject=scene["why"] or None)
            say(f"$ kin why {scene['why']}".strip(), *why.render(explanation, loc))

    def _advance_to(self, end: datetime) -> None:
        while self._now < end:
            next_hour = self._now.replace(minute=0) + _STEP
            seconds = (min(next_hour, end) - self._now).total_seconds()
            self._now = self._loc.local(self._kin.call("clock.advance", seconds=seconds)["now"])
            self._print_inbox()

    def _print_inbox(self) -> None:
        self._kin.call("settle")
        if bubbles := self._kin.call("chat.inbox")["bubbles"]:
            self._print_heading()
            say(*(f"{self._loc.name}: {bubble['text']}" for bubble in bubbles))
            self._kin.call("chat.shown", ids=[bubble["id"] for bubble in bubbles])

    def _print_heading(self) -> None:
        if self._last_heading != self._now:
            self._last_heading = self._now
            weekday = self._loc(_WEEKDAYS).split()[self._now.weekday()]
            say("", f"── {weekday} {self._now:%m-%d %H:%M} ──")
