"""`kin tiers`: the hot and cold trial."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show, table

_OBSTACLES = {
    "switched_off": 'memory.tiers is "off" in kin.toml',
    "undone": "they were undone; `kin tiers restart` begins a new trial",
    "consent": 'they need your consent: memory.tiers = "on" in kin.toml',
    "days": "fewer than seven days have been observed",
    "queries": "fewer than five queries have been replayed",
    "losses": "the replay lost memories that were really used",
}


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
    yield "Tiers are active." if tiers["active"] else "Tiers change nothing, because:"
    yield from (f"- {_OBSTACLES[each]}" for each in tiers["obstacles"])
    rows = [(tier, f"{count:,}") for tier, count in tiers["counts"].items()]
    rows.append(("observed days", tiers["observed_days"]))
    if replay := tiers["replay"]:
        outcome = f"{replay['queries']} queries, {replay['losses']} lost"
        rows.append(("replay", f"{loc.time(replay['at'])}: {outcome}"))
    yield from ("", *table(rows))
    if memory := tiers["memory"]:
        yield from ("", f"{memory['source_id']} is {memory['tier']}")
        yield from table(
            (loc.time(use["at"]), use["kind"], use["evidence_id"] or "") for use in memory["uses"]
        )
