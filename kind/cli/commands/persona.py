"""`kin persona import`: a character card becomes persona.toml. It needs no daemon."""

from argparse import Namespace
from pathlib import Path

from config.language import Phrase
from kind import persona_file
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.terminal import one_line, report
from kind.home import Home, expanded

_WROTE = Phrase("已写入 {path}：现在是 {name}。", "Wrote {path}: Kin is now {name}.")
_KEPT = Phrase("原来的那份保存在 {path}。", "The one that it replaces is kept as {path}.")
_LEFT_OUT = Phrase("没有导入：{what}", "Left out: {what}")


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("action", choices=["import"], help=Phrase("读入一张角色卡", "read a card"))
    card = Phrase("V2 或 V3 角色卡，JSON、PNG 或 CHARX", "a V2 or V3 card, as JSON, PNG or CHARX")
    add("file", metavar="FILE", type=Path, help=card)
    called = Phrase(
        "怎么称呼你（默认是现在的 `owner_name`）",
        "what to call you (default: the present `owner_name`)",
    )
    add("--owner", metavar="NAME", help=called)
    parser.epilog = Phrase(
        "卡上的头像和开场白会出现在网页的聊天里。被换下的人设和头像保存在旁边。记忆不受影响。",
        "The card's portrait and greeting show in the dashboard's Chat. "
        "The persona and portrait that it replaces are kept beside it. Memories are not touched.",
    )


def run(options: Namespace) -> None:
    home, language = Home(options.home), home_language(options.home)
    with expanded(options.file).open("rb") as file:
        persona, kept, left_out = persona_file.import_card(
            file, options.owner or "", home, language
        )
    lines = [_WROTE.say(language, path=home.persona, name=one_line(persona.name))]
    if kept:
        lines.append(_KEPT.say(language, path=kept))
    lines += [_LEFT_OUT.say(language, what=each.say(language)) for each in left_out]
    result = {"name": persona.name, "kept": kept and str(kept)}
    report(options, result | {"left_out": [each.en for each in left_out]}, *lines)
