"""The systemd user unit: its text for one home, and the calls to the user's service manager."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from kind.errors import Invalid, KinError
from kind.home import Home

NAME = "kin.service"
JOURNAL = "journalctl --user -u kin"
INSTANCES = Path("/var/lib/private/kin")  # where systemd really keeps the homes of kin@.service


def path() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(folder, "systemd/user", NAME)


def serves(home: Home) -> bool:
    """Whether the installed unit, if there is one, runs this home's daemon."""
    return (
        os.access(path(), os.R_OK)
        and os.fsencode(f" {_home_option(home)}\n") in path().read_bytes()
    )


def text(home: Home, key_names: Sequence[str]) -> str:
    if re.search(r"""["'\\]""", sys.executable):
        raise Invalid(
            f"systemd runs no program with a quote or a backslash in its path: {sys.executable}",
            zh=f"systemd 不能运行路径里带引号或反斜杠的程序：{sys.executable}",
        )
    # The shell's PATH goes along, since that is where Codex, Kimi and their Node were found.
    folders = dict.fromkeys(each for each in os.get_exec_path() if Path(each).is_absolute())
    search = os.pathsep.join(folders)
    for each in (sys.executable, str(home.path.resolve()), search):
        if re.search("[\x00-\x1f\x7f\ud800-\udfff]", each):
            raise Invalid(
                f"a unit cannot hold a control character, or bytes not in UTF-8: {each!a}",
                zh=f"服务文件里不能有控制字符或不是 UTF-8 的字节：{each!a}",
            )
    keys = _escape_percent(str(home.credentials.resolve()))
    filled = {
        "Environment": [_quoted(f"PATH={search}")],
        # After the colon, a $ is no variable.
        "ExecStart": [f"{_quoted(':' + sys.executable)} -P -m actors.main {_home_option(home)}"],
        "SetCredential": [rf"{name}:\n" for name in key_names],
        "LoadCredential": [f"{name}:{keys}/{name}" for name in key_names],
    }
    lines = []
    for line in (files("kind.cli") / NAME).read_text(encoding="utf-8").splitlines():
        setting = line.partition("=")[0]
        lines += [f"{setting}={each}" for each in filled[setting]] if setting in filled else [line]
    return "\n".join([*lines, ""])


def why_no_manager() -> KinError | None:
    """Returns why the user's systemd cannot be reached, or None if it can."""
    if not shutil.which("systemctl"):
        return KinError("systemctl is not installed", zh="没有安装 systemctl")
    try:
        systemctl("show", "--property=Version")
    except KinError as error:
        return error
    return None


def start() -> None:
    """Starts the unit, and waits until the daemon is ready."""
    try:
        systemctl("reset-failed", NAME, check=False)  # or ten bad starts would bar a good one
        systemctl("start", NAME)
    except (KinError, FileNotFoundError) as error:
        raise KinError(
            f"systemd runs this home, and did not start it ({error}). See `kin doctor` and "
            f"`{JOURNAL}`, or do without systemd: `kin service uninstall`",
            zh=f"这个主目录由 systemd 管理，但它没能启动 Kin（{error}）。"
            f"请看 `kin doctor` 和 `{JOURNAL}`，或者不用 systemd：`kin service uninstall`",
        ) from None


def systemctl(*arguments: str, check: bool = True) -> None:
    command = ["systemctl", "--user", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if check and done.returncode:
        raise KinError(f"{' '.join(command)}: {done.stderr.strip()}")


def _home_option(home: Home) -> str:
    return f"--home {_quoted(str(home.path.resolve()))}"


def _quoted(word: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _escape_percent(word)) + '"'


def _escape_percent(text: str) -> str:
    return text.replace("%", "%%")
