"""Words a place in a file, and a kind of record that is left out, in the home's language.

Both are English inside, since `--json` and the counts go by them.
"""

import re

from config.language import Language

_PLACE = re.compile(r"(?:conversation (\d+)(?:, |$))?(?:(line|row|message) (\d+))?$")
_UNITS = {"line": "行", "row": "行", "message": "条消息"}
_OF_TYPE = "messages of type "
_LEFT_OUT = {
    "conversations marked not to be remembered": "标为不要记住的对话",
    "discarded branches": "弃用的分支",
    "forwarded messages, which are someone else's words": "转发的消息（是别人的话）",
    "hidden messages": "隐藏的消息",
    "links, files and quotations": "链接、文件和引用",
    "messages marked not to be remembered": "标为不要记住的消息",
    "messages without text, such as pictures": "图片等没有文字的消息",
    "other chats": "其他聊天",
    "pictures": "图片",
    "reasoning and other inner workings": "思考过程等内部内容",
    "service messages": "系统通知",
    "stickers": "表情",
    "system and tool messages": "系统和工具的消息",
    "system or hidden messages": "系统或隐藏的消息",
    "videos": "视频",
    "voice messages": "语音",
}


def place_name(place: str, language: Language) -> str:
    """Words the numbers at the end of a place. What comes before them is a name from the file."""
    return _PLACE.sub(_numbered, place, count=1) if language == "zh" else place


def left_out_name(cause: str, language: Language) -> str:
    if language != "zh":
        return cause
    if cause.startswith(_OF_TYPE):
        return f"类型为 {cause.removeprefix(_OF_TYPE)} 的消息"
    return _LEFT_OUT[cause]


def _numbered(place: re.Match[str]) -> str:
    conversation, unit, number = place.groups()
    within = f"第 {conversation} 段对话" if conversation else ""
    return within + (f"第 {number} {_UNITS[unit]}" if unit else "")
