"""The built-in executor: the `explore` model in a bounded tool loop.

A web page can inject instructions, and so leak a memory through a query or a choice of links. A web
question therefore takes two conversations. The first has memory but no web, and writes a brief. The
second has the web, and knows only that brief.
"""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, JsonValue

from actors.runtime.world import World
from actors.services.memory.recall import recall
from actors.services.mind import snapshot
from config.models import ModelRole
from kind.errors import Interrupted
from kind.executors.builtin.addresses import is_written_in
from kind.executors.builtin.computer import Computer
from kind.executors.builtin.fetching import Fetcher
from kind.executors.builtin.file_tools import FileTools
from kind.executors.builtin.notebook import Notebook, Report
from kind.executors.builtin.roots import Roots
from kind.executors.builtin.search import Searcher
from kind.executors.builtin.web import Web
from kind.executors.contract import Executor, Result, Run, RunFailed
from kind.judge.briefing import quoted
from kind.judge.prompts import prompt
from kind.judge.toolbox import Toolbox, ToolSpec
from kind.mind.desires import ExplorationTarget
from kind.mind.explorations import RunKind
from kind.mind.history import Cause
from kind.mind.observations import Observation, next_version
from kind.mind.sources import Role, has_owner
from kind.records import Line

_NO_MODEL = "the built-in executor needs a model for the explore role"
_NO_ROOTS = "reading the computer is off until reach.roots lists a folder"
# The reply model reads these two, and acts on them.
_NOT_ASKED = (
    "searching the web needs one yes from the owner, who must first be told that the queries go to "
    "{recipient}. Their answer sets the habit web_search"
)
_TURNED_OFF = "the owner has turned searching the web off (the habit web_search)"
_RECALLED = 8
_PREPARING_CALLS = 6
_MENTIONS = 100

M = TypeVar("M", bound=BaseModel)


class Recall(BaseModel):
    query: Line = Field(description="A few words, in the language that was spoken.")


class Brief(BaseModel):
    brief: Line
    addresses: Annotated[tuple[Line, ...], Field(max_length=5)] = ()


def builtin(world: World) -> Executor:
    return Builtin(world, Fetcher())


@dataclass(frozen=True)
class Builtin:
    world: World
    fetcher: Fetcher

    def missing(self, kind: RunKind, target: ExplorationTarget) -> str | None:
        if self.world.endpoint(ModelRole.EXPLORE) is None:
            return _NO_MODEL
        if kind == "create":
            return None
        reach = snapshot.effective_settings(self.world).reach
        if target == "computer":
            return None if reach.roots else _NO_ROOTS
        searcher = Searcher(reach, self.world.environ)
        if reach.web_search is None:
            return _NOT_ASKED.format(recipient=searcher.service.recipient)
        return searcher.missing() if reach.web_search else _TURNED_OFF

    def run(self, run: Run) -> Result:
        if missing := self.missing(run.kind, run.target):
            raise RunFailed(missing)
        notebook = Notebook(run)
        with suppress(Interrupted):
            if run.kind == "create":
                notebook.close(self._create(run, notebook))
            elif run.target == "computer":
                notebook.close(self._read_computer(run, notebook))
            else:
                notebook.close(self._search_web(run, notebook))
        return notebook.result

    def _create(self, run: Run, notebook: Notebook) -> Report:
        tools = [*FileTools(run.workdir).offers, notebook.offer]
        inputs = {"request": run.question, "context": run.context}
        return self._ask(run, "create", inputs, Report, tools)

    def _read_computer(self, run: Run, notebook: Notebook) -> Report:
        world, reach = self.world, self.world.settings.reach
        credentials = Path(world.environ.get("CREDENTIALS_DIRECTORY") or world.home.path)
        roots = Roots(reach.roots, [world.home.path, credentials], reach.exclude)
        observe = partial(self._observe, run)
        computer = Computer(run, notebook, roots, reach.window_command, world.environ, observe)
        tools = [*computer.offers, self._recall(), notebook.offer]
        folders = [str(path) for path in roots.paths]
        inputs = {"question": run.question, "context": run.context, "roots": folders}
        return self._ask(run, "explore", inputs, Report, tools)

    def _search_web(self, run: Run, notebook: Notebook) -> Report:
        private = {"question": run.question, "context": run.context}
        brief = self._ask(run, "prepare", private, Brief, [self._recall()], _PREPARING_CALLS)
        given = [address for address in brief.addresses if self._owner_gave(address)]
        world = self.world
        searcher = Searcher(world.settings.reach, world.environ, lambda: run.halt() is not None)
        web = Web(run, notebook, searcher, self.fetcher, given, self._may_search)
        public = {"question": brief.brief, "addresses": given}
        return self._ask(run, "explore", public, Report, [*web.offers, notebook.offer])

    def _may_search(self) -> bool:
        return bool(snapshot.effective_settings(self.world).reach.web_search)

    def _ask(
        self,
        run: Run,
        task: str,
        inputs: Mapping[str, object],
        schema: type[M],
        tools: Sequence[ToolSpec],
        calls: int | None = None,
    ) -> M:
        world = self.world
        client = world.model(ModelRole.EXPLORE, give_up=lambda: run.halt() is not None)
        if client is None:
            raise RunFailed(_NO_MODEL)
        today = world.now().astimezone(world.settings.timezone).date().isoformat()
        briefing = {"language": world.settings.language, "today": today, **inputs}
        calls = calls or world.settings.reach.tool_calls
        # The run's own deadline bounds the time.
        toolbox = Toolbox(tools, calls, math.inf, max_calls=calls, deadline_s=math.inf)
        user = json.dumps(briefing, ensure_ascii=False)
        return client.ask(prompt(task), user, schema, schema.model_validate, toolbox)

    def _recall(self) -> ToolSpec:
        def search(asked: Recall) -> JsonValue:
            found = [source for source, _ in recall(self.world, asked.query, 3 * _RECALLED)]
            found = self.world.store.appraisals.unfiltered(found)
            # Documents and Kin's own words may carry what an earlier run read in a file or a page.
            spoken = [source for source in found if source.role is Role.OWNER]
            return [quoted(source, self.world.settings) for source in spoken[:_RECALLED]]

        return ToolSpec("recall", "Searches what the owner has said.", Recall, search)

    def _owner_gave(self, address: str) -> bool:
        mentions = self.world.store.sources.containing([address], _MENTIONS)
        return has_owner(
            s for s in mentions if not s.replaced_by and is_written_in(address, s.text)
        )

    def _observe(self, run: Run, place: str, digest: str) -> int:
        store, now = self.world.store, self.world.now()
        with store.write():
            exploration = store.explorations.runs.find(run.id)
            if exploration is None or exploration.needs_review:  # its question has been forgotten
                raise Interrupted
            last = store.observations.last_at(place)
            if last and (last.exploration_id, last.sha256) == (run.id, digest):
                return last.version
            observation = Observation(
                id=store.observations.new_id(),
                exploration_id=run.id,
                place=place,
                sha256=digest,
                version=next_version(last, digest),
                at=now,
            )
            evidence = store.sources.named(exploration.evidence_ids)
            cause = Cause("observe", "read for a question", now, evidence)
            store.observations.save(observation, cause)
        return observation.version
