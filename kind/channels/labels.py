"""Kin's words for the parts of a message that are neither text nor a file."""

from config.language import Language, Phrase

CARD = Phrase("卡片", "card")
CHECKLIST = Phrase("清单", "checklist")
CONTACT = Phrase("名片", "contact")
DICE = Phrase("掷出", "rolled")
EVENT = Phrase("日程", "calendar event")
FACE = Phrase("表情", "emoji")
FILE = Phrase("文件", "file")
FOLDER = Phrase("文件夹", "folder")
FORWARDED = Phrase("转发自", "forwarded from")
GROUP = Phrase("群名片", "group invitation")
HISTORY = Phrase("转发的聊天记录", "forwarded chat history")
LOCATION = Phrase("位置", "location")
MEETING = Phrase("视频会议", "video call")
PICTURE = Phrase("图片", "picture")
POLL = Phrase("投票", "poll")
REACTION = Phrase("回应了一条消息", "reacted to a message")
RED_PACKET = Phrase("红包", "red packet")
STICKER = Phrase("贴纸", "sticker")
STORY = Phrase("动态", "story")
TASK = Phrase("任务", "task")
VIDEO = Phrase("视频", "video")
VOICE = Phrase("语音", "voice message")


def label(kind: Phrase, language: Language, *details: object) -> str:
    """Returns one line such as "[location: Home; 1.3, 103.8]". Empty details are left out."""
    said = "; ".join(" ".join(str(each).split()) for each in details if each)
    colon = "：" if language == "zh" else ": "
    return f"[{kind.say(language)}{colon}{said}]" if said else f"[{kind.say(language)}]"


def link(text: str, url: str | None) -> str:
    return f"{text} ({url})" if url and url != text else text


def quoted(text: str) -> str:
    """Marks someone else's words, which the rules then do not read as the owner's."""
    return "\n".join(f"> {line}" for line in text.splitlines())


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))
