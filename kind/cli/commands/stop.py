"""`kin stop`: stops the daemon, and waits until another could start."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.language import home_language
from kind.cli.launch import stop
from kind.cli.parser import Parser
from kind.cli.terminal import say
from kind.home import Home

_STOPPED = Phrase("Kin 已停止。", "Kin has stopped.")


def configure(parser: Parser) -> None:
    parser.epilog = Phrase(
        "没做完的工作会保留，下次启动时接着做。",
        "Unfinished jobs are kept, and go on at the next start.",
    )


def run(options: Namespace) -> None:
    stop(Home(options.home))
    say(_STOPPED.say(home_language(options.home)))
