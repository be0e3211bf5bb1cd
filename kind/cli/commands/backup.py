"""`kin backup`: one consistent file, made while Kin runs."""

from argparse import Namespace
from pathlib import Path

from kind.cli.archive import check_target, move_out
from kind.cli.parser import Parser
from kind.cli.terminal import report
from kind.client import Client


def configure(parser: Parser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="a new file (default: in backups/)"
    )
    parser.epilog = (
        "It holds the database, kin.toml, persona.toml, memory.md and the works. Forgetting "
        "reaches the backups in the home, and no others."
    )


def run(options: Namespace) -> None:
    target = options.file and check_target(options.file)
    with Client(options.home, timeout_s=None) as kin:
        path = Path(kin.call("archive.backup")["path"])
    if target:
        move_out(path, target)
    report(options, {"path": str(target or path)}, f"Backed up to {target or path}.")
