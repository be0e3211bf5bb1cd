"""`kin mcp`: runs the MCP server on stdio, for an agent to start."""

from argparse import Namespace

from kind import mcp_server
from kind.cli.parser import Parser
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.epilog = (
        f"The tools are {', '.join(mcp_server.TOOLS)}. "
        "While no daemon runs, each answers with an error that says so."
    )


def run(options: Namespace) -> None:
    mcp_server.serve(Home(options.home))
