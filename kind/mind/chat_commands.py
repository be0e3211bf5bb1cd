"""The commands that the owner can type in any chat."""

from config.language import Phrase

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
