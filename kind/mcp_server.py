"""Serves the socket's methods that have a tool name to an MCP client, over stdio."""

import asyncio
import json
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from kind import __version__
from kind.client import Client, KinError, NotFound
from kind.home import Home
from kind.protocol import METHODS

TOOLS = {method.tool: method for method in METHODS.values() if method.tool}

_INSTRUCTIONS = (
    "Kin is the companion's lasting mind. Read its state before you write. Every write cites "
    "source ids as evidence; give read_affective_state a query to find them."
)


def serve(home: Home) -> None:
    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_describe, TOOLS)))

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await asyncio.to_thread(_call, home, call.name, call.arguments or {})
        except KinError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result)

    async def run() -> None:
        server = Server(
            "kin",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


def _describe(tool: str) -> types.Tool:
    method = TOOLS[tool]
    return types.Tool(
        name=tool,
        description=method.summary,
        input_schema=method.request.model_json_schema(),
        output_schema=method.result.model_json_schema(mode="serialization"),
    )


def _call(home: Home, tool: str, arguments: dict[str, Any]) -> Any:
    if tool not in TOOLS:
        raise NotFound(f"there is no tool {tool!r}; there are {', '.join(TOOLS)}")
    # A connection for each call, so that a restart of the daemon costs nothing.
    with Client(home.path) as kin:
        return kin.call(TOOLS[tool].name, **arguments)
