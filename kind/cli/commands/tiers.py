"""`kin tiers`: the hot and cold trial."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show, table

_OBSTACLES = {
    "switched_off": Phrase(
        'kin.toml 里的 memory.tiers 是 "off"', 'memory.tiers is "off" in kin.toml'
    ),
    "undone": Phrase(
        "已经撤销了；`kin tiers restart` 可以重新试行",
        "they were undone; `kin tiers restart` begins a new trial",
    ),
    "consent": Phrase(
        '需要你同意：在 kin.toml 里写上 memory.tiers = "on"',
        'they need your consent: memory.tiers = "on" in kin.toml',
    ),
    "days": Phrase("观察还不满七天", "fewer than seven days have been observed"),
    "queries": Phrase("回放过的查询还不到五次", "fewer than five queries have been replayed"),
    "losses": Phrase(
        "回放时漏掉了真正用到过的记忆", "the replay lost memories that were really used"
    ),
}
_ACTIVE = Phrase("冷热分层已生效。", "Tiers are active.")
_INACTIVE = Phrase("冷热分层还没有生效，因为：", "Tiers change nothing, because:")
_OBSERVED = Phrase("已观察的天数", "observed days")
_REPLAY = Phrase("回放", "replay")
_REPLAYED = Phrase(
    "{at}：{queries} 次查询，漏掉 {losses} 条", "{at}: {queries} queries, {losses} lost"
)
_TIER = Phrase("{id} 在{tier}层", "{id} is {tier}")


def configure(parser: Parser) -> None:
    parser.add_action(
        "show", "undo", "restart", help=Phrase("查看、撤销或重新试行（默认 show）", "default: show")
    )
    parser.add_argument(
        "--source",
        metavar="ID",
        help=Phrase(
            "同时显示这条记忆在哪一层、何时用到过", "also show this memory's tier and uses"
        ),
    )


def run(options: Namespace) -> None:
    if options.action == "show":
        show(options, "tiers", _render, source_id=options.source)
    else:
        show(options, f"tiers.{options.action}", _render)


def _render(tiers: Json, loc: Localizer) -> Iterator[str]:
    yield loc(_ACTIVE if tiers["active"] else _INACTIVE)
    yield from (f"- {loc(_OBSTACLES[each])}" for each in tiers["obstacles"])
    rows = [(loc.term(terms.TIERS, tier), f"{count:,}") for tier, count in tiers["counts"].items()]
    rows.append((loc(_OBSERVED), tiers["observed_days"]))
    if replay := tiers["replay"]:
        rows.append((loc(_REPLAY), loc(_REPLAYED, **replay | {"at": loc.time(replay["at"])})))
    yield from ("", *table(rows))
    if memory := tiers["memory"]:
        yield from (
            "",
            loc(_TIER, id=memory["source_id"], tier=loc.term(terms.TIERS, memory["tier"])),
        )
        yield from table(
            (
                loc.time(use["at"]),
                loc.term(terms.MEMORY_USES, use["kind"]),
                use["evidence_id"] or "",
            )
            for use in memory["uses"]
        )
