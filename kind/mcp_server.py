"""Serves an MCP client over stdio: every socket method that has a tool name, or the core tools."""

import asyncio
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from kind import __version__, mcp_core
from kind.client import Client, Invalid, KinError, NotFound
from kind.home import Home
from kind.protocol import METHODS
from kind.records import describe

TOOLS = {method.tool: method for method in METHODS.values() if method.tool}

_INSTRUCTIONS = (
    "Kin is the companion's lasting mind. Read its state before you write. Every write cites "
    "source ids as evidence; give read_affective_state a query to find them."
)


@dataclass(frozen=True)
class ToolSet:
    instructions: str
    names: Collection[str]
    describe: Callable[[str], types.Tool]
    call: Callable[[Client, str, dict[str, Any]], types.CallToolResult]


def serve(home: Home, tools: ToolSet) -> None:
    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(tools.describe, tools.names)))

    def call(tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if tool not in tools.names:
            raise NotFound(f"there is no tool {tool!r}; there are {', '.join(tools.names)}")
        # A connection for each call, so that a restart of the daemon costs nothing.
        with Client(home.path) as kin:
            return tools.call(kin, tool, arguments)

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return await asyncio.to_thread(call, asked.name, asked.arguments or {})
        except KinError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)

    async def run() -> None:
        server = Server(
            "kin",
            version=__version__,
            instructions=tools.instructions,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


def _describe_method(tool: str) -> types.Tool:
    method = TOOLS[tool]
    return types.Tool(
        name=tool,
        description=method.summary,
        input_schema=method.request.model_json_schema(),
        output_schema=method.result.model_json_schema(mode="serialization"),
    )


def _call_method(kin: Client, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
    result = kin.call(TOOLS[tool].name, **arguments)
    text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
    return types.CallToolResult(content=[text], structured_content=result)


def _describe_core(tool: str) -> types.Tool:
    schema = mcp_core.TOOLS[tool].model_json_schema()
    for each in (schema, *schema["properties"].values()):
        del each["title"]  # it only repeats the name
    description = " ".join(schema.pop("description").split())
    return types.Tool(name=tool, description=description, input_schema=schema)


def _call_core(kin: Client, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        asked = mcp_core.TOOLS[tool].model_validate(arguments)
    except ValidationError as error:
        raise Invalid(describe(error), zh=describe(error, "zh")) from None
    return types.CallToolResult(content=[types.TextContent(text="\n".join(asked.run(kin)))])


TOOL_SETS = {
    "all": ToolSet(_INSTRUCTIONS, TOOLS, _describe_method, _call_method),
    "core": ToolSet(mcp_core.INSTRUCTIONS, mcp_core.TOOLS, _describe_core, _call_core),
}
