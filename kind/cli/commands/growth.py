"""`kin growth`: shows traits, their evidence and the changes they caused, or undoes one."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from config.dimensions import DEFAULTS, Dimension
from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import UNDER_REVIEW, Json, Localizer, one_line, show
from kind.client import Invalid

_PAGE = 20
_QUOTE_CHARS = 80
_USAGE = "use `kin growth`, `kin growth revert CHANGE` or `kin growth revoke TRAIT`"

_NONE = Phrase("还没有假设或特质。", "No hypotheses or traits yet.")
_PAST_THE_END = Phrase("这一页没有内容。", "Nothing is on this page.")
_MORE = Phrase("更早的：kin growth --page {page}", "Earlier ones: kin growth --page {page}")
_TRAITS, _CHANGES = Phrase("特质与假设", "Traits and hypotheses"), Phrase("改变", "Changes")
_REVIEWED = Phrase("上次回顾：{at}", "Last review: {at}")
_REFUSED = Phrase("{day} 的回顾未采纳：{text}", "The review of {day} refused {text}")
_EXPERIENCES = Phrase("不同的经历：{count}", "distinct experiences: {count}")
_PREDICTION = Phrase("预测（{at} 登记）：{text}", "prediction, registered {at}: {text}")
_OPEN = Phrase("尚待检验", "not yet tested")
_CONFIRMED = Phrase("已证实：{text}", "confirmed: {text}")
_REFUTED = Phrase("反例：{text}", "counterexample: {text}")
_REVOKED_BY = Phrase("撤销依据：{text}", "revoked by: {text}")
_FOR = Phrase("特质：{text}", "trait: {text}")
_REASON = Phrase("理由：{text}", "reason: {text}")
_CHECK = Phrase("已证实的预测：{text}", "confirmed prediction: {text}")
_LACKS = Phrase("缺少：{text}", "lacks: {text}")
_STATES = {
    "hypothesis": Phrase("假设", "hypothesis"),
    "established": Phrase("已确立", "established"),
    "revoked": Phrase("已撤销", "revoked"),
    "proposed": Phrase("等待回顾", "awaits review"),
    "applied": Phrase("已生效", "applied"),
    "refused": Phrase("未通过", "refused"),
    "reverted": Phrase("已撤回", "reverted"),
}
_STEPS = {
    "baseline": Phrase("{label}基线 {step:+g}", "{label} baseline {step:+g}"),
    "half_life": Phrase("{label}半衰期 {step:+g}%", "{label} half-life {step:+g}%"),
}
_CLASSES = {
    "owner": Phrase("你的原话", "your words"),
    "receipt": Phrase("已核实的回执", "verified receipts"),
    "own_account": Phrase("Kin 的自述", "Kin's own account"),
    "other": Phrase("其他（不计）", "other, which counts for nothing"),
}
_CONDITIONS = {
    "two_experiences": Phrase("两次不同的经历", "two distinct experiences"),
    "outside_support": Phrase("一条不是 Kin 自述的支持", "a support that is not Kin's own word"),
    "uncontradicted": Phrase("不少于反例的证实", "as many confirmations as counterexamples"),
    "sound_evidence": Phrase("未被更正或遗忘的证据", "evidence not corrected or forgotten"),
    "standing_trait": Phrase("一个成立的特质", "a trait that stands"),
    "three_interactions": Phrase("三次独立的互动", "three independent interactions"),
    "confirmed_check": Phrase(
        "一个事先登记并已证实的预测", "a preregistered, confirmed prediction"
    ),
    "unspent_evidence": Phrase("还没用过的证据", "evidence that has not been spent already"),
    "small_step": Phrase("每次回顾不超过 2 分或 10%", "a step within 2 points or 10% a review"),
    "in_range": Phrase("0 到 100 之间的基线", "a baseline between 0 and 100"),
}


def configure(parser: Parser) -> None:
    parser.add_action("list", "revert", "revoke")
    parser.add_argument(
        "id",
        metavar="ID",
        nargs="?",
        help=Phrase("要撤回的改变（revert），或要撤销的特质（revoke）", "the change, or the trait"),
    )
    parser.add_argument(
        "--reason", metavar="TEXT", help=Phrase("理由，会记录下来", "why, for the record")
    )
    parser.add_argument(
        "--page",
        metavar="N",
        type=int,
        default=1,
        help=Phrase("看更早的，每页 20 条", "older entries, 20 to a page"),
    )


def run(options: Namespace) -> None:
    listing = options.action == "list"
    if bool(options.id) == listing or (listing and options.reason):
        raise Invalid(
            _USAGE,
            zh="请用 `kin growth`、"
            "`kin growth revert 改变的编号` 或 `kin growth revoke 特质的编号`",
        )
    if options.page < 1:
        raise Invalid("--page starts at 1", zh="--page 从 1 开始")
    if listing:
        offset = (options.page - 1) * _PAGE
        show(options, "growth.read", partial(_render, options.page), limit=_PAGE, offset=offset)
    elif options.action == "revert":
        show(options, "growth.revert", _change, id=options.id, reason=options.reason)
    else:
        show(options, "trait.revoke", _trait, id=options.id, reason=options.reason)


def _render(page: int, result: Json, loc: Localizer) -> Iterator[str]:
    totals, reviews = result["totals"], result["reviews"]
    if not (result["traits"] or result["changes"]):
        yield loc(_PAST_THE_END if totals["traits"] else _NONE)
    for title, name, render in ((_TRAITS, "traits", _trait), (_CHANGES, "changes", _change)):
        if result[name]:
            yield loc(title)
            for each in result[name]:
                yield from (*render(each, loc), "")
    if reviews and page == 1:
        yield loc(_REVIEWED, at=loc.time(reviews[0]["at"]))
    for review in reviews:
        yield from (
            loc(_REFUSED, day=review["day"], text=one_line(r)) for r in review["refused_text"]
        )
    if max(totals["traits"], totals["changes"]) > page * _PAGE:
        yield loc(_MORE, page=page + 1)


def _trait(trait: Json, loc: Localizer) -> Iterator[str]:
    yield f"{trait['id']}  {_state(trait, loc)}  {one_line(trait['text'])}"
    yield f"  {loc(_EXPERIENCES, count=trait['experiences'])}"
    yield from _lacks(trait, loc)
    yield from _evidence(trait, loc, "  ")
    for each in trait["predictions"]:
        at = loc.time(each["registered_at"])
        yield f"  {loc(_PREDICTION, at=at, text=one_line(each['text']))}"
        for outcome in each["outcomes"]:
            phrase = _CONFIRMED if outcome["confirmed"] else _REFUTED
            doubt = f" ({loc(UNDER_REVIEW)})" if outcome["needs_review"] else ""
            yield f"    {loc(phrase, text=one_line(outcome['reason']))}{doubt}"
            yield from _evidence(outcome, loc, "      ")
        if not each["outcomes"]:
            yield f"    {loc(_OPEN)}"
    if trait["revoked_by"]:
        yield f"  {loc(_REVOKED_BY, text=loc.quote(trait['revoked_by'], _QUOTE_CHARS))}"


def _change(change: Json, loc: Localizer) -> Iterator[str]:
    label = loc(DEFAULTS[Dimension(change["dimension"])].label)
    step = loc(_STEPS[change["parameter"]], label=label, step=change["step"])
    if change["after"] is not None:
        step += f" ({change['before']:g} → {change['after']:g})"
    yield f"{change['id']}  {_state(change, loc)}  {step}"
    yield from _lacks(change, loc)
    yield f"  {loc(_FOR, text=one_line(change['trait']))}"
    yield f"  {loc(_REASON, text=one_line(change['proposed_for']))}"
    if change["check"]:
        yield f"  {loc(_CHECK, text=one_line(change['check']['text']))}"
    yield from _evidence(change, loc, "  ")


def _state(entry: Json, loc: Localizer) -> str:
    ended = entry["state"] in ("revoked", "refused", "reverted")
    return loc(UNDER_REVIEW if entry["needs_review"] and not ended else _STATES[entry["state"]])


def _lacks(entry: Json, loc: Localizer) -> Iterator[str]:
    return (f"  {loc(_LACKS, text=loc(_CONDITIONS[each]))}" for each in entry["lacks"])


def _evidence(entry: Json, loc: Localizer, indent: str) -> Iterator[str]:
    for kind, sources in entry["evidence"].items():
        if sources:
            yield f"{indent}{loc(_CLASSES[kind])}"
            yield from (f"{indent}  {loc.quote(said, _QUOTE_CHARS)}" for said in sources)
