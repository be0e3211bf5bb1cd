"""What the owner calls each actor, model role and kind of job."""

from config.language import Language, Phrase

ACTORS = {
    "indexer": Phrase("收录消息", "Filing messages"),
    "embedder": Phrase("看图、听语音、按意思索引", "Seeing, hearing, indexing by meaning"),
    "consolidator": Phrase("整理记忆", "Sorting memories"),
    "sender": Phrase("发送消息", "Sending"),
    "lock_reviewer": Phrase("检查任务", "Checking on tasks"),
    "auditor": Phrase("自我复盘", "Looking at itself"),
    "explorer": Phrase("探索和创作", "Exploring and making"),
    "responder": Phrase("写消息", "Writing"),
    "evaluator": Phrase("体会和思量", "Taking things in"),
    "ticker": Phrase("看时间", "Keeping time"),
}
# A model's role goes by the name of its actor.
ROLES = {
    "appraise": ACTORS["evaluator"],
    "reply": ACTORS["responder"],
    "consolidate": ACTORS["consolidator"],
    "review": ACTORS["lock_reviewer"],
    "explore": ACTORS["explorer"],
    "audit": ACTORS["auditor"],
    "vision": ACTORS["embedder"],
}
JOBS = {
    "add_cues": Phrase("给事实补上线索", "Adding cues to facts"),
    "appraise": Phrase("体会新消息", "Taking in new messages"),
    "audit": Phrase("每日复盘", "The daily review"),
    "commit": Phrase("记下体会", "Noting what it took in"),
    "commit_impression": Phrase("记下第一印象", "Noting a first impression"),
    "compact": Phrase("写前情提要", "Writing a recap"),
    "compose": Phrase("写一条主动消息", "Writing to you first"),
    "compress": Phrase("缩写长文", "Shortening a long text"),
    "consolidate": Phrase("整理最近的对话", "Sorting recent talk"),
    "consolidate_history": Phrase("整理导入的记录", "Sorting imported history"),
    "daily_backup": Phrase("每日备份", "The daily backup"),
    "decide_share": Phrase("决定要不要分享发现", "Deciding whether to share a finding"),
    "deliver": Phrase("发送一条消息", "Sending a message"),
    "disown": Phrase("重新考虑一个特质", "Reconsidering a trait"),
    "embed": Phrase("重试按意思索引", "Indexing by meaning again"),
    "erase": Phrase("从数据库里抹去忘掉的内容", "Erasing forgotten words from the database"),
    "erase_backups": Phrase("从备份里抹去忘掉的内容", "Erasing forgotten words from backups"),
    "erase_log": Phrase("抹去忘掉的内容留下的痕迹", "Erasing the last traces of forgotten words"),
    "erase_media": Phrase("删除忘掉的附件", "Deleting forgotten attachments"),
    "erase_runs": Phrase("删除忘掉的探索文件", "Deleting forgotten explorations' files"),
    "fire": Phrase("发出提醒", "Sending a reminder"),
    "forget": Phrase("忘掉消息", "Forgetting messages"),
    "gather": Phrase("收集待整理的消息", "Gathering messages to sort"),
    "index": Phrase("收录消息", "Filing messages"),
    "inspect": Phrase("检查作品", "Checking a work"),
    "look": Phrase("自己想一想", "Thinking things over"),
    "mend": Phrase("修复搜索索引", "Repairing the search index"),
    "perceive": Phrase("查看附件", "Reading an attachment"),
    "plan_ahead": Phrase("做计划", "Making plans"),
    "preview_forget": Phrase("列出将要忘掉的内容", "Listing what would be forgotten"),
    "pursue": Phrase("探索或创作", "Exploring or making something"),
    "read_statements": Phrase("记下你说的事", "Noting what you said of yourself"),
    "recompact": Phrase("重写前情提要", "Rewriting a recap"),
    "refill": Phrase("重建搜索索引", "Rebuilding the search index"),
    "replay_queries": Phrase("检验回忆的效果", "Testing recall"),
    "reply": Phrase("回复你", "Replying to you"),
    "review": Phrase("检查任务是否完成", "Checking whether a task is done"),
    "review_step": Phrase("检查计划的一步", "Checking a step of a plan"),
    "summarise": Phrase("写摘要", "Writing a summary"),
    "sweep": Phrase("按意思索引", "Indexing by meaning"),
    "tick": Phrase("看看有什么到了时候", "Seeing what is due"),
    "word_routine": Phrase("写定时消息", "Writing a scheduled message"),
}
_EXECUTORS = {"builtin": "内置工具", "codex": "Codex", "kimi": "Kimi", "command": "自定义程序"}


def actor(name: str, language: Language) -> str:
    """Names an actor or a model role."""
    return labels(language).get(name, name)


def labels(language: Language) -> dict[str, str]:
    return {name: phrase.say(language) for name, phrase in (ACTORS | ROLES).items()}


def job(kind: str, language: Language) -> str:
    """Names a kind of job. A damaged row's kind may be anything, and is left as it is."""
    return JOBS[kind].say(language) if kind in JOBS else kind


def executor(name: str, language: Language) -> str:
    """Names an executor. English keeps the code, which kin.toml uses."""
    return _EXECUTORS.get(name, name) if language == "zh" else name
