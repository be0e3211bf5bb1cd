"""`kin backup`: one consistent file, made while Kin runs."""

from argparse import Namespace
from pathlib import Path

from config.language import Phrase
from kind.cli.archive import check_target, move_out
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.terminal import report
from kind.client import Client

_DONE = Phrase("已备份到 {path}。", "Backed up to {path}.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        nargs="?",
        help=Phrase("一个新文件（默认放在 backups/ 里）", "a new file (default: in backups/)"),
    )
    parser.epilog = Phrase(
        "备份里有数据库、kin.toml、persona.toml、memory.md、附件和作品。"
        "Kin 默认每天也会自己备份一次；你做的备份它从不删除。遗忘只能清理主目录里的备份。",
        "It holds the database, kin.toml, persona.toml, memory.md, attachments and works. By "
        "default Kin also makes one each day, and it never deletes yours. Forgetting reaches the "
        "backups in the home, and no others.",
    )


def run(options: Namespace) -> None:
    target = options.file and check_target(options.file)
    with Client(options.home, timeout_s=None) as kin:
        path = Path(kin.call("archive.backup")["path"])
    if target:
        move_out(path, target)
    done = _DONE.say(home_language(options.home), path=target or path)
    report(options, {"path": str(target or path)}, done)
