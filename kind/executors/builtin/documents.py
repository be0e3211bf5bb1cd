"""Extracts a page's or a file's text in a subprocess, and pages through it."""

import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import JsonValue

from kind.errors import Interrupted, Invalid
from kind.executors.builtin import extract
from kind.executors.contract import Halt, Run
from kind.executors.process import Ended, run_process

_PART_CHARS = 8_000
_PROGRAM_S = 60


def text_of(data: bytes, form: str, run: Run, address: str = "") -> str:
    argv = [sys.executable, "-P", extract.__file__, form, address]
    env = {"OPENBLAS_NUM_THREADS": "1"}  # each thread takes memory
    ended = run_with_timeout(argv, run, data, env)
    if ended.status != 0:
        raise Invalid(f"it cannot be read as {form}: it is damaged, locked or of another format")
    text = ended.stdout.decode(errors="replace")
    if not text.strip():
        raise Invalid("no text was found in it")
    return text


def run_with_timeout(argv: Sequence[str], run: Run, stdin: bytes, env: Mapping[str, str]) -> Ended:
    """Runs a program under a short timeout, so that it cannot use up the run's time."""
    deadline = time.monotonic() + _PROGRAM_S

    def halt() -> Halt | None:
        return run.halt() or ("deadline" if time.monotonic() > deadline else None)

    ended = run_process(argv, replace(run, halt=halt), stdin=stdin, env=env)
    if run.halt():
        raise Interrupted
    if halt():
        raise Invalid(f"reading it took more than {_PROGRAM_S} s")
    return ended


def part(text: str, offset: int) -> dict[str, JsonValue]:
    end = offset + _PART_CHARS
    shown: dict[str, JsonValue] = {"text": text[offset:end]}
    if end < len(text):
        shown["next_offset"] = end
    elif len(text) >= extract.MAX_CHARS:
        shown["cut_off"] = "the rest is past the limit on length"
    return shown
