"""`kin state`: shows the current scores, concerns, desires and traits."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show, table

_BAR = 20
_ENDED = ("resolved", "archived", "completed", "abandoned")

_HEADINGS = (Phrase("", ""), Phrase("现在", "now"), Phrase("", ""), Phrase("基线", "baseline"))
_CONCERNS = Phrase("放在心上的事", "Concerns")
_DESIRES = Phrase("想做的事", "Desires")
_HINTS = Phrase("说话的方式", "Manner")
_STANCES = Phrase("Kin 自己的说法", "In Kin's own words")
_STANCE_KINDS = {"intent": Phrase("想怎样相处", "intent"), "choice": Phrase("眼下的选择", "choice")}
_UNTIL = Phrase("到 {at}", "until {at}")
_TRAITS = Phrase("已经确立的性格", "Established traits")
_GROWN = Phrase("成长带来的变化（是倾向，不是感受）", "Moved by growth (tendencies, not feelings)")
_PARAMETERS = {
    "baseline": Phrase("基线 {old:.3g} → {new:.3g}", "baseline {old:.3g} → {new:.3g}"),
    "half_life_hours": Phrase(
        "半衰期 {old:.3g} → {new:.3g} 小时", "half-life {old:.3g} → {new:.3g} h"
    ),
}
_HISTORY = Phrase("最近的变化", "Latest changes")
_RHYTHM = Phrase("作息：{phase}（{status}）", "Rhythm: {phase} ({status})")
_PENDING = Phrase("还有些话没来得及细想。", "Some of what was said has yet to be weighed.")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--history",
        metavar="N",
        type=int,
        default=0,
        help=Phrase("同时列出最近 N 次变化，最多 100 次", "also the last N changes, up to 100"),
    )


def run(options: Namespace) -> None:
    show(options, "state", _render, history=options.history)


def gauge(dimension: Json) -> tuple[str, str, str]:
    filled = round(dimension["value"] / 100 * _BAR)
    return dimension["label"], f"{dimension['value']:3.0f}", "█" * filled + "░" * (_BAR - filled)


def _render(state: Json, loc: Localizer) -> Iterator[str]:
    scores = [
        (*gauge(each), f"{each['baseline']:g}", one_line(each["reason"], 60))
        for each in state["dimensions"].values()
    ]
    yield from table([(*map(loc, _HEADINGS), ""), *scores])

    def rows(entries: list[Json], weight: str, time: str) -> list[tuple[str, ...]]:
        return [
            (
                each["id"],
                loc.term(terms.CONCERNS_AND_DESIRES, each["state"]),
                f"{each[weight]:.0f}",
                loc.time(each[time]) if each[time] else "",
                one_line(each["content"], 80),
            )
            for each in entries
            if each["state"] not in _ENDED
        ]

    labels = {code: each["label"] for code, each in state["dimensions"].items()}
    sections: dict[Phrase, list[tuple[str, ...]]] = {
        _CONCERNS: rows(state["concerns"], "intensity", "due_at"),
        _DESIRES: rows(state["desires"], "strength", "expires_at"),
        _HINTS: [(hint["text"],) for hint in state["expression"]["hints"]],
        _STANCES: [
            (loc(kind), loc(_UNTIL, at=loc.time(each["expires_at"])), one_line(each["text"]))
            for key, kind in _STANCE_KINDS.items()
            if (each := state["expression"][key])
        ],
        _TRAITS: [(each["id"], one_line(each["text"], 80)) for each in state["traits"]],
        _GROWN: [
            (state["dimensions"][each["dimension"]]["label"], loc(phrase, old=old, new=each[key]))
            for each in state["grown"]
            for key, phrase in _PARAMETERS.items()
            if (old := each[f"configured_{key}"]) != each[key]
        ],
        _HISTORY: [
            (
                loc.time(each["recorded_at"]),
                loc.term(labels | terms.SIGNALS, each["entry_id"]),
                loc.term(terms.ACTIONS, each["action"]),
                loc.worded(each, "reason"),
            )
            for each in state["history"]
        ],
    }
    for title, section in sections.items():
        if section:
            yield from ("", loc(title), *(f"  {line}" for line in table(section)))
    rhythm = {key: loc.term(terms.RHYTHM, state["rhythm"][key]) for key in ("phase", "status")}
    yield from ("", loc(_RHYTHM, **rhythm))
    if state["pending"]:
        yield loc(_PENDING)
