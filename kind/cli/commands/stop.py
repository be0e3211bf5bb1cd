"""`kin stop`: stops the daemon, and waits until another could start."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.launch import stop
from kind.cli.parser import Parser
from kind.cli.terminal import say
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.epilog = Phrase(
        "没做完的工作会保留，下次启动时接着做。",
        "Unfinished jobs are kept, and go on at the next start.",
    )


def run(options: Namespace) -> None:
    stop(Home(options.home))
    say("Kin has stopped.")
