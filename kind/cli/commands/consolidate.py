"""`kin consolidate`: shows the cost of consolidating imported messages, and asks to begin."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, confirm, say, say_json
from kind.client import Client

_NOTHING = Phrase("没有等待整理的导入消息。", "No imported messages are waiting.")
_UNDER_WAY = Phrase(
    "正在整理，还剩 {messages:,} 条。", "Under way, with {messages:,} messages left."
)
_FREE = Phrase(
    "{messages:,} 条导入的消息将按规则整理，不花钱。",
    "Rules will sort {messages:,} imported messages, at no cost.",
)
_COST = Phrase(
    "{messages:,} 条导入的消息将发给 {provider} 的 {model}：约 {tokens:,} token{price}，"
    "占用 {days} 天的预算。",
    "{messages:,} imported messages would go to {model} at {provider}: about {tokens:,} "
    "tokens{price}, over {days} day(s) of the budget.",
)
_PRICE = Phrase("（约 {usd:.2f} 美元）", " (about ${usd:.2f})")
_ASK = Phrase("现在开始吗？", "Begin now?")
_BEGUN = Phrase("已开始，在后台进行。", "Begun, in the background.")
_DECLINED = Phrase(
    "没有开始。`kin consolidate --yes` 可以直接开始。",
    "Not begun. `kin consolidate --yes` begins without asking.",
)


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--yes", action="store_true", help=Phrase("不再询问，直接开始", "begin without asking")
    )


def run(options: Namespace) -> None:
    with Client(options.home) as kin:
        if options.json:
            say_json(kin.call("consolidation.begin" if options.yes else "consolidation.estimate"))
            return
        loc, estimate = Localizer(kin.call("status")), kin.call("consolidation.estimate")
        if estimate["messages"] == estimate["agreed"]:
            say(loc(_UNDER_WAY if estimate["messages"] else _NOTHING, **estimate))
            return
        say(_cost(estimate, loc))
        if estimate["model"] and not options.yes and not confirm(loc(_ASK)):
            say(loc(_DECLINED))
            return
        kin.call("consolidation.begin")
        say(loc(_BEGUN))


def _cost(estimate: Json, loc: Localizer) -> str:
    price = "" if estimate["usd"] is None else loc(_PRICE, usd=max(estimate["usd"], 0.01))
    return loc(_COST if estimate["model"] else _FREE, price=price, **estimate)
