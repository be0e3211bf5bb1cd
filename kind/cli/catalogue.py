"""The table of commands, each with its summary and its group in `kin --help`."""

from typing import NamedTuple

from config.language import Phrase

GROUPS = (
    _DAILY := Phrase("日常", "Every day"),
    _SETUP := Phrase("设置", "Setting up"),
    _MEMORY := Phrase("记忆", "Memory"),
    _MIND := Phrase("心情与成长", "Feelings and growth"),
    _DOINGS := Phrase("在做的事", "Doings"),
    _CARE := Phrase("备份与维护", "Backups and repairs"),
    _PROGRAMS := Phrase("给其他程序用", "For other programs"),
)


class Command(NamedTuple):
    group: Phrase
    summary: Phrase


COMMANDS = {
    "init": Command(
        _SETUP,
        Phrase(
            "写入 kin.toml 和 persona.toml（已有的不动）。",
            "Write kin.toml and persona.toml, where they are missing.",
        ),
    ),
    "chat": Command(
        _DAILY,
        Phrase(
            "和 Kin 聊天。Kin 没在运行会自动启动。",
            "Talk with Kin. Starts the daemon if none runs.",
        ),
    ),
    "model": Command(
        _SETUP,
        Phrase(
            "选一个模型，填好密钥，并试试能不能用。",
            "Pick a model, give it its key, and check that it works.",
        ),
    ),
    "demo": Command(
        _SETUP,
        Phrase(
            "在临时目录里，看一段虚构的一周生活。",
            "Watch a made-up week, played in a temporary home.",
        ),
    ),
    "dashboard": Command(
        _DAILY,
        Phrase(
            "在浏览器里打开面板。Kin 没在运行会自动启动。",
            "See Kin's mind in a browser. Starts the daemon if none runs.",
        ),
    ),
    "status": Command(
        _DAILY,
        Phrase(
            "查看运行状况、模型、预算和排队的工作。",
            "Show the daemon's health, models, budget and queues.",
        ),
    ),
    "state": Command(
        _MIND, Phrase("查看 Kin 的感受、心事和念头。", "Show Kin's scores, concerns and desires.")
    ),
    "recall": Command(_DAILY, Phrase("搜索说过的话。", "Search what was said.")),
    "context": Command(
        _PROGRAMS,
        Phrase(
            "查看某一轮对话里，模型会读到什么。", "Show what a model would be told for one turn."
        ),
    ),
    "why": Command(
        _MIND,
        Phrase(
            "把感受、心事、念头或消息追溯到你的原话。",
            "Trace a score, concern, desire or message back to your words.",
        ),
    ),
    "outbox": Command(
        _MIND,
        Phrase(
            "列出 Kin 最近发的消息，以及有没有送到。",
            "List Kin's latest messages and what became of them.",
        ),
    ),
    "pause": Command(
        _DAILY,
        Phrase("让 Kin 暂时别主动找你。回复照常。", "Stop Kin from writing first. Replies go on."),
    ),
    "resume": Command(
        _DAILY,
        Phrase("结束暂停，并重试暂停了的模型。", "End a pause, and try a paused model again."),
    ),
    "import": Command(
        _SETUP, Phrase("从文件导入以前的聊天记录。", "Add past messages from a file.")
    ),
    "persona": Command(
        _SETUP,
        Phrase("用角色卡生成人设（persona.toml）。", "Make persona.toml from a character card."),
    ),
    "read": Command(
        _MEMORY,
        Phrase("读一条原话和它的上下文。", "Read an original message, and those around it."),
    ),
    "profile": Command(
        _MEMORY,
        Phrase(
            "查看 Kin 对你的了解，或者添加、更正、收回一条。",
            "Show what Kin knows of you, or add, correct, reweigh or lift a line.",
        ),
    ),
    "facts": Command(
        _MEMORY,
        Phrase(
            "列出 Kin 现在或某一天知道的事实。", "List what Kin has learned, now or as of a date."
        ),
    ),
    "events": Command(
        _MEMORY,
        Phrase(
            "列出事件和篇章，以及它们的摘要。", "List events and volumes, with their summaries."
        ),
    ),
    "graph": Command(
        _MEMORY,
        Phrase(
            "查看人和事之间的关联，或者修改关联。",
            "Show how people and events are linked, or mend a link.",
        ),
    ),
    "consolidate": Command(
        _MEMORY,
        Phrase(
            "估算整理导入的消息要花多少钱，或者开始整理。",
            "Show what consolidating imported messages would cost, or begin.",
        ),
    ),
    "tiers": Command(
        _MEMORY,
        Phrase("查看或撤销记忆冷热分层的试行。", "Show the hot and cold trial, or undo it."),
    ),
    "memory": Command(
        _MEMORY, Phrase("查看 memory.md，或者往里添一段。", "Show or add to memory.md.")
    ),
    "hook": Command(
        _PROGRAMS,
        Phrase(
            "给编程助手的提示钩子提供记忆文件和上下文。",
            "Give a coding agent's prompt hook the memory files and context.",
        ),
    ),
    "correct": Command(
        _MEMORY,
        Phrase(
            "更正一条消息、一个事实或一种理解。", "Correct a message, a fact or an understanding."
        ),
    ),
    "forget": Command(
        _MEMORY,
        Phrase("抹去消息，连同由它得来的一切。", "Erase messages and all that rests on them."),
    ),
    "export": Command(
        _CARE,
        Phrase(
            "把 Kin 的全部内容导出成文件，以后可以再导入。",
            "Write everything Kin holds to a file that can be imported.",
        ),
    ),
    "backup": Command(_CARE, Phrase("做一份备份，不用停下 Kin。", "Copy the home while Kin runs.")),
    "restore": Command(_CARE, Phrase("从备份恢复。", "Put a backup in place.")),
    "channel": Command(
        _SETUP,
        Phrase(
            "连接手机上的聊天软件，或者查看连接状况。",
            "Set up a chat app on your phone, or show how each is doing.",
        ),
    ),
    "habits": Command(
        _SETUP,
        Phrase(
            "查看或撤销在聊天里改过的习惯和偏好。",
            "Show or undo the habits and preferences changed in chat.",
        ),
    ),
    "segments": Command(
        _MEMORY,
        Phrase(
            "查看对话的分段和前情提要。",
            "Show the conversation's segments and what a compaction keeps.",
        ),
    ),
    "tasks": Command(
        _DOINGS,
        Phrase(
            "列出、新建或结束任务，查看工作锁。",
            "List, open or close tasks, and show the work lock.",
        ),
    ),
    "reminders": Command(
        _DAILY,
        Phrase(
            "列出、添加、改期、推迟或取消提醒。", "List, add, move, snooze or cancel reminders."
        ),
    ),
    "explorations": Command(
        _DOINGS,
        Phrase(
            "列出探索和发现，或者停下一次探索。",
            "List explorations and their findings, or stop one.",
        ),
    ),
    "observations": Command(
        _DOINGS,
        Phrase("列出 Kin 在这台电脑上读过什么。", "List what Kin has read on this computer."),
    ),
    "shares": Command(
        _DOINGS, Phrase("查看哪些发现已经告诉过你。", "Show which findings have been told.")
    ),
    "works": Command(
        _DOINGS,
        Phrase(
            "列出 Kin 的作品，或者查一个文件的来历。",
            "List what Kin has made, or trace a file back to its making.",
        ),
    ),
    "plans": Command(
        _DOINGS,
        Phrase("列出计划和步骤，或者放弃一个计划。", "List plans and their steps, or abandon one."),
    ),
    "methods": Command(
        _DOINGS,
        Phrase(
            "列出管用的方法，以及在哪些情况下管用。", "List what has worked, and in which cases."
        ),
    ),
    "growth": Command(
        _MIND,
        Phrase(
            "查看特质、预测、改变和依据，或者撤回一项。",
            "Show traits, predictions and changes with their evidence, or undo one.",
        ),
    ),
    "bond": Command(
        _MIND, Phrase("查看等级、称号和共同的回忆。", "Show the level, titles and shared moments.")
    ),
    "jobs": Command(
        _CARE, Phrase("列出或重试没做完的后台工作。", "List unfinished jobs, or retry them.")
    ),
    "reindex": Command(
        _CARE, Phrase("根据消息重建搜索索引。", "Rebuild the search index from the messages.")
    ),
    "doctor": Command(
        _CARE,
        Phrase(
            "检查设置、主目录、守护进程和模型。",
            "Check the settings, the home, the daemon and the model.",
        ),
    ),
    "mcp": Command(
        _PROGRAMS,
        Phrase(
            "通过标准输入输出，把 Kin 的工具提供给 MCP 客户端。",
            "Serve Kin's tools to an MCP client over stdio.",
        ),
    ),
    "service": Command(
        _SETUP,
        Phrase(
            "让 systemd 或 launchd 保持 Kin 一直运行（用户级服务）。",
            "Have systemd or launchd keep Kin running, as your own service.",
        ),
    ),
    "stop": Command(_DAILY, Phrase("停止 Kin。", "Stop the daemon.")),
}
