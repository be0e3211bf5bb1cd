"""Builds the Codex CLI and Kimi Code CLI executors."""

from functools import partial

from actors.runtime.world import World
from actors.services.executors.gateway import open_gateway
from config.models import ModelRole
from kind.executors.codex import Codex
from kind.executors.contract import Executor
from kind.executors.kimi import Kimi
from kind.executors.sandbox import Sandbox


def codex(world: World) -> Executor:
    return Codex(_sandbox(world), world.endpoint(ModelRole.EXPLORE), partial(open_gateway, world))


def kimi(world: World) -> Executor:
    return Kimi(_sandbox(world))


def _sandbox(world: World) -> Sandbox:
    return Sandbox(world.home, world.settings.agents, world.environ)
