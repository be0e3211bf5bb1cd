"""`kin init`: writes the default kin.toml and persona.toml."""

import os
from argparse import Namespace
from typing import get_args

from config.language import Language
from config.models import ModelRole
from kind.cli.first_run import settings_of, write_default_config
from kind.cli.models import disclosures
from kind.cli.parser import Parser
from kind.cli.terminal import say
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.add_argument("--language", choices=get_args(Language), help="default: this machine's")
    parser.add_argument(
        "--timezone", metavar="ZONE", help="such as Asia/Shanghai (default: this machine's)"
    )
    parser.epilog = "A file that exists is never changed."


def run(options: Namespace) -> None:
    home = Home(options.home)
    say(*write_default_config(home, options.language, options.timezone))
    settings = settings_of(home)
    endpoints = filter(None, (settings.model.endpoint(role, os.environ) for role in ModelRole))
    say(*disclosures(((each.name, each.provider) for each in endpoints), settings.language))
