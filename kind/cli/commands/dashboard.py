"""`kin dashboard`: opens the dashboard, starting the daemon if needed."""

import socket
from argparse import Namespace

from config.language import Phrase
from config.settings import Web
from kind import settings_file
from kind.cli.browser import open_dashboard
from kind.cli.daemon_process import is_running
from kind.cli.first_run import write_default_config
from kind.cli.launch import ensure_running
from kind.cli.parser import Parser
from kind.cli.terminal import say_json
from kind.client import Client
from kind.home import Home

_PORTS_TRIED = 20


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--no-browser", action="store_true", help=Phrase("只显示地址", "only print the address")
    )
    parser.epilog = Phrase(
        "这个地址只能让一个浏览器登录，之后它会保持登录。第一次打开时，页面会带你完成设置。",
        "The address lets one browser in. That browser then stays signed in. On a first visit, "
        "the page leads you through setting up.",
    )


def run(options: Namespace) -> None:
    home = Home(options.home)
    if not home.settings.exists():
        list(write_default_config(home))  # its lines would ask for edits that the page makes
        if not is_running(home):  # or it is Kin that has the port
            _find_port(home)
    ensure_running(home)
    with Client(home.path) as kin:
        if options.json:
            say_json(kin.call("dashboard.open"))
        else:
            open_dashboard(kin, in_browser=not options.no_browser)


def _find_port(home: Home) -> None:
    """Gives a new home the next free port, if the usual one is taken."""
    host, usual = Web().listen
    for port in range(usual, usual + _PORTS_TRIED):
        try:
            socket.create_server((host, port)).close()
        except OSError:
            continue
        if port != usual:
            settings_file.update("web", {"listen": f"{host}:{port}"}, home)
        return
