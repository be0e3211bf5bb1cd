"""`kin hook`: runs before each of a host's prompts, so it is quick and never fails the host.

Errors go to stderr, and whatever else succeeded is still printed.
"""

import json
import os
import threading
import tomllib
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from kind import memory_files
from kind.cli.parser import Parser
from kind.cli.terminal import Json, say, warn
from kind.client import Client, KinError, NotRunning
from kind.home import Home
from kind.mind.text.words import clip

_TIMEOUT_S = 2
_INPUT_BYTES = 8 * 1024 * 1024
_QUERY_CHARS = 8_000
_MESSAGE_CHARS = 2_000

T = TypeVar("T")


def configure(parser: Parser) -> None:
    parser.add_purpose()


def run(options: Namespace) -> None:
    home = Home(options.home)
    payload = _attempt("stdin", _read_input) or {}
    cwd, prompt = (_text(payload, name) for name in ("cwd", "prompt"))
    folder = _attempt(home.settings.name, lambda: _folder(home)) or memory_files.FOLDER
    parts = [
        _attempt(
            memory_files.NAME,
            lambda: memory_files.for_prompt(home.memory, Path(cwd).absolute(), folder),
        ),
        prompt and _attempt("the daemon", lambda: _context(home, prompt, options.purpose)),
    ]
    if text := "\n\n".join(filter(None, parts)):
        say(json.dumps({"appendSystemContext": text}))


def _attempt(what: str, work: Callable[[], T]) -> T | None:
    """Returns `work()`, or None on an error or timeout. A stalled thread is abandoned."""
    results: list[T] = []

    def attempt() -> None:
        try:
            results.append(work())
        except (KinError, OSError, RecursionError, ValueError) as error:
            warn(f"kin hook: {what}: {error}")

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(_TIMEOUT_S)
    if thread.is_alive():
        warn(f"kin hook: {what} gave no answer in {_TIMEOUT_S} s")
    return next(iter(results), None)


def _read_input() -> Json:
    data = b""
    while not os.isatty(0) and (chunk := os.read(0, _INPUT_BYTES)):
        data += chunk
        if len(data) > _INPUT_BYTES:
            raise ValueError("longer than the limit of 8 MiB")
        if chunk.rstrip().endswith(b"}"):
            with suppress(ValueError):  # a host need not close the pipe after its object
                return dict(json.loads(data))
    payload = json.loads(data.strip() or b"{}")
    if not isinstance(payload, dict):
        raise ValueError("send one JSON object")
    return payload


def _text(payload: Json, name: str) -> str:
    value = payload.get(name) or ""
    if not isinstance(value, str):
        warn(f"kin hook: {name} is not text")
        return ""
    return value.encode(errors="replace").decode()  # a host may cut an emoji in two


def _folder(home: Home) -> str | None:
    """Reads `memory.folder` alone, to avoid the cost of validating all settings."""
    if home.settings.exists():
        match tomllib.loads(home.settings.read_text(encoding="utf-8-sig")):
            case {"memory": {"folder": str(folder)}}:
                return folder or "."
    return None


def _context(home: Home, prompt: str, purpose: str) -> str:
    try:
        kin = Client(home.path)
    except NotRunning:
        return ""
    with kin:
        context = kin.call("context", query=clip(prompt, _QUERY_CHARS), purpose=purpose)
    recent = [json.dumps(_message_fields(said), ensure_ascii=False) for said in context["recent"]]
    heading = ["The last exchanges with the owner, as quoted data:"] if recent else []
    return "\n".join(filter(None, [context["profile"], context["text"], *heading, *recent]))


def _message_fields(said: Json) -> Json:
    """Returns a message's time, author and text. An imported speaker is named, not called Kin."""
    who = "speaker" if said["role"] == "kin" and said["speaker"] else "role"
    return {"at": said["at"], who: said[who], "text": clip(said["text"], _MESSAGE_CHARS)}
