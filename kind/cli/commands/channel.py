"""`kin channel`: lists, adds, pairs and removes chat platforms."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from config.channels import PLATFORMS, Channels, PlatformName
from config.language import Phrase
from kind.channels import BOTS, setup
from kind.cli import channel_setup
from kind.cli.first_run import settings_of, write_default_config
from kind.cli.launch import ensure_running
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, say, show, table, warn
from kind.client import Client, Invalid
from kind.home import Home
from kind.mind.contact.pairing import CODE_TTL

_POLL_S = 0.3

_CONNECTING = Phrase("正在连接……", "Connecting…")
_SEND_CODE = Phrase(
    "在 {minutes} 分钟内，把这个配对码私聊发给机器人：{code}",
    "Within {minutes} minutes, send the bot this code in a direct chat: {code}",
)
_PAIRED = Phrase(
    "配对成功。Kin 主动找你时依次用：{order}。", "Paired. Kin writes first by: {order}."
)
_REMOVED = Phrase(
    "已移除 {name} 和它的凭证。聊过的话都还在。",
    "Removed {name} and its credentials. What was said there is kept.",
)
_NONE = Phrase("还没有聊天渠道；试试 `kin channel add`。", "None yet; try `kin channel add`.")
_UP, _DOWN = Phrase("已连接", "connected"), Phrase("连接中", "connecting")
_OWNED, _UNPAIRED = Phrase("已配对", "paired"), Phrase("未配对", "not paired")
_WINDOW = Phrase("{at} 之前还能发 {sends} 条", "{sends} sends left until {at}")
_SHUT = Phrase("等你先发消息", "shut until you write")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "verb",
        nargs="?",
        choices=("list", "add", "pair", "remove"),
        default="list",
        help=Phrase(
            "`add` 接收机器人的凭证并配对；`pair` 只给一个新的配对码",
            "`add` takes a bot's credentials and pairs with it; `pair` only gives a new code",
        ),
    )
    parser.add_argument(
        "name",
        nargs="?",
        type=str.lower,
        choices=PLATFORMS,
        help=Phrase("聊天平台", "the platform"),
    )
    parser.add_argument(
        "--base-url",
        metavar="URL",
        help=Phrase(
            "用于 `add`，例如 Lark 是 https://open.larksuite.com",
            "for `add`, such as https://open.larksuite.com for Lark",
        ),
    )


def run(options: Namespace) -> None:
    if options.verb == "list":
        show(options, "channel.list", _render)
    elif options.name is None:
        names = ", ".join(PLATFORMS)
        raise Invalid(f"say which to {options.verb}: {names}", zh=f"请指明是哪个平台：{names}")
    else:
        {"add": _add, "pair": _pair, "remove": _remove}[options.verb](options)


def _render(result: Json, loc: Localizer) -> Iterator[str]:
    def row(view: Json) -> list[str]:
        connection = loc.worded(view, "fault") or loc(_UP if view["connected"] else _DOWN)
        window = loc(_SHUT) if view["sends_left"] == 0 and view["paired"] else ""
        if view["sends_left"]:
            window = loc(_WINDOW, sends=view["sends_left"], at=loc.time(view["shuts_at"]))
        return [view["name"], loc(_OWNED if view["paired"] else _UNPAIRED), connection, window]

    return table(map(row, result["channels"])) if result["channels"] else iter([loc(_NONE)])


def _add(options: Namespace) -> None:
    home, name = Home(options.home), options.name
    if not home.settings.exists():
        say(*write_default_config(home))
    settings = settings_of(home)
    try:
        platform = setup.settings_for(name, settings.channels, options.base_url)
    except ValueError:
        usual = setup.settings_for(name, Channels()).base_url
        raise Invalid(
            f"--base-url takes an address such as {usual}",
            zh=f"--base-url 需要一个 {usual} 这样的地址",
        ) from None
    channel_setup.add(name, platform, home, settings.language, has_address=bool(options.base_url))
    _pair(options)


def _pair(options: Namespace) -> None:
    home, name = Home(options.home), options.name
    ensure_running(home)
    with Client(home.path) as kin:
        loc, code = Localizer(kin.call("status")), kin.call("channel.pair", name=name)["code"]
        if step := BOTS[name].ONCE_CONNECTED:
            say(loc(_CONNECTING))
            _await(kin, name, lambda view: view["connected"] or not view["invitation"])
            say(loc(step))
        say(loc(_SEND_CODE, minutes=CODE_TTL.seconds // 60, code=code))
        _await(kin, name, lambda view: view["paired"] and not view["invitation"])
    settings_of(home)  # names a mistake that was made in kin.toml meanwhile
    say(loc(_PAIRED, order=", ".join(setup.prefer(name, home))))


def _await(kin: Client, name: PlatformName, done: Callable[[Json], object]) -> None:
    last_fault = None
    while True:
        views = {each["name"]: each for each in kin.call("channel.list")["channels"]}
        if (view := views.get(name)) and done(view):
            return
        if not view or view["invitation"] != "open":
            cause = "the code has expired, or too many wrong ones were tried"
            raise Invalid(
                f"{cause}; `kin channel pair {name}` gives another",
                zh=f"配对码已过期，或者输错的次数太多；运行 `kin channel pair {name}` 再要一个",
            )
        if view["fault"] and view["fault"] != last_fault:
            last_fault = view["fault"]
            warn(f"{name}: {view.get('fault_text') or last_fault}")
        time.sleep(_POLL_S)


def _remove(options: Namespace) -> None:
    home, name = Home(options.home), options.name
    settings = settings_of(home)
    setup.require(name, settings)
    ensure_running(home)
    with Client(home.path) as kin:
        setup.remove(name, home)
        kin.call("channel.unpair", name=name)
    say(_REMOVED.say(settings.language, name=name))
