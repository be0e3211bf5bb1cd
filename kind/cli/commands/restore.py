"""`kin restore`: restores a backup, through the daemon or, if it is stopped, `actors.main`."""

import subprocess
import time
from argparse import Namespace
from pathlib import Path

from config.language import Phrase
from kind.cli.archive import staged
from kind.cli.daemon_process import FATAL, command, is_running
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.terminal import report
from kind.client import Client, KinError, NotRunning
from kind.home import Home, expanded

_TIMEOUT_S = 120
_POLL_S = 0.1

_RESTORED = Phrase(
    "已恢复 {file}。在你运行 `kin resume` 之前，Kin 不会主动发消息。",
    "Restored {file}. Kin will not write first until `kin resume`.",
)
_START = Phrase("请先启动 Kin，比如用 `kin chat`。", "Start Kin first, as with `kin chat`.")
_KEPT = Phrase("被替换的内容保存在 {path}。", "What it replaced is kept as {path}.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help=Phrase(
            "一份每日备份，或 `kin backup` 写出的文件", "a daily backup, or what `kin backup` wrote"
        ),
    )
    parser.epilog = Phrase(
        "被替换的内容会保存在 backups/ 里。已经遗忘的不会回来，没发完的消息不会再发，"
        "主动联系会暂停到你运行 `kin resume` 为止。正在运行的 Kin 会重启。",
        "What it replaces is kept in backups/. What was forgotten stays forgotten, no open "
        "message is sent, and contact is paused until `kin resume`. A running daemon restarts.",
    )


def run(options: Namespace) -> None:
    home, file = Home(options.home), expanded(options.file).absolute()
    if not file.is_file():
        raise KinError(f"there is no file {file}", zh=f"找不到文件 {file}")
    before = _replaced(home)
    try:
        kin = Client(home.path, timeout_s=None)
    except NotRunning:
        _restore_stopped(file, home)
    else:
        with kin, staged(file, home) as name:
            kin.call("archive.restore", name=name)
        _await_restart(home)
    kept = max(map(str, _replaced(home) - before), default=None)
    language = home_language(home.path)
    lines = [_RESTORED.say(language, file=file)]
    if not is_running(home):
        lines.append(_START.say(language))
    if kept:
        lines.append(_KEPT.say(language, path=kept))
    report(options, {"restored": str(file), "replaced": kept}, *lines)


def _replaced(home: Home) -> set[Path]:
    """Returns what restores have set aside. The restarted daemon may make a daily backup too."""
    return {*home.backups.glob("before-restore-*.db"), *home.backups.glob("damaged-*.db")}


def _restore_stopped(file: Path, home: Home) -> None:
    program = command(home)
    ran = subprocess.run([*program, "--restore", file], capture_output=True, text=True)
    if ran.returncode:
        cause = ran.stderr.strip().rpartition("\n")[2].removeprefix(FATAL)
        raise KinError(cause or "the restore was interrupted", zh=cause or "恢复被打断了")


def _await_restart(home: Home) -> None:
    deadline = time.monotonic() + _TIMEOUT_S
    while time.monotonic() < deadline:
        if not home.restoring.exists() and is_running(home):
            return
        time.sleep(_POLL_S)
    raise KinError(
        f"the daemon has not come back from the restore (log: {home.log})",
        zh=f"恢复之后 Kin 没有重新启动（日志：{home.log}）",
    )
