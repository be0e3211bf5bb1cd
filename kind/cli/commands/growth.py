"""`kin growth`."""

from argparse import Namespace

from kind.cli.parser import Parser


def configure(parser: Parser) -> None: ...


def run(options: Namespace) -> None:
    raise NotImplementedError
