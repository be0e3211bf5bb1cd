"""The socket's methods. Each is declared once, for the server, the MCP tools and the manual."""

from typing import Any

from kind.protocol import (
    archive,
    bond,
    channels,
    context,
    continuity,
    conversation,
    curves,
    daemon,
    dashboard,
    erasure,
    explorations,
    figure,
    growth,
    habits,
    hosts,
    knowledge,
    memory,
    memory_files,
    mind,
    observations,
    plans,
    recall,
    shares,
    stances,
    tasks,
    tiers,
    works,
)
from kind.protocol.method import Method

METHODS: dict[str, Method[Any, Any]] = {
    each.name: each
    for module in (
        daemon,
        dashboard,
        memory,
        recall,
        context,
        memory_files,
        knowledge,
        tiers,
        erasure,
        archive,
        conversation,
        channels,
        habits,
        continuity,
        hosts,
        tasks,
        explorations,
        observations,
        shares,
        works,
        plans,
        growth,
        bond,
        figure,
        stances,
        mind,
        curves,
    )
    for each in vars(module).values()
    if isinstance(each, Method)
}
