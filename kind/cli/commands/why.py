"""`kin why`: prints a tree that traces a subject back to the messages behind it."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from config.language import Phrase
from kind.cli import terms
from kind.cli.digest import label, movement
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show

_EXCERPT = 300

_KINDS = {
    "message": Phrase("消息：", "Message: "),
    "desire": Phrase("念头：", "Desire: "),
    "concern": Phrase("心事：", "Concern: "),
    "understanding": Phrase("理解：", "Understanding: "),
    "appraisal": Phrase("评估：", "Appraisal: "),
    "stance": Phrase("Kin 自己的说法：", "Kin's own statement: "),
    "trait": Phrase("性格：", "Trait: "),
    "prediction": Phrase("预测：", "Prediction: "),
    "outcome": Phrase("检验：", "Check: "),
    "growth_change": Phrase("成长：", "Growth: "),
}
_ACTIONS = {
    "create": Phrase("产生", "arose"),
    "update": Phrase("更新", "updated"),
    "fall_due": Phrase("到了时候", "fell due"),
    "ease": Phrase("缓和", "eased"),
    "resolve": Phrase("了结", "resolved"),
    "start": Phrase("着手", "taken up"),
    "wait": Phrase("等待", "waits"),
    "complete": Phrase("完成", "done"),
    "abandon": Phrase("放弃", "given up"),
    "draft": Phrase("起草", "drafted"),
    "accepted": Phrase("发出", "sent"),
    "appraise": Phrase("评估", "weighed"),
    "review": Phrase("待复核", "put under review"),
    "correct": Phrase("更正", "corrected"),
    "forget": Phrase("依据被忘掉", "lost forgotten evidence"),
    "state": Phrase("表明", "stated"),
    "withdraw": Phrase("收回", "withdrawn"),
    "propose": Phrase("提出", "proposed"),
    "register": Phrase("事先登记", "registered beforehand"),
    "establish": Phrase("确立", "established"),
    "demote": Phrase("退回假设", "a hypothesis again"),
    "apply": Phrase("生效", "applied"),
    "refuse": Phrase("没有通过", "refused"),
    "revert": Phrase("还原", "reverted"),
    "rebuild": Phrase("重建", "rebuilt"),
    "revoke": Phrase("撤销", "revoked"),
}
_REBASED = {
    "baseline": Phrase("成长：基线改为 {value:.4g}", "growth: baseline now {value:.4g}"),
    "half_life_hours": Phrase(
        "成长：半衰期改为 {value:.4g} 小时", "growth: half-life now {value:.4g} h"
    ),
}
_UNTIL = Phrase("（到 {at}）", " (until {at})")
_AFTER = Phrase("（{at} 之后）", " (after {at})")


class Node(NamedTuple):
    text: str
    children: list["Node"]


def configure(parser: Parser) -> None:
    parser.add_argument(
        "subject",
        metavar="SUBJECT",
        nargs="*",
        help=Phrase(
            "一种感受；心事、念头或已发消息里的词；一个编号；或者 `last`（上一条消息）",
            "a dimension; words from a concern, a desire or a sent message; an id; or `last`",
        ),
    )
    parser.epilog = Phrase(
        "什么都不写，就说明 Kin 现在为什么找你，或者为什么不找你。",
        "With no subject, it says why Kin is or is not writing now.",
    )


def run(options: Namespace) -> None:
    show(options, "why", render, subject=" ".join(options.subject) or None)


def render(explanation: Json, loc: Localizer) -> Iterator[str]:
    root = _node(explanation, loc, quoted=set())
    yield root.text
    yield from _branches(root.children, "")


def _reason(reason: Json, loc: Localizer) -> str:
    ending = _AFTER if reason["code"] == "follow_up_ahead" else _UNTIL
    until = loc(ending, at=loc.time(reason["until"])) if reason["until"] else ""
    detail = f" [{one_line(reason['detail'])}]" if reason["detail"] else ""
    return one_line(reason["text"]) + until + detail


def _node(explanation: Json, loc: Localizer, quoted: set[str]) -> Node:
    kind = explanation["kind"]
    if kind == "source":
        effects = [Node(_effect(step, loc), []) for step in explanation["steps"]]
        return Node(loc.quote(explanation["entry"], _EXCERPT), effects)
    # Dependencies are built first, so that each quote appears once, at its deepest node.
    dependencies = [_node(each, loc, quoted) for each in explanation["rests_on"]]
    children = [Node(_reason(reason, loc), []) for reason in explanation["reasons"]]
    known: Json = {}
    for step in explanation["steps"]:
        known |= step["changed"]
        fresh = [said for said in step["evidence"] if said["source_id"] not in quoted]
        quoted.update(said["source_id"] for said in fresh)
        quotes = [Node(loc.quote(said, _EXCERPT), []) for said in fresh]
        children.append(Node(_step(step, _action(step, known, loc), loc), quotes))
    title = _translate(_KINDS, kind, loc, "") + one_line(explanation["summary"], _EXCERPT)
    return Node(title, children + dependencies)


def _effect(step: Json, loc: Localizer) -> str:
    ledger, entry_id = step["ledger"], step["entry_id"]
    name = label(entry_id, loc) if ledger == "dimension" else entry_id
    what = f"{_translate(_KINDS, ledger, loc, '')}{name} {_action(step, step['changed'], loc)}"
    return _step(step, what, loc)


def _action(step: Json, known: Json, loc: Localizer) -> str:
    if step["action"] == "rebase":
        changed = step["changed"]
        return " · ".join(loc(_REBASED[k], value=changed[k]) for k in _REBASED if k in changed)
    if step["ledger"] == "dimension" and step["action"] != "forget" and "start" in known:
        return movement(known) if "before" in known else f"→ {known['start']:.0f}"
    return _translate(_ACTIONS, step["action"], loc, loc.term(terms.ACTIONS, step["action"]))


def _step(step: Json, what: str, loc: Localizer) -> str:
    # These two actions only repeat the reason of the previous event.
    own = step["reason"] and step["action"] not in ("rebase", "forget")
    reason = f" · {one_line(loc.worded(step, 'reason'))}" if own else ""
    judge = terms.judge_name(step["judge"], loc.language)
    return f"{loc.time(step['recorded_at'])} {what}{reason} [{judge}]"


def _translate(words: dict[str, Phrase], key: str, loc: Localizer, default: str) -> str:
    return loc(words[key]) if key in words else default


def _branches(nodes: list[Node], margin: str) -> Iterator[str]:
    for position, node in enumerate(nodes, 1):
        fork, stem = ("└─ ", "   ") if position == len(nodes) else ("├─ ", "│  ")
        yield margin + fork + node.text
        yield from _branches(node.children, margin + stem)
