"""`kin status`: shows the daemon's faults, then its models, budget and queues."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import health
from kind.cli.terminal import COMMA, Json, Localizer, one_line, report, table
from kind.cli.terms import part_name
from kind.client import Client

_RUNNING = Phrase(
    "Kin {version} 正在运行，主目录是 {home}（进程 {pid}）",
    "Kin {version} is running in {home} (pid {pid})",
)
_CHANNEL_FAULT = Phrase("{name}：{cause}", "{name}: {cause}")
_PART, _STATE = Phrase("环节", "actor"), Phrase("状态", "state")
_ALIVE, _DOWN = Phrase("正常", "alive"), Phrase("停了", "DOWN")
_COUNTS = {
    "queued": Phrase("排队", "queued"),
    "quarantined": Phrase("搁置", "quarantined"),
    "restarts": Phrase("重启", "restarts"),
}
_TIME, _SIMULATED = Phrase("时间", "time"), Phrase("（模拟的）", " (simulated)")
_MESSAGES = Phrase("消息", "messages")
_MODEL = Phrase("{name}（{provider}）", "{name} at {provider}")
_NO_MODEL = Phrase("没有配置", "no model")
_ROLE = Phrase("模型：{role}", "{role}")
_BUDGET = Phrase("预算", "budget")
_USED = Phrase(
    "今天用了 {used_tokens:,} / {daily_tokens:,} token",
    "{used_tokens:,} of {daily_tokens:,} tokens today",
)
_SPENT = Phrase("；已用完，后台的工作要等一等", "; spent, so background work waits")
_COST = Phrase("花费", "cost")
_ABOUT = Phrase("今天约 {usd:,.2f} 美元", "about US${usd:,.2f} today")
_UNDER_A_CENT = Phrase("今天不到 0.01 美元", "under US$0.01 today")
_UNPRICED = Phrase("，不含{roles}（不知道价格）", ", without {roles} (no price known)")
_CONTACT, _NOT_PAUSED = Phrase("主动找你", "contact"), Phrase("没有暂停", "not paused")
_PAUSED = Phrase("暂停到 {until}", "paused until {until}")
_BACKUP = Phrase("备份", "backup")
_WEB, _OFF = Phrase("面板", "web"), Phrase("没有开", "off")


def run(options: Namespace) -> None:
    with Client(options.home) as kin:
        status, channels = kin.call("status"), kin.call("channel.list")["channels"]
        backups = health.backups(kin, status)
    loc = Localizer(status)
    problems = [
        *health.faults(status, loc),
        *health.limitations(status, loc),
        *(
            loc(_CHANNEL_FAULT, name=loc.channel(each["name"]), cause=cause)
            for each in channels
            if (cause := loc.worded(each, "fault"))
        ),
    ]
    report(
        options,
        status,
        loc(_RUNNING, version=status["version"], home=kin.home.path, pid=status["pid"]),
        *(f"! {one_line(each)}" for each in problems),
        "",
        *table(_facts(status, backups, loc)),
        "",
        *table(_queues(status, loc)),
    )


def _facts(status: Json, backups: list[Json] | None, loc: Localizer) -> Iterator[tuple[str, str]]:
    simulated = loc(_SIMULATED) if status["simulated_clock"] else ""
    yield loc(_TIME), f"{loc.time(status['now'])} {loc.zone}{simulated}"
    yield loc(_MESSAGES), f"{status['sources']:,}"
    for role, model in status["models"].items():
        served = loc(_MODEL, **model) if model else loc(_NO_MODEL)
        yield loc(_ROLE, role=part_name(role, loc.language)), served
    budget, pause = status["budget"], status["pause"]
    yield loc(_BUDGET), loc(_USED, **budget) + (loc(_SPENT) if budget["spent"] else "")
    if cost := _cost(budget, loc):
        yield loc(_COST), cost
    until = loc.time(pause["until"]) if pause["until"] else "`kin resume`"
    yield loc(_CONTACT), loc(_PAUSED if pause["paused"] else _NOT_PAUSED, until=until)
    if backups is not None:
        yield loc(_BACKUP), health.last_backup(backups, loc)
    yield loc(_WEB), status["web"] or loc(_OFF)


def _cost(budget: Json, loc: Localizer) -> str | None:
    priced = budget.get("usd_by_role")  # a daemon that has run since before an upgrade has none
    if not priced:
        return None
    usd = sum(priced.values())
    amount = loc(_UNDER_A_CENT if 0 < usd < 0.01 else _ABOUT, usd=usd)
    unpriced = [part_name(role, loc.language) for role in budget["roles"] if role not in priced]
    return amount + (loc(_UNPRICED, roles=loc(COMMA).join(unpriced)) if unpriced else "")


def _queues(status: Json, loc: Localizer) -> Iterator[tuple[object, ...]]:
    yield tuple(map(loc, (_PART, _STATE, *_COUNTS.values())))
    for name, actor in status["actors"].items():
        state = loc(_ALIVE if actor["alive"] else _DOWN)
        yield part_name(name, loc.language), state, *map(actor.get, _COUNTS)
