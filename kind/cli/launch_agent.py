"""The launchd agent of macOS: its property list for one home, and the calls to `launchctl`."""

import os
import plistlib
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.parsers.expat import ExpatError

from config.language import Language, Phrase
from kind.cli import daemon_process
from kind.errors import Invalid, KinError
from kind.home import Home

MANAGER = "launchd"
LABEL = "local.kin"
_EXIT_TIMEOUT_S = 15
_KICK_EVERY_S = 3

_RUNNING = Phrase(
    "Kin 现在由 launchd 运行，你登录时会自动启动。Mac 睡眠时它也会停下。日志：{log}",
    "Kin now runs under launchd, and starts when you log in. It sleeps when the Mac does. "
    "Its log: {log}",
)
_NO_PROXY = Phrase(
    "服务看不到这个终端里的 {names}。如果 Kin 需要代理，请在「系统设置」的「网络」里设置。",
    "The service does not see this shell's {names}. If Kin needs a proxy, "
    "set it under Network in System Settings.",
)


def path() -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"


def serves(home: Home) -> bool:
    try:
        arguments = plistlib.loads(path().read_bytes())["ProgramArguments"]
    except (OSError, ValueError, ExpatError, KeyError, TypeError):
        return False
    return str(home.path.resolve()) in arguments


def text(home: Home, key_names: Sequence[str]) -> str:
    """Names no key: the daemon reads each one from the home's folder of them."""
    real, search = Home(home.path.resolve()), daemon_process.search_path()
    if odd := daemon_process.unwritable(sys.executable, str(real.path), search):
        raise Invalid(
            f"an agent cannot hold a control character, or bytes not in UTF-8: {odd!a}",
            zh=f"服务文件里不能有控制字符或不是 UTF-8 的字节：{odd!a}",
        )
    agent = {
        "Label": LABEL,
        "ProgramArguments": daemon_process.command(real),
        "EnvironmentVariables": {"PATH": search, "CREDENTIALS_DIRECTORY": str(real.credentials)},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},  # after a crash, but not after `kin stop`
        "ExitTimeOut": _EXIT_TIMEOUT_S,
        "StandardOutPath": str(real.log),
        "StandardErrorPath": str(real.log),
    }
    return plistlib.dumps(agent).decode()


def why_no_manager() -> KinError | None:
    try:
        _launchctl("print", _domain())
    except KinError as error:
        return error
    return None


def register() -> None:
    _unload()  # launchd reads the file only as it loads it
    _launchctl("enable", _service())


def start(home: Home) -> None:
    """launchd does not wait for a daemon to be ready, so this watches its socket and its log."""
    home.create()
    home.log.touch(mode=0o600)
    logged_before = home.log.stat().st_size
    try:
        if not _is_loaded():
            _launchctl("bootstrap", _domain(), str(path()))
        _launchctl("kickstart", _service())
        kicked_at = time.monotonic()
        deadline = kicked_at + daemon_process.START_TIMEOUT_S
        while not daemon_process.is_running(home):
            logged = daemon_process.log_since(home, logged_before)
            if daemon_process.FATAL in logged or time.monotonic() > deadline:
                raise KinError(daemon_process.last_words(logged))
            # `kickstart` does nothing to a running process, even one that `kin stop` is ending.
            if time.monotonic() > kicked_at + _KICK_EVERY_S:
                _launchctl("kickstart", _service())
                kicked_at = time.monotonic()
            time.sleep(daemon_process.POLL_S)
    except KinError as error:
        raise KinError(
            f"launchd runs this home, and did not start it ({error}). See `kin doctor` and "
            f"{home.log}, or do without launchd: `kin service uninstall`",
            zh=f"这个主目录由 launchd 管理，但它没能启动 Kin（{error.say('zh')}）。"
            f"请看 `kin doctor` 和 {home.log}，或者不用 launchd：`kin service uninstall`",
        ) from None


def remove() -> None:
    _unload()
    path().unlink()


def advice(home: Home, proxies: Sequence[str], language: Language) -> Iterator[str]:
    yield _RUNNING.say(language, log=home.log)
    if proxies:
        yield _NO_PROXY.say(language, names=", ".join(proxies))


def _unload() -> None:
    """`bootout` returns before the daemon has gone, and until then `bootstrap` would fail."""
    _launchctl("bootout", _service(), check=False)  # it fails if nothing is loaded
    deadline = time.monotonic() + 2 * _EXIT_TIMEOUT_S
    while _is_loaded():
        if time.monotonic() > deadline:
            raise KinError(
                f"launchd did not unload {_service()}", zh=f"launchd 没能卸下 {_service()}"
            )
        time.sleep(daemon_process.POLL_S)


def _is_loaded() -> bool:
    return _launchctl("print", _service(), check=False)


def _launchctl(*arguments: str, check: bool = True) -> bool:
    command = ["launchctl", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise KinError("launchctl is not on the PATH", zh="PATH 里找不到 launchctl") from None
    if check and done.returncode:
        raise KinError(f"{' '.join(command)}: {done.stderr.strip()}")
    return not done.returncode


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _service() -> str:
    return f"{_domain()}/{LABEL}"
