"""`kin demo`: plays a scripted week against a real daemon on a simulated clock."""

import os
import signal
import tempfile
from argparse import Namespace
from contextlib import ExitStack, suppress
from json import dumps
from pathlib import Path
from typing import get_args

from config.language import Language, Phrase
from config.models import DEEPSEEK_KEY
from kind.cli.browser import open_dashboard
from kind.cli.demo import model_server, story
from kind.cli.demo.player import Player
from kind.cli.demo.script import Script
from kind.cli.language import home_language
from kind.cli.launch import launch
from kind.cli.parser import Parser
from kind.cli.terminal import Json, say
from kind.client import Client
from kind.home import Home

_KEYS = (DEEPSEEK_KEY, "CREDENTIALS_DIRECTORY")

_UNTIL_STOPPED = Phrase("按 Ctrl-C 结束演示。", "Ctrl-C ends the demo.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--language",
        choices=get_args(Language),
        help=Phrase(
            "默认跟你的 Kin 一样，还没有就跟系统", "default: your home's, or this machine's"
        ),
    )
    parser.add_argument(
        "--dashboard",
        action="store_true",
        help=Phrase("演完后在浏览器里看这一周", "then show the week in a browser"),
    )
    parser.epilog = Phrase(
        "真实的 Kin 跑在模拟的时钟上，模型的回答是事先写好的。不联网，也不用你的数据和密钥。",
        "The real daemon runs on a simulated clock, and the model's answers are scripted. "
        "It contacts no other machine, and uses neither your data nor your key.",
    )


def run(options: Namespace) -> None:
    language = options.language or home_language(options.home)
    week = story.load(language)
    script = Script(week)
    environ = {name: value for name, value in os.environ.items() if name not in _KEYS}
    with ExitStack() as stack:
        for signum in (signal.SIGTERM, signal.SIGHUP):
            stack.callback(signal.signal, signum, signal.signal(signum, signal.default_int_handler))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kin-demo-")))
        home = _furnish(folder, week, language, stack.enter_context(model_server.serving(script)))
        say(week["opening"])
        daemon = stack.enter_context(launch(home, environ, "--simulated-clock", week["start"]))
        stack.callback(daemon.kill)  # nothing in this home is worth a clean stop
        kin = stack.enter_context(Client(home.path))
        player = Player(kin, script)
        for scene in week["scenes"]:
            player.play(scene)
        say("", week["closing"])
        if options.dashboard:
            open_dashboard(kin)
            say(_UNTIL_STOPPED.say(language))
            with suppress(KeyboardInterrupt):
                daemon.wait()


def _furnish(folder: Path, week: Json, language: Language, model_url: str) -> Home:
    """Makes a home, and beside it the one file of the owner's that Kin may read."""
    home, leaflet = Home(folder / "home"), folder / week["leaflet"]["name"]
    home.create()
    leaflet.write_text(week["leaflet"]["text"], encoding="utf-8")
    settings = week["settings"].format(
        language=language,
        model_url=model_url,
        model_name=week["model_name"],
        folder=dumps(str(folder), ensure_ascii=False),
    )
    home.settings.write_text(settings, encoding="utf-8")
    return home
