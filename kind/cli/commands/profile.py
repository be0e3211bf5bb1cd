"""`kin profile`: shows what Kin knows of the owner, and changes its lines."""

from argparse import Namespace
from collections.abc import Iterator
from uuid import uuid4

from config.language import Phrase
from kind.cli.commands import forget
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show
from kind.client import Invalid

_EMPTY = Phrase(
    "Kin 还不了解你。跟它聊聊你自己，或者用 `kin profile add 一句话`。"
    "有模型时，它会等聊天停下一阵再记。",
    "Kin knows nothing of you yet. Tell it about yourself, or use `kin profile add TEXT`. "
    "With a model, it takes its notes once the chat has paused.",
)
_LEFT_OUT = Phrase(
    "括号里的不在每次的提示里（超出 context.profile，或是你不想提的事），但仍然找得到。",
    "Lines in brackets are past context.profile or banned. They are not in every prompt.",
)
_MORE = Phrase("还有更多：用 --limit。", "There are more: use --limit.")
_SAVED = Phrase("记下了：{fact_id}", "Saved: {fact_id}")
_CHANGED = Phrase("改好了：{text}", "Changed: {text}")
_LIFTED = Phrase("这一条不算了：{text}", "Lifted: {text}")
_USAGE = "use `kin profile` with add TEXT, correct ID TEXT, weigh ID 1|2|3, lift ID or forget ID"


def configure(parser: Parser) -> None:
    parser.add_action(
        "show",
        "add",
        "correct",
        "weigh",
        "lift",
        "forget",
        help=Phrase("查看、添加、更正、改分量、收回或忘掉（默认 show）", "default: show"),
    )
    parser.add_argument(
        "words",
        metavar="WORDS",
        nargs="*",
        help=Phrase(
            "某一条的编号，后面跟新的内容或分量", "a line's id, then its new text or importance"
        ),
    )
    parser.add_argument(
        "--instruction",
        action="store_true",
        help=Phrase("配合 add：这一条是对 Kin 言行的要求", "with add: how Kin is to behave"),
    )
    parser.add_argument(
        "--subject",
        help=Phrase(
            "配合 add：类别，如 people（人）、health（健康）、work（工作）或 tastes（喜好）",
            "with add: such as people, health, work or tastes",
        ),
    )
    parser.add_argument(
        "--importance",
        type=int,
        choices=(1, 2, 3),
        help=Phrase("配合 add：分量，3 最重", "with add: 3 is most"),
    )
    parser.add_argument(
        "--yes",
        "-y",
        action="store_true",
        help=Phrase("配合 forget：不再询问", "with forget: do not ask"),
    )
    parser.add_limit(500, Phrase("条", "lines"))


def run(options: Namespace) -> int | None:
    match options.action, options.words:
        case "show", []:
            show(options, "profile.read", _render, limit=options.limit)
        case "add", [_, *_] as words:
            given = {key: each for key in ("subject", "importance") if (each := vars(options)[key])}
            kind = "instruction" if options.instruction else "fact"
            show(options, "profile.add", _saved, id=_id(), text=" ".join(words), kind=kind, **given)
        case "correct", [fact_id, _, *_] as words:
            show(
                options, "fact.correct", _saved, id=_id(), fact_id=fact_id, text=" ".join(words[1:])
            )
        case "weigh", [fact_id, "1" | "2" | "3" as importance]:
            show(options, "fact.reweigh", _changed, fact_id=fact_id, importance=int(importance))
        case "lift", [fact_id]:
            show(options, "fact.lift", _changed, fact_id=fact_id)
        case "forget", [fact_id] if fact_id.startswith("fac_"):
            return forget.run(Namespace(**vars(options) | {"subject": [fact_id], "dry_run": False}))
        case _:
            raise Invalid(
                _USAGE,
                zh="`kin profile` 后面可以跟：add 内容、correct 编号 内容、weigh 编号 1|2|3、"
                "lift 编号 或 forget 编号",
            )
    return None


def _id() -> str:
    return f"profile:{uuid4().hex}"


def _render(profile: Json, loc: Localizer) -> Iterator[str]:
    facts = [fact for section in profile["sections"] for fact in section["facts"]]
    for section in profile["sections"]:
        yield section["heading"]
        for fact in section["facts"]:
            text = one_line(fact["text"]) if fact["in_prompt"] else f"({one_line(fact['text'])})"
            yield f"  {'*' * fact['importance']:3} {text}  {fact['id']}"
    if not facts:
        yield loc(_EMPTY)
    if not all(fact["in_prompt"] for fact in facts):
        yield loc(_LEFT_OUT)
    if profile["truncated"]:
        yield loc(_MORE)


def _saved(result: Json, loc: Localizer) -> list[str]:
    return [loc(_SAVED, fact_id=result["fact_id"])]


def _changed(fact: Json, loc: Localizer) -> list[str]:
    return [loc(_LIFTED if fact["state"] == "withdrawn" else _CHANGED, text=one_line(fact["text"]))]
