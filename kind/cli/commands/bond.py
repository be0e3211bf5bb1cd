"""`kin bond`: the level, titles and shared moments."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import COMMA, Json, Localizer, one_line, say, say_json, show, table
from kind.client import Client, Invalid

_HOUR_MS = 3_600_000

_LEVEL = Phrase(
    "Lv.{level}  {xp:,} XP，再有 {left:,} 升级", "Level {level}  {xp:,} XP, {left:,} to the next"
)
_SINCE = Phrase("相识于 {at:%Y-%m-%d}", "Together since {at:%Y-%m-%d}")
_COUNTS = Phrase(
    "完成任务 {tasksDone:,}，失败 {failures:,}，会话 {sessions:,}，一起忙了 {hours:,.1f} 小时",
    "Tasks done {tasksDone:,}, failed {failures:,}, sessions {sessions:,}, "
    "active {hours:,.1f} hours",
)
_TOKENS = Phrase(
    "Token：宿主 {hosts:,}，自己 {kin:,}", "Tokens: {hosts:,} by hosts, {kin:,} its own"
)
_TITLES = Phrase("称号：{labels}", "Titles: {labels}")
_NO_MOMENTS = Phrase("还没有共同的回忆。", "No shared moments yet.")
_EARLIER = Phrase(
    "更早的：kin bond moments --before {next}", "Earlier ones: kin bond moments --before {next}"
)
_HELD = Phrase("已获得", "earned")
_UNITS = {
    "tasks_done": Phrase("个任务", "tasks"),
    "active_ms": Phrase("小时", "active hours"),
    "failures": Phrase("次失败", "failures"),
    "sessions": Phrase("个会话", "sessions"),
    "nights": Phrase("个深夜", "nights"),
    "task_kinds": Phrase("类任务", "kinds of task"),
    "longest_task_ms": Phrase("小时（同一个任务）", "hours on one task"),
    "level": Phrase("级", "levels"),
}


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "part",
        nargs="?",
        choices=("moments", "titles"),
        help=Phrase("改为列出全部回忆（moments）或称号（titles）", "list all of these instead"),
    )
    add(
        "--limit",
        metavar="N",
        type=int,
        help=Phrase("列出多少条回忆（默认 50）", "how many moments to list; 50 by default"),
    )
    add(
        "--before",
        metavar="ID",
        type=int,
        help=Phrase("列出这一条之前的回忆", "list the moments before this one"),
    )


def run(options: Namespace) -> None:
    paging = {key: n for key in ("limit", "before") if (n := getattr(options, key)) is not None}
    if options.part == "moments":
        show(options, "bond.moments", _moments, **paging)
    elif paging:
        raise Invalid(
            "--limit and --before go with `kin bond moments`",
            zh="--limit 和 --before 只能配合 `kin bond moments` 使用",
        )
    elif options.part == "titles":
        show(options, "bond.titles", _titles)
    else:
        with Client(options.home) as kin:
            bond = kin.call("bond")
            if options.json:
                say_json(bond)
            else:
                say(*_summary(bond, kin.call("bond.titles"), Localizer(kin.call("status"))))


def _summary(bond: Json, catalogue: Json, loc: Localizer) -> Iterator[str]:
    stats = bond["stats"]
    yield loc(_LEVEL, level=bond["level"], xp=bond["xp"], left=bond["nextLevelXp"] - bond["xp"])
    yield loc(_SINCE, at=loc.local(stats["firstSeenAt"]))
    yield loc(_COUNTS, **stats, hours=stats["activeMs"] / _HOUR_MS)
    if any(bond["tokens"].values()):
        yield loc(_TOKENS, **bond["tokens"])
    if labels := [each["label"] for each in catalogue["titles"] if each["held"]]:
        yield loc(_TITLES, labels=loc(COMMA).join(labels))
    yield ""
    yield from map(one_line, bond["memory"] or [loc(_NO_MOMENTS)])


def _moments(page: Json, loc: Localizer) -> Iterator[str]:
    yield from table(
        # An imported line has only its time of day.
        ("" if each["kind"] == "imported" else f"{loc.local(each['at']):%Y-%m-%d}", each["text"])
        for each in page["moments"]
    )
    if not page["total"]:
        yield loc(_NO_MOMENTS)
    if page["next"]:
        yield loc(_EARLIER, next=page["next"])


def _titles(catalogue: Json, loc: Localizer) -> Iterator[str]:
    return table(
        (each["label"], _progress(each, loc), loc(_HELD) if each["held"] else "")
        for each in catalogue["titles"]
    )


def _progress(title: Json, loc: Localizer) -> str:
    unit = _HOUR_MS if title["count"].endswith("_ms") else 1
    reached = title["reached"] * 10 // unit / 10  # rounded down, so that nearly is not shown as all
    return f"{reached:g}/{title['needs'] // unit} {loc(_UNITS[title['count']])}"
