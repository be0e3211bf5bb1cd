"""`kin memory`: the home's memory.md, with or without a daemon."""

from argparse import Namespace

from config.language import Phrase
from kind import memory_files
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.terminal import report, warn
from kind.client import Client, Invalid, NotRunning
from kind.home import Home

_TOO_LONG = Phrase(
    "kin: 模型只会读到前 {size:,} 个字节", "kin: a prompt gets only the first {size:,} bytes"
)
_ADDED = Phrase("已写进 {path}。", "It is in {path}.")
_BLANK = Phrase("{path} 还是空的。", "{path} is blank.")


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
    text, language = memory_files.read_whole(home.memory), home_language(home.path)
    if len(text.encode()) > memory_files.PROMPT_BYTES:
        warn(_TOO_LONG.say(language, size=memory_files.PROMPT_BYTES))
    blank = _BLANK.say(language, path=home.memory)
    line = _ADDED.say(language, path=home.memory) if addition else text.rstrip() or blank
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
