"""`kin import`: adds past messages, which Kin can recall and cite but does not react to."""

import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from config.language import Language, Phrase
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.terminal import Json, one_line, report, warn
from kind.client import Client, Invalid
from kind.home import expanded
from kind.importers.dates import ORDERS
from kind.importers.file_import import FileImport, Report
from kind.importers.items import Raw
from kind.importers.survey import Choices

_READING, _IMPORTING = Phrase("正在读取", "Reading"), Phrase("正在导入", "Importing")
_CHAT = Phrase("对话：{name} ({count:,})", "Chat: {name} ({count:,})")
_FAULT = Phrase("{file}，{fault}", "{file}, {fault}")
_NO_ENCODING = Phrase(
    "“{name}”不是 gbk、big5 这样的编码名", '"{name}" is not an encoding such as gbk or big5'
)
_COST = Phrase(
    "从 {messages:,} 条消息里整理事实，大约要向 {model} 发送 {tokens:,} 个 token{price}。"
    "在你运行 `kin consolidate` 之前，什么都不会发送。",
    "Learning facts from {messages:,} messages would send about {tokens:,} tokens to "
    "{model}{price}. Nothing is sent until you start it with `kin consolidate`.",
)
_FREE = Phrase(
    "现在整理这些消息不花钱，见 `kin consolidate`。",
    "Consolidating these costs nothing now; see `kin consolidate`.",
)
_HELP = {
    "file": Phrase(
        "聊天记录、羁绊，或 `kin export` 导出的文件", "a chat, a bond, or what `kin export` wrote"
    ),
    "owner": Phrase(
        "文件没说哪个是你时，你在里面的名字；用过几个就写几次",
        "your name in the file, where it does not say; repeat it if you had several",
    ),
    "chat": Phrase("只导入这个对话；可以写多次", "take only this chat; may be repeated"),
    "order": Phrase(
        "文件里看不出时，01/02/2024 该怎么读", "how to read 01/02/2024, if the file leaves it open"
    ),
    "encoding": Phrase("不是 Unicode 时的编码，例如 gbk", "such as gbk, if it is not Unicode"),
    "dry": Phrase("只列出对话和说话的人，不保存", "list the chats and speakers, and save nothing"),
}


def configure(parser: Parser) -> None:
    add, encoding = parser.add_argument, partial(_encoding, parser.language)
    add("file", metavar="FILE", type=Path, help=_HELP["file"])
    add("--owner", metavar="NAME", action="append", help=_HELP["owner"])
    add("--chat", metavar="NAME", action="append", help=_HELP["chat"])
    add("--date-order", choices=ORDERS, help=_HELP["order"])
    add("--encoding", metavar="NAME", type=encoding, help=_HELP["encoding"])
    add("--dry-run", action="store_true", help=_HELP["dry"])
    parser.epilog = Phrase(
        "可以读微信（WeChatMsg 或 PyWxDump 的 CSV、WeFlow 的 JSON）、WhatsApp、Telegram、"
        "ChatGPT、Claude、SillyTavern、Kin JSON Lines 和羁绊的 state.json，"
        "按内容自动识别。没写时区的时间按 Kin 的时区算。导入的消息可以被回忆，但不会改变任何分数。"
        "重复导入是安全的。有问题的记录会被指出并跳过，这时退出码是 1。",
        "Reads WeChat (WeChatMsg's or PyWxDump's CSV, WeFlow's JSON), WhatsApp, Telegram, "
        "ChatGPT, Claude, SillyTavern, Kin JSON Lines and a bond's state.json, "
        "told apart by their content. "
        "A time with no zone is read in the home's. Imported messages can be recalled, "
        "and move no score. An import is safe to repeat. A faulty record is named and skipped, and "
        "the exit status is then 1.",
    )


def _encoding(language: Language, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(_NO_ENCODING.say(language, name=name)) from None
    return name


def run(options: Namespace) -> int:
    path, language = expanded(options.file), home_language(options.home)
    if path.exists() and not path.is_file():
        raise Invalid(
            f"{path} is not a plain file; give the export's own file",
            zh=f"{path} 不是普通文件；请给出导出的那个文件",
        )
    choices = Choices(tuple(options.owner or ()), tuple(options.chat or ()), options.date_order)
    with path.open("rb") as file:
        job = FileImport(file, choices, options.encoding, language, partial(_watch, language))
        if options.dry_run and job.is_export:
            raise Invalid(
                "what `kin export` wrote has no dry run", zh="`kin export` 的文件不能试运行"
            )
        if options.dry_run:
            found = job.preview()
            report(options, found.facts, *map(one_line, _preview(found, language)))
            return 0
        with Client(options.home, timeout_s=None) as kin:
            saved = job.save(kin, lambda why: warn(_FAULT.say(language, file=path.name, fault=why)))
    cost = _cost(saved.facts.get("estimate"), language)
    report(options, saved.facts, *map(one_line, saved.lines), *cost)
    return 1 if saved.facts.get("skipped") else 0


def _watch(language: Language, records: Iterable[Raw], total: int | None) -> Iterable[Raw]:
    if not sys.stderr.isatty():
        return records
    from rich.console import Console  # slow to import, and of no use in a pipe
    from rich.progress import track

    doing = (_READING if total is None else _IMPORTING).say(language)
    return track(records, doing, total, console=Console(stderr=True), transient=True)


def _preview(found: Report, language: Language) -> list[str]:
    chats = (_CHAT.say(language, name=name, count=n) for name, n in found.chats.most_common())
    return [found.lines[0], *chats, *found.lines[1:]]


def _cost(estimate: Json | None, language: Language) -> Iterator[str]:
    if estimate and estimate["model"] and estimate["messages"]:
        price = "" if estimate["usd"] is None else f" (US${estimate['usd']:,.2f})"
        yield _COST.say(language, price=price, **estimate)
    elif estimate:
        yield _FREE.say(language)
