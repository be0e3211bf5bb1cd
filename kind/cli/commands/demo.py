"""`kin demo`: the script is made up, and all that Kin does with it is real."""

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
from kind.cli.first_run import machine_language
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
    with ExitStack() as stage:
        for ending in (signal.SIGTERM, signal.SIGHUP):
            stage.callback(signal.signal, ending, signal.signal(ending, signal.default_int_handler))
        home = Home(stage.enter_context(tempfile.TemporaryDirectory(prefix="kin-demo-")))
        home.settings.write_text(f'language = "{language}"\n{script["settings"]}', encoding="utf-8")
        say(script["opening"][language])
        daemon = stage.enter_context(launch(home, environ, "--simulated-clock", script["start"]))
        stage.callback(daemon.kill)  # nothing in this home is worth a clean stop
        kin = stage.enter_context(Client(home.path))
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
        self._voice = Localizer(kin.call("status"))
        self._now = self._start = self._voice.now
        self._headed: datetime | None = None

    def play(self, scene: Json) -> None:
        kin, voice = self._kin, self._voice
        day = self._start + timedelta(days=scene["day"] - 1)
        self._live_until(datetime.combine(day, time.fromisoformat(scene["at"]), voice.zone))
        words = {key: each[voice.language] for key, each in scene.items() if isinstance(each, dict)}
        self._heading()
        if "note" in words:
            say(f"# {words['note']}")
        if "say" in words:
            sent = kin.call("chat.send", id=self._now.isoformat(), text=words["say"])
            say(voice(_YOU, text=words["say"]))
            say(*(f"  · {line}" for line in digest(kin.call, sent["source_id"], voice)))
            self._listen()
        if "scores" in scene:
            dimensions = kin.call("state")["dimensions"]
            say(*(f"  {row}" for row in table(gauge(dimensions[key]) for key in scene["scores"])))
        if "recall" in words:
            hits = kin.call("recall", query=words["recall"], limit=2)["hits"]
            say(f"$ kin recall {words['recall']}", *map(voice.quote, hits))
        if "why" in scene:
            explanation = kin.call("why", subject=scene["why"] or None)
            say(f"$ kin why {scene['why']}".strip(), *why.render(explanation, voice))

    def _live_until(self, end: datetime) -> None:
        while self._now < end:
            next_hour = self._now.replace(minute=0) + _STEP
            seconds = (min(next_hour, end) - self._now).total_seconds()
            self._now = self._voice.local(self._kin.call("clock.advance", seconds=seconds)["now"])
            self._listen()

    def _listen(self) -> None:
        self._kin.call("settle")
        if bubbles := self._kin.call("chat.inbox")["bubbles"]:
            self._heading()
            say(*(f"{self._voice.name}: {bubble['text']}" for bubble in bubbles))
            self._kin.call("chat.shown", ids=[bubble["id"] for bubble in bubbles])

    def _heading(self) -> None:
        if self._headed != self._now:
            self._headed = self._now
            weekday = self._voice(_WEEKDAYS).split()[self._now.weekday()]
            say("", f"── {weekday} {self._now:%m-%d %H:%M} ──")
