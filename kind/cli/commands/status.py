"""`kin status`: shows the daemon's faults, then its models, budget and queues."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.terminal import Json, Localizer, one_line, report, table
from kind.client import Client

_COUNTS = ("queued", "quarantined", "restarts")
_FAULT = Phrase("{role} 模型：{cause}。{remedy}", "the {role} model: {cause}. {remedy}")
_PAUSED = Phrase(
    "已暂停，再发一句话或运行 `kin resume` 就会重试。",
    " It is paused until you write, or run `kin resume`.",
)
_NEXT_TRY = Phrase(
    "下次尝试：{at}；`kin resume` 会立刻重试。", " Next try: {at}, or now with `kin resume`."
)


def run(options: Namespace) -> None:
    with Client(options.home) as kin:
        status, channels = kin.call("status"), kin.call("channel.list")["channels"]
    queues = [
        (name, "alive" if actor["alive"] else "DOWN", *map(actor.get, _COUNTS))
        for name, actor in status["actors"].items()
    ]
    report(
        options,
        status,
        f"Kin {status['version']} is running in {kin.home.path} (pid {status['pid']})",
        *(f"! {one_line(fault)}" for fault in (*faults(status), *limitations(status))),
        *(one_line(f"! {each['name']}: {each['fault']}") for each in channels if each["fault"]),
        "",
        *table(_facts(status, Localizer(status))),
        "",
        *table([("actor", "state", *_COUNTS), *queues]),
    )


def faults(status: Json) -> Iterator[str]:
    yield from status["store_faults"]
    if status["settings_error"]:
        yield f"{status['settings_error']} (the last good settings stand)"
    if status["web_error"]:
        yield f"web: {status['web_error']}"
    if status["damaged"]:
        yield f"damaged rows were left out: {', '.join(status['damaged'])}"
    limited = _limited(status)
    failing = {role: model for role, model in status["models"].items() if role not in limited}
    yield from _model_faults(failing, Localizer(status))
    for name, actor in status["actors"].items():
        if not actor["alive"]:
            yield f"the {name} is down"
        if actor["quarantined"]:
            yield f"the {name} has quarantined jobs ({actor['quarantined']}); see `kin jobs`"


def limitations(status: Json) -> Iterator[str]:
    """What the models lack, although they answer."""
    return _model_faults(_limited(status), Localizer(status))


def _limited(status: Json) -> Json:
    return {
        role: model
        for role, model in status["models"].items()
        if model and not model["paused"] and model.get("fault") and not model["fault"]["failing"]
    }


def _model_faults(models: Json, loc: Localizer) -> Iterator[str]:
    for role, model in models.items():
        fault = model and model.get("fault")  # a daemon from before an upgrade gives none
        if fault:
            if model["paused"]:
                outlook = loc(_PAUSED)
            elif fault["next_try_at"]:
                outlook = loc(_NEXT_TRY, at=loc.time(fault["next_try_at"]))
            else:
                outlook = ""
            yield loc(_FAULT, role=role, cause=fault["cause"], remedy=fault["remedy"]) + outlook
        elif model and model["paused"]:
            yield f"the {role} model is paused: {model['paused']}; `kin resume` tries it again"


def _facts(status: Json, loc: Localizer) -> Iterator[tuple[str, object]]:
    simulated = " (simulated)" if status["simulated_clock"] else ""
    yield "time", f"{loc.time(status['now'])} {loc.zone}{simulated}"
    yield "messages", f"{status['sources']:,}"
    for role, model in status["models"].items():
        yield role, f"{model['name']} at {model['provider']}" if model else "no model"
    budget, pause = status["budget"], status["pause"]
    spent = "; spent, so background work waits" if budget["spent"] else ""
    yield "budget", f"{budget['used_tokens']:,} of {budget['daily_tokens']:,} tokens today{spent}"
    if cost := _cost(budget):
        yield "cost", cost
    until = loc.time(pause["until"]) if pause["until"] else "`kin resume`"
    yield "contact", f"paused until {until}" if pause["paused"] else "not paused"
    yield "web", status["web"] or "off"


def _cost(budget: Json) -> str | None:
    priced = budget.get("usd_by_role")  # a daemon that has run since before an upgrade has none
    if not priced:
        return None
    usd = sum(priced.values())
    amount = "under US$0.01" if 0 < usd < 0.01 else f"about US${usd:,.2f}"
    unpriced = ", ".join(role for role in budget["roles"] if role not in priced)
    return f"{amount} today" + (f", without {unpriced} (no price known)" if unpriced else "")
