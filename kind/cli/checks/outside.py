"""Checks of what Kin reaches: chat platforms, search, coding agents, models and proxies."""

import os
import socket
from collections.abc import Iterator
from functools import partial
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from config.language import Phrase
from config.models import Endpoint, ModelRole
from config.reach import Reach
from config.settings import Settings
from config.values import PROXY_PORTS
from kind import http
from kind.channels import open_bot
from kind.cli import terms
from kind.cli.checks.check import DEADLINE_S, Check, explained
from kind.cli.endpoints import endpoints_of
from kind.cli.terminal import Json
from kind.client import KinError
from kind.executors import codex, kimi
from kind.executors.builtin.search import Searcher
from kind.executors.sandbox import Sandbox
from kind.home import Home
from kind.judge.trial import try_model

_OFF_IN_FILE = Phrase(
    "kin.toml 里没有开；你是否在聊天里答应过，要等 Kin 运行才知道",
    "off in kin.toml, and only the daemon knows of a yes in chat",
)


def channel(view: Json) -> Check:
    name = view["name"]
    if view["fault"]:
        return Check(name, "fail", Phrase(view.get("fault_text") or view["fault"], view["fault"]))
    if not view["paired"]:
        return Check(
            name,
            "fail",
            Phrase(
                f"还没有和你配对；请运行 `kin channel pair {name}`",
                f"no owner is paired; run `kin channel pair {name}`",
            ),
        )
    if view["sends_left"] == 0:
        return Check(
            name,
            "note",
            Phrase("要等你先发一条消息，Kin 才能再发", "its window is shut until you write"),
        )
    if not view["connected"]:
        return Check(name, "note", Phrase("正在连接", "connecting"))
    return Check(name, "ok", Phrase("已连接", "connected"))


def idle_channels(settings: Settings, home: Home) -> Iterator[Check]:
    for name in settings.channels.platforms():
        try:
            open_bot(name, settings.channels, home, os.environ)
            yield Check(
                name,
                "note",
                Phrase(
                    "Kin 运行起来之后才能收发消息", "nothing is heard or sent until the daemon runs"
                ),
            )
        except KinError as error:
            yield Check(name, "fail", explained(error))


def search(reach: Reach, habits: list[Json]) -> Iterator[Check]:
    """Reports whether Kin may search, and with what. `habits` is empty with no daemon."""
    in_force = {each["name"]: each["value"] for each in habits}
    searcher = Searcher(reach, os.environ)
    if not (in_force.get("web_search") == "on" if habits else reach.web_search):
        state = Phrase("没有开", "off") if habits else _OFF_IN_FILE
        yield Check(
            "search",
            "note",
            Phrase(
                f"{state.zh}；要允许，请运行 `kin habits set web_search on`",
                f"{state.en}; to allow it, `kin habits set web_search on`",
            ),
        )
    elif missing := searcher.missing():
        # A running daemon may have a key that this shell lacks.
        yield Check(
            "search",
            "note" if habits else "fail",
            Phrase(
                f"用 {searcher.service.name} 搜索需要密钥 {reach.search_key_name}，这个终端里没有",
                f"{missing}; this shell has none",
            ),
        )
    else:
        yield Check(
            "search",
            "ok",
            Phrase(
                f"已开启，没有实际试过；搜索词会经 {searcher.service.name} 发给搜索引擎",
                f"on, not tried; queries go to {searcher.service.recipient}",
            ),
        )
    if reach.proxy and (fault := _proxy_fault("reach.proxy", reach.proxy, is_used=True)):
        yield Check("proxy", "fail", fault)


def agents(settings: Settings, home: Home, status: Json | None) -> Iterator[Check]:
    sandbox = Sandbox(home, settings.agents, os.environ)
    role = ModelRole.EXPLORE
    model = status["models"][role] if status else settings.model.endpoint(role, os.environ)
    for name in settings.explore.executors:
        if name not in ("codex", "kimi"):
            continue
        missing = (
            partial(codex.missing, sandbox, bool(model))
            if name == "codex"
            else partial(kimi.missing, sandbox)
        )
        if problem := missing("en"):
            yield Check(name, "fail", Phrase(missing("zh") or problem, problem))
        elif fault := sandbox.fault():
            yield Check(
                name,
                "note",
                Phrase(
                    f"{sandbox.fault('zh')}，所以它不受隔离，可能冒充你",
                    f"{fault}, so it runs unconfined and could pose as you",
                ),
            )
        else:
            yield Check(
                name,
                "ok",
                Phrase(
                    "已找到，bubblewrap 在这个终端里也能运行",
                    "found, and bubblewrap runs in this shell",
                ),
            )


