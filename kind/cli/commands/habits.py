"""`kin habits`: shows, sets or undoes habits, with the owner's words behind each."""

from argparse import Namespace
from collections.abc import Iterator

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, one_line, show, table
from kind.client import Invalid

_EXCERPT = 60
_UNTIL = "paused until "

_NAME = Phrase("{meaning}（{code}）", "{code}")
_PAUSED = Phrase("暂停到 {at}", "paused until {at}")
_IN_FILE = Phrase("（kin.toml 里是 {value}）", " (kin.toml has {value})")
_UNDONE = Phrase("已撤销：{name} = {value}", "Undone: {name} = {value}")


def configure(parser: Parser) -> None:
    parser.add_action(
        "show", "set", "undo", help=Phrase("查看、设置或撤销（默认 show）", "default: show")
    )
    parser.add_argument(
        "name",
        metavar="NAME",
        nargs="?",
        help=Phrase(
            "习惯的名字；undo 默认撤销最近改的那个",
            "the habit; for undo, by default the last changed",
        ),
    )
    parser.add_argument(
        "value",
        metavar="VALUE",
        nargs="?",
        help=Phrase(
            "配合 set：如 22:30-07:00、3、none、on 或 off",
            "with set: such as 22:30-07:00, 3, none, on or off",
        ),
    )


def run(options: Namespace) -> None:
    if options.action == "set" and options.value:
        show(options, "habits.set", _set, name=options.name, value=options.value)
    elif options.action == "undo" and not options.value:
        show(options, "habits.undo", _undone, name=options.name)
    elif options.action == "show" and not options.name:
        show(options, "habits.list", _render)
    else:
        raise Invalid(
            "use `kin habits set NAME VALUE`, or `kin habits undo [NAME]`",
            zh="请用 `kin habits set 名字 值`，或 `kin habits undo [名字]`",
        )


def _render(listed: Json, loc: Localizer) -> Iterator[str]:
    yield from table(
        (_name(each, loc), _value(each, loc), _origin(each, loc)) for each in listed["habits"]
    )


def _name(habit: Json, loc: Localizer) -> str:
    """Keeps the code in sight, since `kin habits set` takes it."""
    return loc(_NAME, code=habit["name"], meaning=loc.term(terms.HABITS, habit["name"]))


def _value(habit: Json, loc: Localizer) -> str:
    value = habit["value"] or "-"
    if habit["name"] == "contact" and value.startswith(_UNTIL):
        return loc(_PAUSED, at=loc.time(value.removeprefix(_UNTIL)))
    return one_line(loc.term(terms.HABIT_VALUES, value), _EXCERPT)


def _origin(habit: Json, loc: Localizer) -> str:
    said, change = habit["said"], habit["change"]
    if not change:
        return ""
    in_file = loc(_IN_FILE, value=habit["in_file"]) if habit["in_file"] else ""
    if said:
        return loc.quote(said, _EXCERPT) + in_file
    return f"{loc.time(change['at'])} {one_line(change['reason'], _EXCERPT)}{in_file}"


def _set(habit: Json, loc: Localizer) -> list[str]:
    return [f"{_name(habit, loc)} = {loc.term(terms.HABIT_VALUES, habit['value'])}"]


def _undone(habit: Json, loc: Localizer) -> list[str]:
    return [loc(_UNDONE, name=_name(habit, loc), value=_value(habit, loc))]
