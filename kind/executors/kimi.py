"""Kimi Code CLI. It approves its own tools, so each run is given only the few that it needs."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from config.language import Language
from kind.executors import briefs, lacks
from kind.executors.contract import Result, Run, RunFailed
from kind.executors.sandbox import Sandbox
from kind.home import expanded
from kind.mind.desires import ExplorationTarget
from kind.mind.explorations import RunKind

# No shell: the sandbox shares the network, and Kimi has no way to keep a command off it.
_TOOLS = {"explore": "WebSearch, FetchURL", "create": "Read, Write, Edit"}
_QUIET = {"KIMI_CODE_NO_AUTO_UPDATE": "1", "KIMI_DISABLE_TELEMETRY": "1"}
_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
_FETCHED = "The returned content is"  # a failed fetch is marked by nothing but its wording


def missing(sandbox: Sandbox, language: Language = "en") -> str | None:
    if not sandbox.settings.allow_kimi:
        return lacks.KIMI_NOT_ALLOWED.say(language)
    if (program := sandbox.find(sandbox.settings.kimi)) is None:
        return lacks.NO_KIMI.say(language)
    if not _is_kimi_code(program):
        return lacks.OTHER_KIMI.say(language, program=program)
    if not (_kimi_home(sandbox) / "config.toml").is_file():
        return lacks.NO_KIMI_LOGIN.say(language)
    return sandbox.missing(language)


def _is_kimi_code(program: Path) -> bool:
    """Checks without running it: the archived program of that name may start an installer."""
    try:
        with program.open("rb") as file:
            archived = b"kimi_cli" in file.read(4096)
    except OSError:
        return False
    return not archived and not {"kimi-code", ".kimi-code"}.isdisjoint(program.parts)


def _kimi_home(sandbox: Sandbox) -> Path:
    return expanded(sandbox.settings.kimi_home).absolute()


@dataclass(frozen=True)
class Kimi:
    sandbox: Sandbox

    def missing(self, kind: RunKind, target: ExplorationTarget) -> str | None:
        return briefs.NO_COMPUTER if target == "computer" else missing(self.sandbox)

    def run(self, run: Run) -> Result:
        program = self.sandbox.find(self.sandbox.settings.kimi)
        if (cause := self.missing(run.kind, run.target)) or not program:
            raise RunFailed(cause)
        transcript, kimi_home = _Transcript(run), _kimi_home(self.sandbox)
        proxies = {k: v for k, v in self.sandbox.environ.items() if k.lower() in _PROXIES}
        with self.sandbox.cell() as cell:
            # The brief goes in a file, since every user of the machine can read a command line.
            head = f"---\ndescription: One task for Kin\ntools: {_TOOLS[run.kind]}\n---\n\n"
            (cell.private / "kin.md").write_text(head + briefs.brief(run), encoding="utf-8")
            shutil.copyfile(kimi_home / "config.toml", cell.private / "config.toml")
            # Shared, not copied: a token renewed in a copy would be lost to the owner.
            if login := kimi_home / "credentials" if (kimi_home / "credentials").is_dir() else None:
                (cell.private / "credentials").symlink_to(login)
            arguments = ["-p", "Do your task.", "--output-format", "stream-json"]
            ended = cell.run(
                program,
                [*arguments, "--agent-file", str(cell.inside / "kin.md")],
                run,
                env={"KIMI_CODE_HOME": str(cell.inside), **_QUIET, **proxies},
                on_line=transcript.follow,
                login=login,
            )
        return transcript.answers.conclude(ended)


class _Transcript:
    def __init__(self, run: Run) -> None:
        self.answers = briefs.Answers("Kimi", run)
        self._run = run
        self._fetching: dict[str, str] = {}

    def follow(self, line: bytes) -> None:
        match briefs.json_object(line):
            case {"role": "assistant"} as message:
                if isinstance(content := message.get("content"), str):
                    self.answers.feed(content)
                if isinstance(calls := message.get("tool_calls"), list):
                    for call in calls:
                        self._note(call)
            case {"role": "tool", "tool_call_id": str(call_id), "content": str(content)}:
                if (url := self._fetching.pop(call_id, None)) and content.startswith(_FETCHED):
                    self._run.opened(url)

    def _note(self, call: object) -> None:
        match call:
            case {"id": str(call_id), "function": {"name": "FetchURL", "arguments": str(given)}}:
                if isinstance(url := briefs.json_object(given).get("url"), str):
                    self._fetching[call_id] = url
