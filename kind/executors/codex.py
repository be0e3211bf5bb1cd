"""Codex CLI, with a configuration of its own for each run and a gateway in place of the key."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

import tomlkit

from config.language import Language
from config.models import Endpoint
from kind.executors import briefs, lacks
from kind.executors.contract import Result, Run, RunFailed
from kind.executors.sandbox import Sandbox
from kind.mind.desires import ExplorationTarget
from kind.mind.explorations import RunKind

_TOKEN = "KIN_GATEWAY_TOKEN"
# Each of these calls home, outlives the run, or gives the model a way out of it.
_FEATURES_OFF = (
    *("api_key_model_discovery", "apps", "browser_use", "computer_use", "daemon_auto_start"),
    *("daemon_updates", "enable_request_compression", "goals", "hooks", "image_generation"),
    *("in_app_updates", "model_catalog_lookup", "plugins", "remote_plugin"),
    *("shell_snapshot", "skill_mcp_dependency_install", "tool_suggest", "view_image"),
    *("unbounded_connection_retries", "workspace_dependencies"),
)


class Gateway(Protocol):
    url: str
    token: str
    fault: str | None  # why the latest call failed
    loaded: set[str]  # the pages that the provider says it has loaded


def missing(sandbox: Sandbox, has_model: bool, language: Language = "en") -> str | None:
    if sandbox.find(sandbox.settings.codex) is None:
        return lacks.NO_CODEX.say(language)
    return sandbox.missing(language) if has_model else lacks.NO_MODEL_FOR_CODEX.say(language)


@dataclass(frozen=True)
class Codex:
    sandbox: Sandbox
    endpoint: Endpoint | None
    open_gateway: Callable[[Run], AbstractContextManager[Gateway]]

    def missing(self, kind: RunKind, target: ExplorationTarget) -> str | None:
        if target == "computer":
            return briefs.NO_COMPUTER
        return missing(self.sandbox, self.endpoint is not None)

    def run(self, run: Run) -> Result:
        program = self.sandbox.find(self.sandbox.settings.codex)
        if (cause := self.missing(run.kind, run.target)) or not program or not self.endpoint:
            raise RunFailed(cause)
        answers = briefs.Answers("Codex", run)
        arguments = ["exec", "--strict-config", "--skip-git-repo-check", "--ephemeral", "--json"]
        arguments += ["--sandbox", "read-only" if briefs.has_web(run) else "workspace-write"]
        with self.sandbox.cell() as cell, self.open_gateway(run) as gateway:
            config = _config(
                self.endpoint, gateway.url, web=briefs.has_web(run), own_tmp=cell.confined
            )
            (cell.private / "config.toml").write_text(config, encoding="utf-8")
            ended = cell.run(
                program,
                [*arguments, "--cd", str(run.workdir), "-"],
                run,
                stdin=briefs.brief(run).encode(),
                env={"CODEX_HOME": str(cell.inside), _TOKEN: gateway.token},
                on_line=lambda line: _follow(line, run, answers, gateway),
            )
        return answers.conclude(ended, gateway.fault)


def _follow(line: bytes, run: Run, answers: briefs.Answers, gateway: Gateway) -> None:
    event = briefs.json_object(line)
    match event.get("item") if event.get("type") == "item.completed" else None:
        case {"type": "agent_message", "text": str(text)}:
            answers.feed(text)
        case {"type": "web_search", "action": {"type": "open_page", "url": str(url)}}:
            if url in gateway.loaded:  # Codex reports a page that failed in the same words
                run.opened(url)


def _config(endpoint: Endpoint, url: str, *, web: bool, own_tmp: bool) -> str:
    provider = {"name": "Kin", "base_url": url, "env_key": _TOKEN, "wire_api": "responses"}
    retries = {"request_max_retries": 1, "stream_max_retries": 1}
    config = {
        "model": endpoint.name,
        "model_provider": "kin",
        "approval_policy": "never",
        "web_search": "live" if web else "disabled",
        "check_for_update_on_startup": False,
        "project_doc_max_bytes": 0,
        "agents": {"enabled": False},
        "analytics": {"enabled": False},
        "feedback": {"enabled": False},
        "otel": dict.fromkeys(("exporter", "trace_exporter", "metrics_exporter"), "none"),
        "features": dict.fromkeys(_FEATURES_OFF, False) | {"shell_tool": not web},
        "sandbox_workspace_write": {"network_access": False, "exclude_slash_tmp": not own_tmp},
        "shell_environment_policy": {"inherit": "core"},
        "model_providers": {"kin": provider | retries},
    }
    return tomlkit.dumps(config)
