"""`kin mcp`: runs the MCP server on stdio, for an agent to start."""

from argparse import Namespace

from config.language import Phrase
from kind import mcp_server
from kind.cli.parser import Parser
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.epilog = Phrase(
        f"提供的工具有 {', '.join(mcp_server.TOOLS)}。Kin 没在运行时，每个工具都会报错说明这一点。",
        f"The tools are {', '.join(mcp_server.TOOLS)}. "
        "While no daemon runs, each answers with an error that says so.",
    )


def run(options: Namespace) -> None:
    mcp_server.serve(Home(options.home))
