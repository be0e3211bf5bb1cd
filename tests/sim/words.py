"""What the owner says, in Chinese and in English."""

_WORDS = {
    "zh": {
        "who": "妈妈 老王 小林 房东 表姐 同事 导师 邻居 阿哲 外婆 室友 教练",
        "where": "苏州 西湖 公司 菜市场 图书馆 海边 地铁站 老家 夜市 山顶 医院 厨房",
        "what": "面包 吉他 相机 兰花 围棋 火锅 小说 陶艺 咖啡 自行车 毛衣 风筝 书法 猫粮",
        "how": "特别开心 有点难过 累死了 好紧张 挺无聊 很生气 想你了 笑了半天 睡不着 心里踏实",
        "event": "面试 考试 体检 答辩 手术 比赛",
        "errand": "吃药 交房租 取快递 浇花 关烤箱",
    },
    "en": {
        "who": "Mum Mia Jonas Priya Grandpa Theo Amara Luis Noor Felix Ingrid Sam",
        "where": "Leeds Lisbon work church school Oslo home camp Kyoto Dover York Quito",
        "what": "bread guitars cameras orchids chess curry novels pottery coffee kites",
        "how": "happy sad exhausted nervous bored angry lonely proud worried calm",
        "event": "interview exam checkup presentation surgery race",
        "errand": "stretch vacuum meditate recycle",
    },
}

_LINES = {
    "chat": (
        (
            "今天和{who}在{where}聊{what}，{how}",
            "{who}送了我{what}，{how}",
            "在{where}看到{what}了",
        ),
        ("Talked {what} with {who} at {where}, so {how}", "{who} is into {what}. I feel {how}"),
    ),
    "event": (
        ("我明天下午{hour}点有{event}，{how}", "后天要去{where}{event}"),
        ("I have my {event} tomorrow at {hour}pm, so {how}", "My {event} is on Friday"),
    ),
    "outcome": (("{event}结束了，{how}",), ("The {event} is over, and I am {how}",)),
    "remind": (
        ("明天早上{hour}点提醒我{errand}", "{hour}小时后提醒我{errand}"),
        ("Remind me to {errand} tomorrow at {hour}am", "Remind me in {hour} hours to {errand}"),
    ),
    "leave": (("晚安", "我去开会了，先忙"), ("Good night", "I'm busy, in a meeting")),
    "habit": (("每天最多给我发{hour}条",), ("At most {hour} messages a day",)),
    "disown": (("这不像你", "你不是这样的"), ("That's not you",)),
    "correct": (
        ("说错了，其实是{who}，在{where}",),
        ("I got that wrong: it was {who}, at {where}",),
    ),
}
ERRANDS = [errand for each in _WORDS.values() for errand in each["errand"].split()]


def line(kind, language, random):
    """Mostly in the owner's own language."""
    if random.random() < 0.15:
        language = "en" if language == "zh" else "zh"
    words = {name: random.choice(choices.split()) for name, choices in _WORDS[language].items()}
    shape = random.choice(_LINES[kind][language == "en"])
    return shape.format(hour=random.randint(2, 8), **words)


def novel(random):
    """Words that repeat no others."""
    return "".join(chr(random.randrange(0x5000, 0x9000)) for _ in range(8))
