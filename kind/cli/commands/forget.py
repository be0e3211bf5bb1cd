"""`kin forget`: previews what would be erased, asks, and erases it."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, confirm, one_line, report, say, say_json, warn
from kind.client import Busy, Client, KinError, NotFound

_ERASING_TIMEOUT_S = 120
_EXCERPT = 200
_PROFILE_LINES = 1000
_ID = re.compile(r"src_[0-9a-f]+|fac_\w+")

_WOULD_GO = Phrase("将要抹去：", "This would erase:")
_ENTRIES = Phrase(
    "另有 {deleted} 条记录随之删除，{blanked} 条去掉文字。",
    "Entries that go with it: {deleted}. Entries that lose their words: {blanked}.",
)
_NAMED = {
    "fact": Phrase("事实：{text}", "fact: {text}"),
    "node": Phrase("人或事：{text}", "person or event: {text}"),
    "reminder": Phrase("提醒：{text}", "reminder: {text}"),
}
_MEMORY = Phrase("memory.md 里的相应段落也会删去。", "Its paragraph leaves memory.md.")
_ASK = Phrase("抹去之后无法恢复。确定吗？", "This cannot be undone. Erase it?")
_KEPT = Phrase("什么都没有抹去。", "Nothing was erased.")
_GONE = Phrase("已经忘掉 {count} 条消息。", "Messages forgotten: {count}.")
_UNFINISHED = Phrase(
    "已经隐藏，磁盘上的字节还没清完：见 `kin jobs`。",
    "It is hidden, but not yet erased from the disk: see `kin jobs`.",
)
_BEYOND = Phrase("Kin 抹不到的副本：", "Copies that Kin does not erase:")
_COPIES = {
    "platform": Phrase("{name} 上的聊天记录", "the chat on {name}"),
    "provider": Phrase("发给模型服务商 {name} 的内容", "what was sent to the model at {name}"),
    "import": Phrase("导入或恢复时用的文件", "the file that it was imported or restored from"),
    "workspace": Phrase("它所在的记忆文件 {name}", "the memory file that it came from {name}"),
    "file": Phrase("文件 {name}", "the file {name}"),
    "source": Phrase("另一条消息 {name}", "the message {name}, which has some of its words"),
    "elsewhere": Phrase("导出的文件，和放在别处的备份", "exports, and backups kept elsewhere"),
}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "subject",
        metavar="ID_OR_WORDS",
        nargs="+",
        help=Phrase("消息或事实的编号，或者几个词", "ids of messages or facts, or words"),
    )
    parser.add_argument(
        "--dry-run", action="store_true", help=Phrase("只看看会抹去什么", "only show what would go")
    )
    parser.add_argument(
        "--yes",
        "-y",
        action="store_true",
        help=Phrase("不再询问，直接抹去", "erase without asking"),
    )
    parser.epilog = Phrase(
        "按词查找时，会选中一字不差地含有全部这些词的每条消息。没有终端可以询问时，"
        "不加 --yes 就什么都不会抹去。",
        "A search takes each message that has all the words, letter for letter. With no terminal "
        "to ask on, nothing is erased without --yes.",
    )


def run(options: Namespace) -> int:
    with Client(options.home, timeout_s=None) as kin:
        loc = Localizer(kin.call("status"))
        first, *also = _sources(options.subject, kin)
        if options.dry_run or not options.yes:
            preview = kin.call("source.forget", source_id=first, also=also, dry_run=True)
            if options.dry_run and options.json:
                say_json(preview)
                return 0
            if options.json:
                raise KinError(
                    "nothing was erased: --json needs --yes or --dry-run",
                    zh="什么都没有抹去：--json 要配合 --yes 或 --dry-run",
                )
            say(*_preview(preview, loc))
            if options.dry_run:
                say(*_beyond_reach(preview, loc))
                return 0
            if not sys.stdin.isatty():
                raise KinError(
                    "nothing was erased: there is no terminal to ask on, so add --yes",
                    zh="什么都没有抹去：没有终端可以询问，请加上 --yes",
                )
            if not confirm(loc(_ASK)):
                say(loc(_KEPT))
                return 1
        result = kin.call("source.forget", source_id=first, also=also)
        with suppress(Busy):
            kin.call("settle", actors=["indexer"], timeout_s=_ERASING_TIMEOUT_S)
        if any(job["kind"].startswith("erase") for job in kin.call("jobs.list")["jobs"]):
            warn(loc(_UNFINISHED))
    gone = loc(_GONE, count=len(result["sources"]))
    report(options, result, gone, *_beyond_reach(result, loc))
    return 0


def _sources(subject: list[str], kin: Client) -> list[str]:
    if all(map(_ID.fullmatch, subject)):
        return [source_id for each in subject for source_id in _source_ids(each, kin)]
    if found := kin.call("source.find", words=subject)["sources"]:
        return [each["source_id"] for each in found]
    raise NotFound(
        f"no message has the words {' '.join(subject)!r}", zh=f"没有消息含有“{' '.join(subject)}”"
    )


def _source_ids(subject: str, kin: Client) -> list[str]:
    """Returns the sources to forget. For a fact, its messages, or it would be learned again."""
    if subject.startswith("src_"):
        return [subject]
    for section in kin.call("profile.read", limit=_PROFILE_LINES)["sections"]:
        for line in section["facts"]:
            if line["id"] == subject and line["source_ids"]:
                return list(line["source_ids"])
    if cited := kin.call("why", subject=subject)["entry"]["evidence_ids"]:
        return list(cited)
    raise NotFound(f"no message is left behind {subject}", zh=f"{subject} 背后已经没有消息了")


def _preview(result: Json, loc: Localizer) -> Iterator[str]:
    yield loc(_WOULD_GO)
    yield from (f"  {loc.quote(s, _EXCERPT)}  {s['source_id']}" for s in result["sources"])
    for entry in result["named"]:
        if entry["ledger"] in _NAMED:
            yield "  " + loc(_NAMED[entry["ledger"]], text=one_line(entry["text"], _EXCERPT))
    yield loc(_ENTRIES, deleted=len(result["deleted"]), blanked=len(result["blanked"]))
    if result["memory_file"]:
        yield loc(_MEMORY)


def _beyond_reach(result: Json, loc: Localizer) -> Iterator[str]:
    yield loc(_BEYOND)
    for copy in result["beyond_reach"]:
        yield "  " + loc(_COPIES[copy["kind"]], name=loc.channel(copy["name"]))
