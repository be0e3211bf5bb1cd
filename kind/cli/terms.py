"""Chinese for the codes in the socket's results. English shows a code as it is."""

from config.language import Language
from kind import job_names
from kind.cli.terminal import Terms, term

MESSAGE_KINDS: Terms = {
    "proactive": "主动",
    "reply": "回复",
    "reminder": "提醒",
    "notice": "通知",
}
DELIVERY: Terms = {
    "pending": "正在发",
    "unsent": "等待发送",
    "sending": "发送中",
    "accepted": "已送达",
    "partial": "送达了一部分",
    "unconfirmed": "不确定是否送达",
    "rejected": "被拒收",
    "cancelled": "已取消",
    "reported": "宿主说已送达",
}
_JUDGES: Terms = {"owner": "你", "rules": "规则", "daemon": "规则", "host": "宿主"}
CONCERNS_AND_DESIRES: Terms = {
    "active": "惦记着",
    "easing": "缓和了",
    "wanted": "想做",
    "in_progress": "正在做",
    "waiting": "在等",
}
RHYTHM: Terms = {
    "awake": "醒着",
    "settling": "慢慢静下来",
    "drowsy": "有点困",
    "resting": "在休息",
    "roused": "被叫醒了",
    "recovering": "正在缓过来",
    "forming": "还在形成",
    "formed": "已经形成",
}
GRAPH: Terms = {
    "person": "人物",
    "event": "事件",
    "sitting": "一次聊天",
    "volume": "篇章",
    "finding": "发现",
    "share": "分享",
    "work": "作品",
    "raised": "提起了",
    "took_part": "参与了",
    "told": "讲了",
    "knows": "认识",
    "led_to": "引出了",
    "changed": "改变了",
    "related": "关联到",
    "part_of": "属于",
}
ACTIONS: Terms = {
    "abandon": "放弃",
    "accepted": "发出",
    "amend": "修改",
    "apply": "生效",
    "appraise": "评估",
    "archive": "放下",
    "ask": "问了",
    "bind": "归入",
    "cancel": "取消",
    "cancelled": "取消",
    "close": "结束",
    "compact": "收拢",
    "complete": "完成",
    "compress": "缩写",
    "consolidate": "整理",
    "correct": "更正",
    "create": "产生",
    "deliver": "送出",
    "demote": "退回假设",
    "dispute": "你说不对",
    "draft": "起草",
    "ease": "缓和",
    "end": "结束",
    "establish": "确立",
    "execute": "开始做",
    "expire": "过期",
    "fall_due": "到了时候",
    "fire": "提醒了",
    "forget": "依据被忘掉",
    "join": "归到一起",
    "keep": "先留着",
    "lapse": "失效",
    "lift": "收回",
    "make": "做成",
    "mend": "修补",
    "merge": "合并",
    "move": "变动",
    "observe": "看到",
    "offer": "想给你",
    "open": "接下",
    "propose": "提出",
    "rebase": "随成长调整",
    "rebuild": "重建",
    "refuse": "没有通过",
    "register": "登记",
    "rejected": "被拒收",
    "release": "放开",
    "reopen": "重新惦记",
    "repeat": "再来一次",
    "report": "记下结果",
    "reroute": "换了渠道",
    "resolve": "了结",
    "restore": "重新作数",
    "resume": "继续",
    "retire": "不再用",
    "retract": "收回",
    "revert": "撤回",
    "review": "待复核",
    "revise": "修订",
    "revoke": "撤销",
    "reweigh": "改了分量",
    "set": "设好",
    "skip": "跳过",
    "split": "拆分",
    "start": "着手",
    "state": "表明",
    "stay_silent": "选择不回",
    "stop": "停下",
    "summarise": "写了摘要",
    "supersede": "有了新说法",
    "tell": "讲了",
    "unconfirmed": "不确定是否送达",
    "undo": "撤回",
    "update": "更新",
    "wait": "等待",
    "withdraw": "收回",
}
HABITS: Terms = {
    "contact": "主动找你",
    "quiet_hours": "免打扰时段",
    "daily_limit": "每天最多找你几次",
    "while_unanswered": "你没回时也再发",
    "silence": "可以选择不回",
    "merge_bursts": "连发的消息一起回",
    "voice_replies": "用语音回复",
    "explore_topics": "探索的话题",
    "explore_per_week": "每周最多探索几次",
    "web_search": "上网搜索",
}
HABIT_VALUES: Terms = {"on": "开", "off": "关", "none": "不限", "paused": "已暂停"}
JOB_STATES: Terms = {
    "queued": "排队中",
    "running": "进行中",
    "parked": "等模型",
    "quarantined": "已搁置",
}
SEGMENT_FAULTS: Terms = {"mistake": "记错了", "omission": "有遗漏", "decline": "回答变差了"}
SHARE_MODES: Terms = {
    "new": "第一次讲",
    "news": "有了新进展",
    "reflection": "又想了想",
    "reminiscence": "回忆起来",
    "repeat": "又讲了一遍",
}
TASK_STEPS: Terms = {
    "request": "要求",
    "attempt": "尝试",
    "tool_result": "工具的结果",
    "delivery": "交付",
    "note": "备注",
    "executor": "执行器",
    "running": "进行中",
    "succeeded": "成功",
    "failed": "失败",
}
SIGNALS: Terms = {
    "danger": "你可能有危险",
    "serious": "在谈严肃的事",
    "busy": "你在忙",
    "asleep": "你睡了",
}
TIERS: Terms = {"hot": "热", "warm": "温", "cold": "冷"}
MEMORY_USES: Terms = {"cited": "引用过", "read": "读过", "reported": "宿主用过"}
VERDICTS: Terms = {"ok": "正常", "note": "留意", "fail": "故障"}
TRIAL_STEPS: Terms = {"plain": "对话", "schema": "格式", "tool": "工具", "picture": "看图"}
CHECKS: Terms = {
    "home": "主目录",
    "credentials": "密钥",
    "database": "数据库",
    "socket": "套接字",
    "settings": "设置",
    "persona": "人设",
    "daemon": "守护进程",
    "backup": "备份",
    "index": "搜索索引",
    "model": "模型",
    "proxy": "代理",
    "search": "上网搜索",
    "codex": "Codex",
    "kimi": "Kimi",
}


def part_name(code: str, language: Language) -> str:
    """Names an actor or a model's role. English keeps the code, which kin.toml and logs use."""
    return job_names.actor(code, language) if language == "zh" else code


def job_name(code: str, language: Language) -> str:
    return job_names.job(code, language) if language == "zh" else code


def judge_name(code: str, language: Language) -> str:
    if language == "zh" and code.startswith("model:"):
        return f"模型 {code.removeprefix('model:')}"
    return term(_JUDGES, code, language)
