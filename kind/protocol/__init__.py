"""The socket's methods. Each is declared once, for the server, the MCP tools and the manual."""

from importlib import import_module
from typing import Any

from kind.protocol.method import Method

# In the manual's order.
_MODULES = (
    "daemon",
    "dashboard",
    "settings",
    "model_setup",
    "memory",
    "recall",
    "context",
    "turns",
    "memory_files",
    "profile",
    "knowledge",
    "tiers",
    "erasure",
    "archive",
    "conversation",
    "media",
    "channels",
    "phone",
    "persona",
    "history",
    "habits",
    "continuity",
    "hosts",
    "tasks",
    "explorations",
    "observations",
    "shares",
    "works",
    "plans",
    "growth",
    "bond",
    "figure",
    "stances",
    "mind",
    "curves",
)

METHODS: dict[str, Method[Any, Any]] = {
    each.name: each
    for name in _MODULES
    for each in vars(import_module(f"{__name__}.{name}")).values()
    if isinstance(each, Method)
}
