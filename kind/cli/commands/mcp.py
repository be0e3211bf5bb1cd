"""`kin mcp`: runs the MCP server on stdio, for an agent to start."""

from argparse import Namespace

from config.language import Phrase
from kind import mcp_server
from kind.cli.parser import Parser
from kind.home import Home


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--tools",
        choices=mcp_server.TOOL_SETS,
        default="all",
        help=Phrase(
            "core 只提供日常用的几个工具，适合多数智能体（默认 all，全部提供）",
            "core offers a few everyday tools, and suits most agents (default: all)",
        ),
    )
    core, every = (", ".join(mcp_server.TOOL_SETS[name].names) for name in ("core", "all"))
    parser.epilog = Phrase(
        f"core 的工具有 {core}。全部工具有 {every}。Kin 没在运行时，每个工具都会报错说明这一点。",
        f"The core tools are {core}. All the tools are {every}. "
        "While no daemon runs, each answers with an error that says so.",
    )


def run(options: Namespace) -> None:
    mcp_server.serve(Home(options.home), mcp_server.TOOL_SETS[options.tools])
