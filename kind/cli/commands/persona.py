"""`kin persona import`: a character card becomes persona.toml. It needs no daemon."""

from argparse import Namespace
from contextlib import suppress
from itertools import count
from pathlib import Path

import tomlkit

from config import files
from config.language import Phrase
from config.persona import Persona
from kind import disk
from kind.cli.first_run import settings_of
from kind.cli.language import machine_language
from kind.cli.parser import Parser
from kind.cli.terminal import one_line, report
from kind.home import Home, expanded
from kind.importers.cards import persona_of, read_card

_NAMELESS = Phrase("对方", "the owner")
_WROTE = Phrase("已写入 {path}：现在是 {name}。", "Wrote {path}: Kin is now {name}.")
_KEPT = Phrase("原来的那份保存在 {path}。", "The one that it replaces is kept as {path}.")
_LEFT_OUT = Phrase("没有导入：{what}", "Left out: {what}")


def configure(parser: Parser) -> None:
    parser.add_argument("action", choices=["import"], help="read a card")
    parser.add_argument("file", metavar="FILE", type=Path, help="a V2 or V3 card, as JSON or PNG")
    parser.add_argument(
        "--owner", metavar="NAME", help="what to call you (default: the present `owner_name`)"
    )
    parser.epilog = "The persona that it replaces is kept beside it. Memories are not touched."


def run(options: Namespace) -> None:
    home = Home(options.home)
    language = settings_of(home).language if home.settings.exists() else machine_language()
    owner_name = options.owner or ""
    with suppress(files.ConfigError):  # a broken persona is a good reason to import another
        owner_name = owner_name or files.load_persona(home.persona, language).owner_name
    with expanded(options.file).open("rb") as file:
        persona, left_out = persona_of(read_card(file), owner_name, _NAMELESS.say(language))
    home.create()
    kept = _replace(home.persona, _as_toml(persona).encode())
    lines = [_WROTE.say(language, path=home.persona, name=one_line(persona.name))]
    if kept:
        lines.append(_KEPT.say(language, path=kept))
    lines += [_LEFT_OUT.say(language, what=each) for each in left_out]
    result = {"name": persona.name, "kept": kept and str(kept), "left_out": left_out}
    report(options, result, *lines)


def _as_toml(persona: Persona) -> str:
    # tomlkit spells the escape character in a way that only TOML 1.1 reads.
    texts = {key: text.replace("\x1b", "") for key, text in persona.model_dump().items()}
    return tomlkit.dumps(
        {key: tomlkit.string(text, multiline="\n" in text) for key, text in texts.items()}
    )


def _replace(path: Path, content: bytes) -> Path | None:
    """Writes the file atomically, and returns the path of the old one's backup, if any."""
    kept = None
    if path.exists() and (former := path.read_bytes()) != content:
        copies = (path.with_name(f"persona.{n}.toml.bak") for n in count(1))
        kept = next(each for each in copies if not each.exists())
        disk.write_atomic(kept, former)
    disk.write_atomic(path, content)
    return kept
