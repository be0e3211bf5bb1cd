"""The checks that `kin doctor` runs."""

import os
import socket
import stat
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from config import files
from config.language import Language
from config.models import Endpoint, ModelRole
from config.reach import Reach
from config.settings import Settings
from config.values import PROXY_PORTS
from kind import http
from kind.channels import open_bot
from kind.cli.commands.status import faults, limitations
from kind.cli.endpoints import endpoints_of
from kind.cli.terminal import Json
from kind.client import Client, KinError
from kind.executors import codex, kimi
from kind.executors.builtin.search import Searcher
from kind.executors.sandbox import Sandbox
from kind.home import Home
from kind.judge.trial import try_model

_MAX_SOCKET_PATH = 103  # macOS; Linux allows 107
_DEADLINE_S = 10


class Check(NamedTuple):
    name: str
    verdict: Literal["ok", "note", "fail"]
    detail: str


def run_checks(home: Home) -> Iterator[Check]:
    yield from _home(home)
    settings = None
    try:
        settings = files.load_settings(home.settings)
        source = home.settings.name if home.settings.exists() else "no kin.toml, so the defaults"
        yield Check("settings", "ok", f"{source}: {settings.language}, {settings.timezone}")
    except files.ConfigError as error:
        yield Check("settings", "fail", str(error))
    try:
        persona = files.load_persona(home.persona, (settings or Settings()).language)
        yield Check("persona", "ok", persona.name)
    except files.ConfigError as error:
        yield Check("persona", "fail", str(error))
    status, channels, habits = None, None, []
    try:
        with Client(home.path, timeout_s=_DEADLINE_S) as kin:
            status = kin.call("status")
            channels = kin.call("channel.list")["channels"]
            habits = kin.call("habits.list")["habits"]
    except KinError as error:
        # A daemon that stopped cleanly removed its socket.
        yield Check("daemon", "fail" if home.socket.exists() else "note", str(error))
    else:
        yield Check("daemon", "ok", f"version {status['version']}, pid {status['pid']}")
        yield from (Check("daemon", "fail", fault) for fault in faults(status))
        yield from (Check("daemon", "note", each) for each in limitations(status))
        yield from _database(home)
    if settings:
        yield from _models(settings, home, status)
        yield from _search(settings.reach, habits)
        yield from _agents(settings, home, status)
        yield from _idle_channels(settings, home) if channels is None else map(_channel, channels)


def _home(home: Home) -> Iterator[Check]:
    if not home.path.exists():
        yield Check("home", "note", f"{home.path} does not exist yet; `kin init` makes it")
    elif not home.path.is_dir() or not os.access(home.path, os.R_OK | os.W_OK | os.X_OK):
        yield Check("home", "fail", f"{home.path} is not a folder that you can write to")
    elif (mode := stat.S_IMODE(home.path.stat().st_mode)) & 0o077:
        # Read access alone is only a note, since the private files have their own modes.
        advice = f"{home.path} is open to other users ({mode:o}); chmod it to 700"
        yield Check("home", "fail" if mode & 0o022 else "note", advice)
    else:
        yield Check("home", "ok", str(home.path))
    private = [("credentials", path) for path in sorted(home.credentials.glob("*"))]
    for name, path in (("database", home.database), ("socket", home.socket), *private):
        if path.exists() and path.stat().st_mode & 0o077:
            yield Check(name, "fail", f"{path} is open to other users; chmod it to 600")
    if (length := len(os.fsencode(home.socket))) > _MAX_SOCKET_PATH:
        advice = f"over {_MAX_SOCKET_PATH} is too long; move the home"
        yield Check("socket", "fail", f"its path is {length} bytes, and {advice}")


def _database(home: Home) -> Iterator[Check]:
    try:
        with Client(home.path, timeout_s=None) as kin:  # it reads the whole file
            damaged = kin.call("database.check")["damaged"]
    except KinError as error:
        yield Check("database", "fail", str(error))
        return
    if "records" in damaged:
        yield Check("database", "fail", "kin.db is damaged; see `kin restore --help`")
    elif damaged:
        parts = " and ".join(damaged)
        yield Check("index", "fail", f"the search index is damaged ({parts}); run `kin reindex`")
    else:
        yield Check("database", "ok", "its records and its search index are sound")


def _channel(view: Json) -> Check:
    name = view["name"]
    if view["fault"]:
        return Check(name, "fail", view["fault"])
    if not view["paired"]:
        return Check(name, "fail", f"no owner is paired; run `kin channel pair {name}`")
    if view["sends_left"] == 0:
        return Check(name, "note", "its window is shut until you write")
    if not view["connected"]:
        return Check(name, "note", "connecting")
    return Check(name, "ok", "connected")


