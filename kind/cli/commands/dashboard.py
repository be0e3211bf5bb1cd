"""`kin dashboard`: opens the dashboard, starting the daemon if needed."""

from argparse import Namespace

from kind.cli.browser import open_dashboard
from kind.cli.launch import ensure_running
from kind.cli.parser import Parser
from kind.cli.terminal import say, say_json, warn
from kind.client import Client
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.epilog = "The address lets one browser in. That browser then stays signed in."


def run(options: Namespace) -> None:
    home = Home(options.home)
    ensure_running(home, warn if options.json else say)
    with Client(home.path) as kin:
        if options.json:
            say_json(kin.call("dashboard.open"))
        else:
            open_dashboard(kin, in_browser=not options.no_browser)
