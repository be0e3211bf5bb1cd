"""The tools that the model may call while it replies."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic import JsonValue

from actors.responder.tools import memory, plans, profile, reminders, tasks, works
from actors.runtime.tool import Tool
from actors.runtime.world import World
from kind.errors import Interrupted
from kind.judge.toolbox import Toolbox, ToolSpec
from kind.mind.contact.habits import quotes
from kind.mind.sources import Source

# Every reply pays for these schemas. The other tools are only named, until they are loaded.
_ALWAYS_OFFERED = ("search_memory", "set_reminder", "take_task")


def toolbox(asked: Sequence[Source], world: World) -> Toolbox:
    def run(tool: Tool, arguments: Any) -> JsonValue:
        """Runs a tool on the message that its arguments quote, or else on the last one."""
        quote = getattr(arguments, "quote", None) or ""
        source = next((each for each in reversed(asked) if quotes(quote, each)), asked[-1])
        if not world.store.sources.current([source.id]):
            raise Interrupted  # it was taken back or forgotten while the model wrote
        return tool.run(arguments, source, world)

    specs = [
        ToolSpec(
            tool.name,
            tool.description,
            tool.arguments,
            partial(run, tool),
            on_demand=tool.name not in _ALWAYS_OFFERED,
        )
        for module in (memory, profile, tasks, reminders, works, plans)
        for tool in module.TOOLS
    ]
    settings = world.settings.conversation
    return Toolbox(specs, settings.tool_rounds, settings.tool_seconds)