def _idle_channels(settings: Settings, home: Home) -> Iterator[Check]:
    for name in settings.channels.platforms():
        try:
            open_bot(name, settings.channels, home, os.environ)
            yield Check(name, "note", "nothing is heard or sent until the daemon runs")
        except KinError as error:
            yield Check(name, "fail", str(error))


def _search(reach: Reach, habits: list[Json]) -> Iterator[Check]:
    """Reports whether Kin may search, and with what. `habits` is empty with no daemon."""
    in_force = {each["name"]: each["value"] for each in habits}
    searcher = Searcher(reach, os.environ)
    if not (in_force.get("web_search") == "on" if habits else reach.web_search):
        state = "off" if habits else "off in kin.toml, and only the daemon knows of a yes in chat"
        yield Check("search", "note", f"{state}; to allow it, `kin habits set web_search on`")
    elif missing := searcher.missing():
        # A running daemon may have a key that this shell lacks.
        yield Check("search", "note" if habits else "fail", f"{missing}; this shell has none")
    else:
        yield Check("search", "ok", f"on, not tried; queries go to {searcher.service.recipient}")
    if reach.proxy and (fault := _proxy_fault("reach.proxy", reach.proxy, is_used=True)):
        yield Check("proxy", "fail", fault)


def _agents(settings: Settings, home: Home, status: Json | None) -> Iterator[Check]:
    sandbox = Sandbox(home, settings.agents, os.environ)
    role = ModelRole.EXPLORE
    model = status["models"][role] if status else settings.model.endpoint(role, os.environ)
    for name in settings.explore.executors:
        if name not in ("codex", "kimi"):
            continue
        problem = codex.missing(sandbox, bool(model)) if name == "codex" else kimi.missing(sandbox)
        if problem:
            yield Check(name, "fail", problem)
        elif fault := sandbox.fault():
            yield Check(name, "note", f"{fault}, so it runs unconfined and could pose as you")
        else:
            yield Check(name, "ok", "found, and bubblewrap runs in this shell")


def _models(settings: Settings, home: Home, status: Json | None) -> Iterator[Check]:
    chosen = endpoints_of(settings.model, home)
    endpoints = {(each.base_url, each.name, each.api_key, each.dialect): each for each in chosen}
    served = any(status["models"].values()) if status else None
    if not endpoints and served:
        yield Check("model", "note", "the daemon has a key that this shell lacks; not checked")
    elif not endpoints:
        yield Check("model", "note", "none, so rules serve; `kin model` sets one up")
    elif served is False and not settings.model.chosen and not settings.model.roles:
        yield Check("model", "fail", "the daemon started without this key; run `kin model`")
    for endpoint in endpoints.values():
        if endpoint.api_key_env and not endpoint.api_key:
            unset = f"{endpoint.api_key_env} is not set in this shell; `kin model` saves a key"
            yield Check("model", "note" if status else "fail", f"not checked: {unset}")
        elif proxy_faults := list(_proxy_faults(endpoint)):
            yield from (Check("proxy", "fail", fault) for fault in proxy_faults)
        else:
            yield from _try(endpoint, settings.language)


def _proxy_faults(endpoint: Endpoint) -> Iterator[str]:
    """Yields proxy problems by variable name only, since a value may hold a password."""
    if http.is_loopback(endpoint.provider):
        return
    proxies, scheme = getproxies(), urlsplit(endpoint.base_url).scheme
    used = None if proxy_bypass(endpoint.provider) else scheme if scheme in proxies else "all"
    # httpx refuses to start on a malformed proxy, even one that it would not use.
    for kind in sorted(proxies.keys() & {"http", "https", "all"}):
        if fault := _proxy_fault(f"{kind.upper()}_PROXY", proxies[kind], is_used=kind == used):
            yield fault


def _proxy_fault(name: str, value: str, *, is_used: bool) -> str | None:
    try:
        url = urlsplit(value if "://" in value else f"http://{value}")
        if url.scheme not in PROXY_PORTS:
            return f"{name} has the scheme {url.scheme}://; write http:// or socks5://"
        host, port = url.hostname, url.port or PROXY_PORTS[url.scheme]
        if not host:
            raise ValueError
        if is_used:
            socket.create_connection((host, port), _DEADLINE_S).close()
    except ValueError:
        return f"{name} is not an address such as http://127.0.0.1:7890"
    except OSError:
        return f"{name} names {host}:{port}, where no proxy answers"
    return None


def _try(endpoint: Endpoint, language: Language) -> Iterator[Check]:
    for finding in try_model(endpoint):
        who = f"{endpoint.name} at {endpoint.provider}, {finding.step}"
        yield Check("model", finding.verdict, f"{who}: {finding.describe(endpoint, language)}")
