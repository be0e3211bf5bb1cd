"""`kin export`: writes all of Kin's data in a portable format."""

import sys
from argparse import Namespace
from pathlib import Path

from config.language import Phrase
from kind.cli.archive import check_target, move_out
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.terminal import report, say
from kind.client import Client

_DONE = Phrase("已导出到 {path}。", "Exported to {path}.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        nargs="?",
        help=Phrase("一个新文件（默认写到标准输出）", "a new file (default: standard output)"),
    )
    parser.epilog = Phrase(
        "导出的文件可以用 `kin import` 读回来。以后让 Kin 忘掉的内容，不会从导出的文件里抹去。",
        "`kin import` reads it again. Forgetting does not reach an export.",
    )


def run(options: Namespace) -> None:
    target = options.file and check_target(options.file)
    with Client(options.home, timeout_s=None) as kin:
        written = Path(kin.call("archive.export")["path"])
    if target is None:
        with written.open("rb") as export:
            written.unlink()
            if sys.stdout.isatty():
                for line in export:
                    say(line.decode().rstrip("\n"))
            else:
                sys.stdout.buffer.writelines(export)
        return
    move_out(written, target)
    report(options, {"path": str(target)}, _DONE.say(home_language(options.home), path=target))