def models(settings: Settings, home: Home, status: Json | None) -> Iterator[Check]:
    chosen = endpoints_of(settings.model, home)
    endpoints = {(each.base_url, each.name, each.api_key, each.dialect): each for each in chosen}
    served = any(status["models"].values()) if status else None
    if not endpoints and served:
        yield Check(
            "model",
            "note",
            Phrase(
                "运行中的 Kin 有密钥，但这个终端没有，所以没有检查",
                "the daemon has a key that this shell lacks; not checked",
            ),
        )
    elif not endpoints:
        yield Check(
            "model",
            "note",
            Phrase(
                "还没有模型，暂时按规则判断；`kin model` 可以配置",
                "none, so rules serve; `kin model` sets one up",
            ),
        )
    elif served is False and not settings.model.chosen and not settings.model.roles:
        yield Check(
            "model",
            "fail",
            Phrase(
                "Kin 启动时没有拿到这个密钥；请运行 `kin model`",
                "the daemon started without this key; run `kin model`",
            ),
        )
    for endpoint in endpoints.values():
        if endpoint.api_key_env and not endpoint.api_key:
            name = endpoint.api_key_env
            unset = Phrase(
                f"没有检查：这个终端里没有设置 {name}；`kin model` 可以保存密钥",
                f"not checked: {name} is not set in this shell; `kin model` saves a key",
            )
            yield Check("model", "note" if status else "fail", unset)
        elif proxy_faults := list(_proxy_faults(endpoint)):
            yield from (Check("proxy", "fail", fault) for fault in proxy_faults)
        else:
            yield from _try(endpoint)


def _proxy_faults(endpoint: Endpoint) -> Iterator[Phrase]:
    """Yields proxy problems by variable name only, since a value may hold a password."""
    if http.is_loopback(endpoint.provider):
        return
    proxies, scheme = getproxies(), urlsplit(endpoint.base_url).scheme
    used = None if proxy_bypass(endpoint.provider) else scheme if scheme in proxies else "all"
    # httpx refuses to start on a malformed proxy, even one that it would not use.
    for kind in sorted(proxies.keys() & {"http", "https", "all"}):
        if fault := _proxy_fault(f"{kind.upper()}_PROXY", proxies[kind], is_used=kind == used):
            yield fault


def _proxy_fault(name: str, value: str, *, is_used: bool) -> Phrase | None:
    try:
        url = urlsplit(value if "://" in value else f"http://{value}")
        if url.scheme not in PROXY_PORTS:
            return Phrase(
                f"{name} 以 {url.scheme}:// 开头；请写 http:// 或 socks5://",
                f"{name} has the scheme {url.scheme}://; write http:// or socks5://",
            )
        host, port = url.hostname, url.port or PROXY_PORTS[url.scheme]
        if not host:
            raise ValueError
        if is_used:
            socket.create_connection((host, port), DEADLINE_S).close()
    except ValueError:
        return Phrase(
            f"{name} 不是地址，应该像 http://127.0.0.1:7890 这样",
            f"{name} is not an address such as http://127.0.0.1:7890",
        )
    except OSError:
        return Phrase(
            f"{name} 指向 {host}:{port}，但那里没有代理回应",
            f"{name} names {host}:{port}, where no proxy answers",
        )
    return None


def _try(endpoint: Endpoint) -> Iterator[Check]:
    for finding in try_model(endpoint):
        name, provider, step = endpoint.name, endpoint.provider, finding.step
        detail = Phrase(
            f"{provider} 的 {name}，{terms.TRIAL_STEPS[step]}：{finding.describe(endpoint, 'zh')}",
            f"{name} at {provider}, {step}: {finding.describe(endpoint, 'en')}",
        )
        yield Check("model", finding.verdict, detail)
