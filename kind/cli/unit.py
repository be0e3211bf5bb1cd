"""The systemd user unit: its text for one home, and the calls to the user's service manager."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from config.language import Language, Phrase
from kind.cli import daemon_process
from kind.errors import Invalid, KinError
from kind.home import Home

MANAGER = "systemd"
NAME = "kin.service"
JOURNAL = "journalctl --user -u kin"
INSTANCES = Path("/var/lib/private/kin")  # where systemd really keeps the homes of kin@.service

_RUNNING = Phrase(
    "Kin 现在由 systemd 运行，你登录时会自动启动。查看日志：`{journal}`。",
    "Kin now runs under systemd, and starts when you log in. Its log: `{journal}`.",
)
_LINGER = Phrase(
    "想让它开机就启动、注销后也不停，请运行一次 `loginctl enable-linger`。",
    "To have it start at boot and outlast your logout, run `loginctl enable-linger` once.",
)
_NO_PROXY = Phrase(
    "服务看不到这个终端里的 {names}。如果 Kin 需要代理，"
    "请运行 `systemctl --user edit kin`，在 [Service] 下面用 Environment= 加上。",
    "The service does not see this shell's {names}. If Kin needs a proxy, "
    "add it as Environment= under [Service] with `systemctl --user edit kin`.",
)


def path() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(folder, "systemd/user", NAME)


def serves(home: Home) -> bool:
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
    search = daemon_process.search_path()
    if odd := daemon_process.unwritable(sys.executable, str(home.path.resolve()), search):
        raise Invalid(
            f"a unit cannot hold a control character, or bytes not in UTF-8: {odd!a}",
            zh=f"服务文件里不能有控制字符或不是 UTF-8 的字节：{odd!a}",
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
    if not shutil.which("systemctl"):
        return KinError("systemctl is not installed", zh="没有安装 systemctl")
    try:
        systemctl("show", "--property=Version")
    except KinError as error:
        return error
    return None


def register() -> None:
    systemctl("daemon-reload")
    systemctl("enable", NAME)
    systemctl("stop", NAME)


def start(home: Home) -> None:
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


def remove() -> None:
    systemctl("disable", "--now", NAME)
    path().unlink()
    systemctl("daemon-reload")


def advice(home: Home, proxies: Sequence[str], language: Language) -> Iterator[str]:
    yield _RUNNING.say(language, journal=JOURNAL)
    yield _LINGER.say(language)
    if proxies:
        yield _NO_PROXY.say(language, names=", ".join(proxies))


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
