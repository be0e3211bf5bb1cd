"""`kin init`: writes the default kin.toml and persona.toml."""

import sys
from argparse import Namespace
from typing import get_args

from config.language import Language, Phrase
from kind.cli.endpoints import endpoints_of
from kind.cli.first_run import settings_of, write_default_config
from kind.cli.models import disclosures
from kind.cli.parser import Parser
from kind.cli.terminal import confirm, say
from kind.home import Home

_MAY_SEARCH = Phrase(
    "允许 Kin 上网查东西吗？搜索词由模型来写，会发给 DuckDuckGo 等搜索引擎。以后说一声就能改。",
    "May Kin search the web? Its model writes the queries, and they go to search engines such as "
    "DuckDuckGo. You can change this later by saying so.",
)


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--language",
        choices=get_args(Language),
        help=Phrase("语言（默认跟随这台机器）", "default: this machine's"),
    )
    parser.add_argument(
        "--timezone",
        metavar="ZONE",
        help=Phrase(
            "时区，如 Asia/Shanghai（默认跟随这台机器）",
            "such as Asia/Shanghai (default: this machine's)",
        ),
    )
    parser.epilog = Phrase(
        "已有的文件不会被改动。在终端里运行时，会问你是否允许 Kin 上网搜索。",
        "A file that exists is never changed. On a terminal, it asks whether Kin may search the "
        "web.",
    )


def run(options: Namespace) -> None:
    home = Home(options.home)
    ask = _ask_to_search if sys.stdin.isatty() and sys.stdout.isatty() else None
    say(*write_default_config(home, options.language, options.timezone, ask))
    settings = settings_of(home)
    endpoints = endpoints_of(settings.model, home)
    say(*disclosures(((each.name, each.provider) for each in endpoints), settings.language))


def _ask_to_search(language: Language) -> bool:
    return confirm(_MAY_SEARCH.say(language))
