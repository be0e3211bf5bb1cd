"""`kin pause`: pauses proactive contact for a while, until a time, or until `kin resume`."""

from argparse import Namespace
from datetime import UTC

from config.language import Phrase
from kind.cli import times
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show
from kind.client import Invalid

_UNTIL = Phrase(
    "{at} 之前，Kin 不会主动找你。回复照常。", "Kin will not write first until {at}. Replies go on."
)
_OPEN_ENDED = Phrase(
    "在你运行 `kin resume` 之前，Kin 不会主动找你。回复照常。",
    "Kin will not write first until `kin resume`. Replies go on.",
)


def configure(parser: Parser) -> None:
    parser.add_argument(
        "duration",
        metavar="DURATION",
        nargs="*",
        help=Phrase("暂停多久，如 90m、1h30m、3d 或 2小时", "such as 90m, 1h30m, 3d or 2小时"),
    )
    parser.add_argument(
        "--until",
        metavar="TIME",
        help=Phrase(
            "暂停到何时，如 18:00 或 2026-03-09T09:00；不写时区就按 Kin 的时区",
            "such as 18:00 or 2026-03-09T09:00, in the home's zone unless it names one",
        ),
    )
    parser.epilog = Phrase(
        "两个都不写，就一直暂停到你运行 `kin resume`。",
        "With neither, the pause lasts until `kin resume`.",
    )


def run(options: Namespace) -> None:
    if options.duration and options.until is not None:
        raise Invalid("give a duration or --until, not both", zh="时长和 --until 只能给一个")
    now, until = times.home_now(options), None
    if options.duration:
        until = (now.astimezone(UTC) + times.duration(" ".join(options.duration))).isoformat()
    elif options.until is not None:
        until = times.moment(options.until, now).isoformat()
    show(options, "contact.pause", _render, until=until)


def _render(pause: Json, loc: Localizer) -> list[str]:
    return [loc(_UNTIL, at=loc.time(pause["until"])) if pause["until"] else loc(_OPEN_ENDED)]
