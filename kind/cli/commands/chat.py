"""`kin chat`: talks with Kin over the local channel."""

import io
import sys
from argparse import Namespace
from contextlib import closing

from config.language import Phrase
from kind.cli.conversation import Conversation
from kind.cli.daemon_process import is_running
from kind.cli.launch import ensure_running
from kind.cli.parser import Parser
from kind.cli.terminal import say
from kind.home import Home

_STAYS = Phrase(
    "Kin 还在后台运行，它想说的话会留到下一次 `kin chat`。用 `kin stop` 可以让它停下。",
    "Kin keeps running, and what it writes waits for the next `kin chat`. `kin stop` stops it.",
)


def configure(parser: Parser) -> None:
    parser.epilog = Phrase(
        "第一次聊天时，会写入 `kin init` 要写的那些文件。聊完之后 Kin 继续在后台运行，"
        "日志在主目录的 kin.log 里。没有模型时，Kin 不回复，"
        "而是告诉你它从每句话里读出了什么。用管道输入时，一行是一条消息，"
        "答完一条再读下一条。`/help` 列出聊天命令；`/file 路径 [一句话]` 可以发图片、"
        "语音或文件，最大 6 MB。",
        "A first chat writes the files that `kin init` would. The daemon goes on running "
        "afterwards, and logs to kin.log in the home. With no model, Kin shows what it made of "
        "each message in place of a reply. Piped input is one message a line, each answered "
        "before the next. `/help` lists the chat commands, and `/file PATH [WORDS]` sends a "
        "picture, a voice note or a file of up to 6 MB.",
    )


def run(options: Namespace) -> int:
    home = Home(options.home)
    ensure_running(home)
    conversation, all_saved = Conversation(home), True
    with closing(conversation.inbox):
        if sys.stdin.isatty():
            conversation.at_keyboard()
        else:
            # Bytes that are not UTF-8 reach the daemon, which refuses that line alone.
            lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="surrogateescape")
            all_saved = conversation.from_pipe(lines)
    if is_running(home):
        say(conversation.loc(_STAYS))
    return 0 if all_saved else 1
