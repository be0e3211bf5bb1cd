"""Runs the owner's own program, with one JSON object on its stdin and one on its stdout."""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ConfigDict, ValidationError

from config.explore import Explore
from kind.executors.contract import Found, Result, Run, RunFailed
from kind.executors.process import run_process
from kind.home import expanded
from kind.mind.desires import ExplorationTarget
from kind.mind.explorations import RunKind
from kind.records import describe

_STDERR_CHARS = 300


class _Found(Found):
    model_config = ConfigDict(extra="ignore")


class _Answer(Result):
    """A program may say more than Kin reads."""

    model_config = ConfigDict(extra="ignore")

    findings: tuple[_Found, ...] = ()


@dataclass(frozen=True)
class Command:
    settings: Explore
    home: Path  # where a relative path starts
    environ: Mapping[str, str]

    def missing(self, kind: RunKind, target: ExplorationTarget) -> str | None:
        if not self.settings.command:
            return "explore.command is not set"
        if self._program() is None:
            return f"explore.command: {self.settings.command[0]} is not found, or not executable"
        return None

    def run(self, run: Run) -> Result:
        name, *arguments = self.settings.command
        request = {
            "kind": run.kind,
            "question": run.question,
            "context": run.context,
            "workdir": str(run.workdir),
        }
        passed = ("HOME", *self.settings.command_env)
        env = {each: self.environ[each] for each in passed if each in self.environ}
        ended = run_process(
            [self._program() or name, *arguments],
            run,
            stdin=json.dumps(request, ensure_ascii=False).encode() + b"\n",
            env=env,
        )
        if ended.status is None:
            with suppress(RunFailed):  # it was cut off before it had written a whole answer
                return _parse(ended.stdout)
            return Result()
        if ended.status:
            stderr = ended.stderr.decode(errors="replace")
            for each in self.settings.command_env:
                stderr = stderr.replace(env.get(each) or f"${each}", f"${each}")
            stderr = " ".join(stderr.split())[-_STDERR_CHARS:]
            raise RunFailed(f"{name} ended with status {ended.status}: {stderr}".removesuffix(": "))
        return _parse(ended.stdout)

    def _program(self) -> str | None:
        name = self.settings.command[0]
        if name.startswith("~/"):
            name = str(expanded(name))
        found = shutil.which(self.home / name if "/" in name else name)
        return str(Path(found).absolute()) if found else None


def _parse(stdout: bytes) -> Result:
    try:
        result = _Answer.model_validate_json(stdout.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RunFailed("its output is not UTF-8") from None
    except ValidationError as error:
        raise RunFailed(f"its output is not the JSON object expected: {describe(error)}") from None
    if not result.model_fields_set:
        raise RunFailed("its output has no `findings`")
    return result
