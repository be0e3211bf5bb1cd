"""The commands that the owner can type in any chat."""

import re
from typing import NamedTuple

from config.language import Language, Phrase

# Each name, without its slash, and the one line that a menu shows for it.
COMMANDS: dict[str, Phrase] = {
    "help": Phrase("看看有哪些命令", "List the commands"),
    "retry": Phrase("把上一条回复重说一遍", "Write the last reply again"),
    "undo": Phrase("撤回上一轮对话", "Take back the last exchange"),
    "forget": Phrase("忘掉某件事，后面写上关键词", "Forget something: add the words to look for"),
    "profile": Phrase("看看记住了你的哪些事", "Show what is remembered about you"),
    "reminders": Phrase("看看还有哪些提醒", "List your reminders"),
    "why": Phrase("上一条消息为什么这么说", "Explain the last message"),
    "pause": Phrase("暂停主动联系", "Stop writing first"),
    "resume": Phrase("恢复主动联系", "Start writing first again"),
}
# The first of each is the one that /help shows.
CHINESE_NAMES: dict[str, tuple[str, ...]] = {
    "start": ("开始", "開始"),
    "help": ("帮助", "幫助", "命令"),
    "retry": ("重试", "重試", "重说", "重說", "重来", "重來"),
    "undo": ("撤回", "撤销", "撤銷"),
    "forget": ("忘掉", "忘记", "忘記"),
    "profile": ("档案", "檔案", "资料", "資料"),
    "reminders": ("提醒",),
    "why": ("为什么", "為什麼"),
    "pause": ("暂停", "暫停"),
    "resume": ("恢复", "恢復", "继续", "繼續"),
}
_TAKE_WORDS = ("start", "forget", "pause")  # Telegram's links put a word after /start
_CHINESE = {alias: name for name, aliases in CHINESE_NAMES.items() for alias in aliases}
_NAMED = _CHINESE | {name: name for name in CHINESE_NAMES}
# Chinese needs no space after the name. Telegram may add the bot's name.
_COMMAND = re.compile(
    rf"[/／](?:(?P<en>[a-z]+)(?:@\w+)?(?=[\s.!?。！？]*$|\s)|(?P<zh>{'|'.join(_CHINESE)})(?!\S*/))",
    re.IGNORECASE,
)


class Command(NamedTuple):
    name: str
    words: str
    language: Language | None  # where the name shows it: the English ones serve both


def read(text: str) -> Command | None:
    """Returns the command that a message is. "/usr/bin" and "/why is it blue?" are none."""
    text = text.strip()
    found = _COMMAND.match(text)
    if not (found and (name := _NAMED.get((found["en"] or found["zh"]).lower()))):
        return None
    words = text[found.end() :].strip(" \t\n\u3000:：.!?。！？")
    if words and name not in _TAKE_WORDS:
        return None
    return Command(name, words, "zh" if found["zh"] else None)
