"""Runs an agent's CLI under bubblewrap, where it sees the system's programs and its own folder.

Mounts are an allowlist, since a list of private places to hide would miss the next one.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from config.agents import Agents
from config.language import Language
from kind.executors import lacks
from kind.executors.contract import Run, RunFailed
from kind.executors.process import Ended, run_process
from kind.home import Home

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# Not the whole of /etc, where a system service's keys are kept.
_ETC = (
    *("alternatives", "ca-certificates", "fonts", "hosts", "ld.so.cache", "localtime"),
    *("nsswitch.conf", "pki/ca-trust", "pki/tls/certs", "resolv.conf", "ssl/certs"),
)
_PRIVATE = Path("/agent")
_NOBODY = "65534"
_PROBE_S = 10


@dataclass(frozen=True)
class Sandbox:
    home: Home
    settings: Agents
    environ: Mapping[str, str]

    def find(self, program: str) -> Path | None:
        search = self.environ.get("PATH", os.defpath)
        found = shutil.which(os.path.expanduser(program), path=search)  # noqa: PTH111
        return Path(found).resolve() if found else None

    def fault(self, language: Language = "en") -> str | None:
        """Returns why bubblewrap cannot confine a run here, or None."""
        if (bwrap := self.find("bwrap")) is None:
            return lacks.NO_BWRAP.say(language)
        try:
            argv = [str(bwrap), *_base_arguments(), "--", "/bin/sh", "-c", ":"]
            tried = subprocess.run(argv, env={}, capture_output=True, timeout=_PROBE_S, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            return lacks.BWRAP_FAILS.say(language, detail=type(error).__name__)
        cause = " ".join(tried.stderr.decode(errors="replace").split())[:200]
        return lacks.BWRAP_FAILS.say(language, detail=cause) if tried.returncode else None

    def missing(self, language: Language = "en") -> str | None:
        if self.settings.allow_unconfined or (fault := self.fault(language)) is None:
            return None
        return lacks.UNCONFINED.say(language, cause=fault)

    @contextmanager
    def cell(self) -> Iterator["Cell"]:
        confined = self.fault() is None
        if not confined and not self.settings.allow_unconfined:
            raise RunFailed("bubblewrap cannot run here, and agents.allow_unconfined is not set")
        self.home.cells.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=self.home.cells) as private:
            yield Cell(self, Path(private), confined)


@dataclass(frozen=True)
class Cell:
    """One run's sandbox. `private` is the CLI's home, deleted afterwards with its logs."""

    sandbox: Sandbox
    private: Path
    confined: bool

    @property
    def inside(self) -> Path:
        """The path of `private` as the CLI sees it."""
        return _PRIVATE if self.confined else self.private

    def run(
        self,
        program: Path,
        arguments: Sequence[str],
        run: Run,
        *,
        env: Mapping[str, str],
        on_line: Callable[[bytes], None],
        stdin: bytes = b"",
        login: Path | None = None,
    ) -> Ended:
        argv, search = [str(program), *arguments], ["/usr/local/bin", "/usr/bin", "/bin"]
        visible = [_installation(program)]
        if node := self.sandbox.find("node"):  # npm starts both CLIs with it
            visible += [node, node.parent.parent / "lib"]
            search.insert(0, str(node.parent))
        own = {"HOME": str(self.inside), "PATH": os.pathsep.join(search)}
        if self.confined:
            bwrap = str(self.sandbox.find("bwrap"))
            mounts = self._mounts(visible, run.workdir, login)
            argv = [bwrap, *_base_arguments(), *mounts, "--", *argv]
            own["TMPDIR"] = "/tmp"
        return run_process(argv, run, stdin=stdin, env={**own, **env}, on_line=on_line)

    def _mounts(self, visible: Sequence[Path], workdir: Path, login: Path | None) -> list[str]:
        mounts = [part for path in visible for part in ("--ro-bind-try", str(path), str(path))]
        # The home or the service's credentials may lie inside something that is mounted.
        secret = [self.sandbox.home.path, self.sandbox.environ.get("CREDENTIALS_DIRECTORY")]
        hidden = [str(Path(path).resolve()) for path in secret if path and Path(path).is_dir()]
        mounts += [part for path in hidden for part in ("--tmpfs", path)]
        for path in filter(None, (workdir, login)):
            mounts += ["--bind", str(path), str(path)]
        mounts += ["--bind", str(self.private), str(_PRIVATE), "--chdir", str(workdir)]
        return mounts + [part for path in (*hidden, "/") for part in ("--remount-ro", path)]


def _base_arguments() -> list[str]:
    # The network is shared, since the gateway and Kimi's provider are on it.
    arguments = ["--unshare-all", "--share-net", "--unshare-user", "--die-with-parent"]
    arguments += ["--uid", _NOBODY, "--gid", _NOBODY, "--cap-drop", "ALL"]
    for path in (*_SYSTEM, *(f"/etc/{name}" for name in _ETC)):
        arguments += ["--ro-bind-try", path, path]
    return [*arguments, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]


def _installation(program: Path) -> Path:
    """Returns what to mount: `node_modules` for an npm package, else the program alone."""
    return next((up for up in reversed(program.parents) if up.name == "node_modules"), program)
