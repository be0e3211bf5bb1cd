"""`kin memory`: the home's memory.md, with or without a daemon."""

from argparse import Namespace

from config.language import Phrase
from kind import memory_files
from kind.cli.parser import Parser
from kind.cli.terminal import report, warn
from kind.client import Client, Invalid, NotRunning
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.add_action(
        "show", "add", "path", help=Phrase("查看、添加或显示文件位置（默认 show）", "default: show")
    )
    parser.add_argument(
        "text", metavar="TEXT", nargs="*", help=Phrase("要添加的一段话", "the paragraph to add")
    )


def run(options: Namespace) -> None:
    home, addition = Home(options.home), " ".join(options.text)
    if (options.action == "add") != bool(addition.strip()):
        raise Invalid(
            "to add a paragraph, write `kin memory add TEXT`",
            zh="要添加一段话，请用 `kin memory add 内容`",
        )
    if options.action == "path":
        report(options, {"path": str(home.memory)}, str(home.memory))
        return
    if addition:
        _add(home, addition)
    text = memory_files.read_whole(home.memory)
    if len(text.encode()) > memory_files.PROMPT_BYTES:
        warn(f"kin: a prompt gets only the first {memory_files.PROMPT_BYTES:,} bytes")
    line = f"It is in {home.memory}." if addition else text.rstrip() or f"{home.memory} is blank."
    report(options, {"path": str(home.memory), "text": text}, line)


def _add(home: Home, addition: str) -> None:
    """Appends through the daemon if it runs, since it serialises concurrent writers."""
    try:
        with Client(home.path) as kin:
            kin.call("memory.append", text=addition)
    except NotRunning:
        home.create()
        text = memory_files.read_whole(home.memory)
        memory_files.write(home.memory, memory_files.appended(text, addition))
