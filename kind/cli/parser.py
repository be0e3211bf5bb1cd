"""Parses the command line. Only the command that was asked for is imported.

A command is a row of `catalogue.COMMANDS` and a module of `kind.cli.commands`. The module has
`run(options)`, which may return an exit status, and `configure(parser)` if it has arguments or an
epilog.
"""

import argparse
import keyword
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from config.language import Language, Phrase
from kind import __version__
from kind.cli.catalogue import COMMANDS, GROUPS
from kind.cli.failures import usage_error
from kind.cli.help_layout import HelpLayout
from kind.cli.language import pick
from kind.cli.terminal import warn

_WITHOUT_JSON = ("chat", "demo", "hook", "init", "mcp", "service", "stop")

_ABOUT = Phrase("Kin 让 AI 伙伴拥有持久的心智。", "Kin gives an AI companion a lasting mind.")
_FIRST_STEPS = Phrase(
    "第一次用，请运行 `kin dashboard`。每个命令的用法见 `kin 命令 --help`。",
    "To begin, run `kin dashboard`. For more on a command, `kin COMMAND --help`.",
)
_USAGE = Phrase("用法： ", "usage: ")  # equally wide, so that later lines stay aligned
_OPTIONS = Phrase("选项", "options")
_HELP = Phrase("显示这份帮助", "show this help message and exit")
_HOME = Phrase(
    "Kin 的主目录（默认 KIN_HOME，或用户数据文件夹）",
    "the companion's folder (default: KIN_HOME, or your data folder)",
)
_JSON = Phrase("以 JSON 格式输出结果", "print the result as JSON")
_SEE_HELP = Phrase("{prog}: {cause}（见 `{prog} --help`）", "{prog}: {cause} (see `{prog} --help`)")


class Parser(argparse.ArgumentParser):
    """Takes a `Phrase` for an argument's help and for the epilog."""

    epilog: Any

    def __init__(self, prog: str, description: Phrase, language: Language) -> None:
        super().__init__(prog, formatter_class=HelpLayout, add_help=False, allow_abbrev=False)
        self.language = language
        self.description = self.said(description)
        self._positionals.title = self.said(Phrase("参数", "positional arguments"))
        self._optionals.title = self.said(_OPTIONS)
        self.add_argument("-h", "--help", action="help", help=_HELP)
        self.add_argument("--home", metavar="DIR", help=_HOME)

    def said(self, text: Phrase | str | None) -> str | None:
        return pick(text, self.language) if isinstance(text, Phrase) else text

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        settings["help"] = self.said(settings.get("help"))
        return super().add_argument(*names, **settings)

    def add_action(self, *choices: str, help: Phrase | None = None) -> None:
        self.add_argument("action", nargs="?", choices=choices, default=choices[0], help=help)

    def add_limit(self, default: int, things: Phrase) -> None:
        text = Phrase(
            f"最多列出 N {things.zh}（默认 {default}）",
            f"at most N {things.en} (default: {default})",
        )
        self.add_argument("--limit", metavar="N", type=int, default=default, help=text)

    def add_purpose(self) -> None:
        self.add_argument(
            "--purpose",
            choices=("chat", "new_window", "proactive", "work"),
            default="chat",
            help=Phrase(
                "用途，决定 token 预算（默认 chat）", "chooses the token budget (default: chat)"
            ),
        )

    def parse_in_any_order(self, arguments: Sequence[str], home: str | None) -> argparse.Namespace:
        """Lets an option stand between positionals, as in `profile add --instruction TEXT`."""
        # Intermixed parsing comes second: it loses a leading `--`, and takes no exclusive group.
        options, left = self.parse_known_args(arguments, argparse.Namespace(home=home))
        if not left:
            return options
        again = self.parse_args if self._mutually_exclusive_groups else self.parse_intermixed_args
        return again(arguments, argparse.Namespace(home=home))

    def format_help(self) -> str:
        return self._format_sections().replace(_USAGE.en, pick(_USAGE, self.language), 1)

    def _format_sections(self) -> str:
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        cause = usage_error(message, self.language)
        warn(_SEE_HELP.say(self.language, prog=self.prog, cause=cause))
        self.exit(2)


class _TopParser(Parser):
    """Reads up to the command's name. Its help lists the commands by group."""

    def __init__(self, language: Language) -> None:
        super().__init__("kin", _ABOUT, language)
        about_version = Phrase("显示版本号", "show the version")
        self.add_argument("--version", action="version", version=__version__, help=about_version)
        self.add_argument(
            "command", metavar="COMMAND", nargs=argparse.PARSER, choices=COMMANDS
        ).required = False

    def _format_sections(self) -> str:
        sections = {
            group: [
                argparse.Action([], name, help=self.said(command.summary))
                for name, command in COMMANDS.items()
                if command.group == group
            ]
            for group in GROUPS
        }
        sections[_OPTIONS] = [each for each in self._actions if each.option_strings]
        layout = HelpLayout(self.prog)
        usage = Phrase("kin [--home DIR] 命令 ...", "kin [--home DIR] COMMAND ...")
        layout.add_usage(self.said(usage), [], [])
        layout.add_text(self.description)
        for title, rows in sections.items():
            layout.start_section(self.said(title))
            layout.add_arguments(rows)
            layout.end_section()
        layout.add_text(self.said(_FIRST_STEPS))
        return layout.format_help()


def parse(argv: Sequence[str], language: Language) -> argparse.Namespace:
    top = _TopParser(language)
    options = top.parse_args(argv)
    if not options.command:
        options.run = lambda _: top.print_help()
        return options
    name, *arguments = options.command
    return command_parser(name, language).parse_in_any_order(arguments, options.home)


def command_parser(name: str, language: Language) -> Parser:
    parser = Parser(f"kin {name}", COMMANDS[name].summary, language)
    module = import_module(f"kind.cli.commands.{name}{'_' if keyword.iskeyword(name) else ''}")
    if hasattr(module, "configure"):
        module.configure(parser)
    if name not in _WITHOUT_JSON:
        parser.add_argument("--json", action="store_true", help=_JSON)
    parser.epilog = parser.said(parser.epilog)
    parser.set_defaults(run=module.run)
    return parser


def home_argument(argv: Sequence[str]) -> str | None:
    """Finds `--home` ahead of parsing, since help and usage errors are in that home's language."""
    finder = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    finder.add_argument("--home", nargs="?")
    home: str | None = finder.parse_known_args(argv)[0].home
    return home
