"""The table of commands. Only the one that was asked for is imported.

A command is a module of `kind.cli.commands` with `run(options)`, which may return an exit status,
and `configure(parser)` if it has arguments or an epilog.
"""

import argparse
import keyword
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from config.language import Language, Phrase
from kind import __version__
from kind.cli.terminal import warn

COMMANDS = {
    "init": "Write kin.toml and persona.toml, where they are missing.",
    "chat": "Talk with Kin. Starts the daemon if none runs.",
    "model": "Pick a model, give it its key, and check that it works.",
    "demo": "Watch a made-up week, played in a temporary home.",
    "dashboard": "See Kin's mind in a browser. Starts the daemon if none runs.",
    "status": "Show the daemon's health, models, budget and queues.",
    "state": "Show Kin's scores, concerns and desires.",
    "recall": "Search what was said.",
    "context": "Show what a model would be told for one turn.",
    "why": "Trace a score, concern, desire or message back to your words.",
    "outbox": "List Kin's latest messages and what became of them.",
    "pause": "Stop Kin from writing first. Replies go on.",
    "resume": "End a pause, and try a paused model again.",
    "import": "Add past messages from a file.",
    "persona": "Make persona.toml from a character card.",
    "read": "Read an original message, and those around it.",
    "profile": "Show what Kin knows of you, or add, correct, reweigh or lift a line.",
    "facts": "List what Kin has learned, now or as of a date.",
    "events": "List events and volumes, with their summaries.",
    "graph": "Show how people and events are linked, or mend a link.",
    "consolidate": "Show what consolidating imported messages would cost, or begin.",
    "tiers": "Show the hot and cold trial, or undo it.",
    "memory": "Show or add to memory.md.",
    "hook": "Give a coding agent's prompt hook the memory files and context.",
    "correct": "Correct a message, a fact or an understanding.",
    "forget": "Erase messages and all that rests on them.",
    "export": "Write everything Kin holds to a file that can be imported.",
    "backup": "Copy the home while Kin runs.",
    "restore": "Put a backup in place.",
    "channel": "Set up Feishu, WeChat or Telegram, or show how each is doing.",
    "habits": "Show or undo the habits and preferences changed in chat.",
    "segments": "Show the conversation's segments and what a compaction keeps.",
    "tasks": "List, open or close tasks, and show the work lock.",
    "reminders": "List, add, move, snooze or cancel reminders.",
    "explorations": "List explorations and their findings, or stop one.",
    "observations": "List what Kin has read on this computer.",
    "shares": "Show which findings have been told.",
    "works": "List what Kin has made, or trace a file back to its making.",
    "plans": "List plans and their steps, or abandon one.",
    "methods": "List what has worked, and in which cases.",
    "growth": "Show traits, predictions and changes with their evidence, or undo one.",
    "bond": "Show the level, titles and shared moments.",
    "jobs": "List unfinished jobs, or retry them.",
    "reindex": "Rebuild the search index from the messages.",
    "doctor": "Check the settings, the home, the daemon and the model.",
    "mcp": "Serve Kin's tools to an MCP client over stdio.",
    "service": "Have systemd keep Kin running, as a user unit.",
    "stop": "Stop the daemon.",
}
_WITHOUT_JSON = ("chat", "demo", "hook", "init", "mcp", "service", "stop")


class Parser(argparse.ArgumentParser):
    """Takes a `Phrase` for an argument's help and for the epilog."""

    epilog: Any

    def __init__(
        self, *, language: Language = "en", command: str | None = None, **settings: Any
    ) -> None:
        self.language = language
        super().__init__(allow_abbrev=False, **settings)
        self._command = command
        self.add_argument(
            "--home",
            metavar="DIR",
            default=argparse.SUPPRESS,  # or a command's default would undo `kin --home DIR`
            help="the companion's folder (default: KIN_HOME, or your data folder)",
        )

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        if "help" in settings:
            settings["help"] = self._said(settings["help"])
        return super().add_argument(*names, **settings)

    def _said(self, text: Phrase | str | None) -> str | None:
        return getattr(text, self.language) if isinstance(text, Phrase) else text

    def add_action(self, *choices: str, help: Phrase | str | None = None) -> None:
        self.add_argument("action", nargs="?", choices=choices, default=choices[0], help=help)

    def add_limit(self, default: int, things: str) -> None:
        text = f"at most N {things} (default: {default})"
        self.add_argument("--limit", metavar="N", type=int, default=default, help=text)

    def add_purpose(self) -> None:
        self.add_argument(
            "--purpose",
            choices=("chat", "new_window", "proactive", "work"),
            default="chat",
            help="chooses the token budget (default: chat)",
        )

    def load(self) -> None:
        if name := self._command:
            suffix = "_" if keyword.iskeyword(name) else ""
            module = import_module(f"kind.cli.commands.{name}{suffix}")
            if hasattr(module, "configure"):
                module.configure(self)
            self.epilog = self._said(self.epilog)
            if name not in _WITHOUT_JSON:
                self.add_argument("--json", action="store_true", help="print the result as JSON")
            self.set_defaults(run=module.run)
            self._command = None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self.load()
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        warn(f"{self.prog}: {message} (see `{self.prog} --help`)")
        self.exit(2)


def build(language: Language) -> Parser:
    parser = Parser(
        language=language, prog="kin", description="Kin gives an AI companion a lasting mind."
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.set_defaults(home=None, run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(
            name, language=language, command=name, help=summary, description=summary
        )
    return parser


def home_argument(argv: Sequence[str]) -> str | None:
    """Finds `--home` ahead of parsing, since help and usage errors are in that home's language."""
    finder = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    finder.add_argument("--home", nargs="?")
    home: str | None = finder.parse_known_args(argv)[0].home
    return home
