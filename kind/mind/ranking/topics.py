"""Everyday topics, which link a fact to a message that shares no word with it.

"I'm a nurse" and "where do I work?" both speak of work. A model's cues do this better, but these
need no model. The topics are part of a fact's search keys: after a change, reindex.
"""

from functools import cache

from kind.mind.ranking.forms import form_of, is_han, plain, terms_of
from kind.mind.ranking.query import is_common, spans_words
from kind.mind.text.words import terms

_TOPICS = {
    "food": """eat food meal breakfast lunch dinner snack dessert restaurant cafe cook recipe dish
        cuisine menu takeaway hungry diet vegan vegetarian gluten dairy meat seafood shellfish
        fish peanut nut spicy sweet fruit vegetable cheese bake
        吃 饭 菜 餐 饿 辣 肉 外卖 零食 甜品 蛋糕 火锅 海鲜 虾 花生 水果 素食 口味 美食 夜宵 烧烤""",
    "drink": """drink coffee tea caffeine alcohol wine beer cocktail bar milk juice sober
        喝 咖啡 茶 酒 饮料 牛奶""",
    "work": """work job career office boss colleague coworker company salary employer profession
        nurse doctor teacher engineer programmer developer designer lawyer accountant freelance
        工作 上班 下班 加班 公司 单位 职业 老板 同事 工资 跳槽 入职 辞职 实习 护士 医生 老师
        工程师 程序员 设计师 律师 会计""",
    "study": """learn study school college university course class lecture exam textbook student
        degree major tutor lesson teach
        学习 上学 读书 学校 大学 课 考试 考研 学生 专业 读研 教材""",
    "home": """live house apartment flat rent move neighbourhood neighborhood hometown city
        furniture decor room garden
        住 搬家 搬到 房 老家 城市 小区 家具 装修""",
    "family": """family mother mom mum father dad parent sister brother son daughter child kid baby
        grandmother grandma grandfather grandpa
        家人 家里 妈 爸 父母 姐 妹 哥 弟 儿子 女儿 孩子 奶奶 爷爷 外婆 外公""",
    "partner": """wife husband partner girlfriend boyfriend married wedding anniversary single
        老婆 老公 对象 女朋友 男朋友 女友 男友 结婚 约会 单身 纪念日""",
    "pets": """pet cat dog kitten puppy animal vet bird rabbit hamster fur
        宠物 猫 狗 动物 兔 仓鼠""",
    "health": """health sick ill medicine medication pill pain hospital allergy allergic asthma
        diabetes migraine symptom injury
        健康 身体 病 药 疼 医院 过敏 哮喘 体检 不舒服""",
    "sleep": "sleep bed bedtime insomnia nap wake 睡 失眠 熬夜 起床 作息",
    "exercise": """exercise workout gym fitness sport run swim yoga hike cycling football soccer
        basketball tennis cardio
        运动 锻炼 健身 跑步 游泳 瑜伽 爬山 骑车 球 减肥""",
    "travel": """travel trip vacation holiday visit tour tourist sightseeing destination hotel
        hostel resort accommodation beach abroad
        旅游 旅行 度假 假期 出差 景点 酒店 民宿 出国""",
    "transport": """transport transportation commute drive car bus train subway taxi flight fly
        plane airport boat ferry bike vehicle
        交通 通勤 车 地铁 高铁 飞机 机票 船""",
    "music": """music song album band singer concert playlist listen jazz rock pop rap classical
        piano guitar
        音乐 歌 乐队 专辑 演唱会 钢琴 吉他""",
    "stories": """movie film cinema tv series watch book novel read author fiction genre horror
        comedy documentary anime podcast
        电影 电视 剧 小说 书 阅读 动漫 综艺 恐怖片 纪录片""",
    "games": "game gaming console puzzle chess multiplayer 游戏 桌游 手游 棋",
    "clothes": """wear clothes clothing outfit dress shirt shoe jacket fashion fabric wool leather
        skincare makeup skin hair perfume
        穿 衣 裙 裤 鞋 护肤 化妆 皮肤 头发 香水""",
    "money": "money budget savings invest debt loan afford 钱 预算 理财 贷款 存款",
    "devices": "phone laptop computer tablet gadget device headphones camera 手机 电脑 耳机 相机",
    "self": "name age birthday born 名字 生日 岁 年龄 多大 出生",
}
# Too frequent in chat to show that two texts are about the same thing.
_FILLER = """
    ok okay yes yeah yep no nope not don t didn doesn isn won oh ah wow haha lol hey hi hello bye
    thanks thank please sorry sure good great nice cool fine well awesome amazing best better really
    actually maybe quite much many more most lot bit little one thing something anything nothing
    everything way time day today tomorrow yesterday now still always never ever last next year week
    morning night soon later get go come make take give know think see say tell want need like
    look try let help find use feel mean sound guess recommend recommendation suggest suggestion tip
    idea advice new other out off over down only even because right glad happy love
    talk chat back busy funny around during before after while
    今天 明天 昨天 现在 刚才 最近 以前 以后 去年 今年 早上 晚上 早安 晚安 其实 真的 觉得 感觉 知道
    谢谢 可以 没有 有点 一下 一点 一些 一次 一直 事情 东西 时候 怎样 已经 还是 不错 好的 没事 推荐
    建议 告诉 喜欢 非常 特别 比较 应该 可能 如何 需要 请问 再见 拜拜 收到 明白 确实 当然
    回来 回头 随便 聊聊 聊天 先不 干嘛 在吗 见
"""
FILLER = frozenset(form_of(_FILLER).split())


def topics_of(form: str) -> set[str]:
    """The topics that a text in search form speaks of."""
    words, long_words = _words()
    found = {topic for term in terms_of(form) for topic in words.get(term, ())}
    return found.union(*(words[word] for word in long_words if word in form))


@cache
def _words() -> tuple[dict[str, list[str]], list[str]]:
    """Each word's topics, and the Chinese words that are longer than any term."""
    words: dict[str, list[str]] = {}
    for topic, text in _TOPICS.items():
        for word in form_of(text).split():
            words.setdefault(word, []).append(topic)
    return words, [word for word in words if is_han(word) and len(word) > 2]


def key_words(text: str) -> list[str]:
    """Returns the words, and pairs of characters, that say what a text is about."""
    found = (term for term in dict.fromkeys(terms(plain(text))) if len(term) > 1)
    return [term for term in found if is_telling(form_of(term))]


def is_telling(term: str) -> bool:
    """False for filler, and for a pair that runs across two Chinese words."""
    return not (term in FILLER or is_common(term) or (len(term) > 1 and spans_words(term)))
