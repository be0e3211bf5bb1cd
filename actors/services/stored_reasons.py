"""Puts a stored reason into plain words of the home's language, when it is shown.

A job's error, a bubble's note and some ledger reasons are stored in English, which programs read.
Translating them on the way out also serves older rows, and a home whose language has changed.
"""

import re
from functools import cache

from actors.services import outside_reasons
from config.language import Language, Phrase
from kind.channels import BOTS, bot
from kind.executors import briefs
from kind.mind.contact import gate
from store.db import database, faults

# The English of each is the stored text. The first match decides. A `{cause}` is put into plain
# words in its turn.
_TRANSLATED = (
    *outside_reasons.CHANNELS,
    faults.NO_ROOM,
    faults.DAMAGED,
    database.LOCKED,
    database.BUSY,
    Phrase("它一直没能做完", "it never finished"),
    Phrase("这项工作的记录损坏了", "its row was damaged"),
    Phrase("有一条记录损坏了", "a record is damaged: {detail}"),
    Phrase("消息 {id} 已损坏", "source {id} is damaged"),
    Phrase("它依据的消息都读不出来", "none of its sources can be read"),
    Phrase("kin.db 写不进去", "kin.db could not be written: {detail}"),
    Phrase("今天的 token 预算用完了", "today's token budget is spent"),
    Phrase("正在休息，等你说话再继续", "resting until the owner writes"),
    Phrase(
        "还有程序在读 kin.db，忘掉的内容要等它读完才能抹去",
        "a reader of kin.db still holds the forgotten text in view",
    ),
    Phrase(
        "损坏的副本里可能还留着已忘掉的内容，请删除 {paths}",
        "forgotten text may remain in a damaged copy; delete {paths}",
    ),
    # Messages
    Phrase("{channel} 渠道已经移除了", "{channel} is no longer set up"),
    Phrase("{channel} 现在发不了", "{channel} cannot take it now"),
    Phrase("{channel} 无法确认是否送达", "{channel} cannot say whether it arrived"),
    Phrase("文件在检查之后被改动过", "the file has changed since it was checked"),
    Phrase("文件读不出来", "the file cannot be read: {detail}"),
    Phrase("它不是普通文件", "it is not a plain file"),
    Phrase("这件作品已经不作数了", "the work no longer stands"),
    # Decisions that the rules overruled
    Phrase("没有哪个念头到了可以说的时候", "it names no desire that is ready to be said"),
    Phrase("读了它，来回答一个问题", "read for a question"),
    # Models
    Phrase("按意思索引出了问题：{cause}", "embedding: {cause}"),
    Phrase("语音转文字出了问题：{cause}", "transcription: {cause}"),
    *outside_reasons.OTHERS,
    Phrase("{variable} 里没有密钥", "{variable} does not hold a key"),
    Phrase("服务返回了错误 {status}", "the endpoint answered {status}"),
    Phrase("{name} 的回答没法用", "{name} gave no usable answer: {detail}"),
    Phrase("{name} 没有写出回复", "{name} wrote no reply"),
    Phrase("{name} 没有描述这张图", "{name} gave no description"),
    Phrase("{provider} 不处理这段内容", "{provider} filtered the content"),
    Phrase("{provider} 中途放弃了", "{provider} gave up: {detail}"),
    Phrase("{provider} 没有给出正常的回答", "{provider} did not answer with a completion"),
    Phrase(
        "{provider} 的密钥里有不该有的字符",
        "the key for {provider} holds a character that no key has",
    ),
    Phrase("{provider} 不认这个密钥", "{provider} answered HTTP {status}: the key was refused"),
    Phrase(
        "{provider} 的账户余额不足", "{provider} answered HTTP {status}: the account has no balance"
    ),
    Phrase(
        "{provider} 找不到这个模型，名字或地址可能写错了",
        "{provider} answered HTTP {status}: there is no such model or address",
    ),
    Phrase(
        "{provider} 的模型的上下文窗口装不下",
        "{provider} answered HTTP {status}: the prompt does not fit the model's context window",
    ),
    Phrase("{provider} 太忙，或限制了调用频率", "{provider} answered HTTP 429"),
    Phrase("{provider} 返回了错误（HTTP {status}）", "{provider} answered HTTP {status}"),
    # The dashboard
    Phrase(
        "{address} 已被别的程序占用；请在 kin.toml 的 web.listen 里换一个端口",
        "web.listen: {address}: Address already in use {detail}",
    ),
    Phrase(
        "web.listen：没有权限使用 {address}", "web.listen: {address}: Permission denied {detail}"
    ),
    Phrase("web.listen：{address} 用不了（{detail}）", "web.listen: {address}: {detail}"),
    Phrase(
        "{address} 已被别的程序占用；请在 KIN_WEB_LISTEN 里换一个端口",
        "KIN_WEB_LISTEN: {address}: Address already in use {detail}",
    ),
    Phrase("KIN_WEB_LISTEN：{address} 用不了（{detail}）", "KIN_WEB_LISTEN: {address}: {detail}"),
    # The network
    Phrase("迟迟没有回应", "no answer in time"),
    Phrase("对方没有确认送达", "HTTP {status} with no message_id"),
    Phrase("对方返回了错误（HTTP {status}）", "HTTP {status}"),
    # What a consolidation turned down
    Phrase("引用了没给它看的消息", "it cites a message that was not shown"),
    Phrase("没有新的依据", "it cites nothing new"),
    # What a review of growth turned down
    Phrase(
        "引用的是一句抱怨，不能当作支持",
        "evidence {id} is a complaint, which corrects and never supports",
    ),
    Phrase(
        "导入的历史记录检验不了预测", "evidence {id} is imported history, which tests no prediction"
    ),
    Phrase("依据发生在预测之前", "evidence {id} is not later than the prediction"),
    Phrase(
        "笔记、文档和内部事件不算经历", "a note, a document or an internal event is no experience"
    ),
    Phrase(
        "只有你的话或回执才能证实预测",
        "only the owner's words or a receipt can confirm a prediction",
    ),
    Phrase(
        "只是重复了猜想原有的依据", "that only repeats the evidence that the hypothesis came from"
    ),
    Phrase(
        "你否认过它，不能凭旧的依据再提",
        "the owner disowned {id}, which cannot return on the old evidence",
    ),
    # What keeps a task from starting
    Phrase("还没有设置模型", "the built-in executor needs a model for the explore role"),
    Phrase(
        "reach.roots 里还没有可以读的文件夹",
        "reading the computer is off until reach.roots lists a folder",
    ),
    Phrase("你关掉了上网搜索", "the owner has turned searching the web off (the habit web_search)"),
    Phrase(
        "用 {service} 搜索，要把密钥放在 {name} 里",
        "searching with {service} needs its API key in {name}",
    ),
    Phrase("只有内置工具能保证只读你允许的文件夹", briefs.NO_COMPUTER),
    Phrase("还没有设置 explore.command", "explore.command is not set"),
    Phrase("explore.executors 里没有设置工具", "no executor is set in explore.executors"),
    Phrase(
        "找不到 {program}，或者它不能运行",
        "explore.command: {program} is not found, or not executable",
    ),
)
# Stored texts that are plain in neither language.
_REWORDED = {
    "searching the web needs one yes from the owner, {how}": Phrase(
        "你还没有同意上网搜索", "you have not yet agreed to searching the web"
    ),
    "consolidate (edit {id})": Phrase("整理记忆时记下的", "Noted while sorting memories"),
    "bind (edit {id})": Phrase("按时间归到一起", "Grouped by when it happened"),
    "mend (edit {id})": Phrase("依据有变，重新整理过", "Reworked after its evidence changed"),
    "merge (edit {id})": Phrase("合并（第 {id} 次改动）", "Merged, in change {id}"),
    "split (edit {id})": Phrase("拆分（第 {id} 次改动）", "Split, in change {id}"),
    "retract (edit {id})": Phrase("收回（第 {id} 次改动）", "Retracted, in change {id}"),
    "undo (edit {id})": Phrase("撤回了第 {id} 次改动", "Change {id} was undone"),
    "decision: the gate is shut: {causes}": Phrase(
        "本来想说，但现在不方便：{causes}", "Kin would have written, but {causes}"
    ),
    "decision: {cause}": Phrase(
        "没有照原来的决定做：{cause}", "Its decision was overruled: {cause}"
    ),
    **{str(code): phrase for code, phrase in gate.REASONS.items()},
}
_PHRASES = {phrase.en: phrase for phrase in _TRANSLATED} | _REWORDED
# A reason may also be someone's words, so a field matches no more than it must.
_WORD = r"\S+"
_TEXTS = ("advice", "cause", "causes", "detail", "how", "output", "paths", "service", "what")
_FIELDS = {"status": r"-?\d+"} | dict.fromkeys(_TEXTS, ".+?")
_NAMED = re.compile(r"([\w.-]+): (.{1,300})")  # a channel or a provider, and its failure
_EXCEPTION = re.compile(r"\w+(Error|Exception)\(")
_UNEXPECTED = Phrase(
    "Kin 内部出了错，原因记在日志里", "something went wrong inside Kin; its log has the cause"
)
_FROM = Phrase("{who}：{cause}", "{who}: {cause}")
# By the section of a review of growth, or of a consolidation.
_REFUSED = {
    "model": Phrase("模型的回答：{cause}", "The model's answer: {cause}"),
    "corrections": Phrase("一条更正：{cause}", "A correction: {cause}"),
    "outcomes": Phrase("一个预测的结果：{cause}", "A prediction's outcome: {cause}"),
    "hypotheses": Phrase("一个猜想：{cause}", "A guess: {cause}"),
    "predictions": Phrase("一个预测：{cause}", "A prediction: {cause}"),
    "changes": Phrase("一项改变：{cause}", "A change: {cause}"),
    **dict.fromkeys(("fact", "facts"), Phrase("一条事实：{cause}", "A fact: {cause}")),
    **dict.fromkeys(("person", "people"), Phrase("一个人物：{cause}", "A person: {cause}")),
    **dict.fromkeys(("event", "events"), Phrase("一个事件：{cause}", "An event: {cause}")),
    **dict.fromkeys(("edge", "edges"), Phrase("一条关联：{cause}", "A link: {cause}")),
    **dict.fromkeys(("volume", "volumes"), Phrase("一个篇章：{cause}", "A volume: {cause}")),
    "summary": Phrase("一段摘要：{cause}", "A summary: {cause}"),
}
_UNLISTED = Phrase("内容或依据不合要求", "{cause}")
_OTHER = Phrase("出错了（{text}）", "{text}")


def plain(text: str, language: Language) -> str | None:
    """Returns the plain words for a stored text, or None if it is not one that is listed."""
    named = _NAMED.fullmatch(text)
    who, cause = named.groups() if named else ("", "")
    if who not in BOTS and (said := _listed(text, language)):
        return said
    if cause and (said := _refusal(who, cause, language) or plain(cause, language)):
        return _FROM.say(language, who=who, cause=said)
    return None


def reason(text: str, language: Language) -> str:
    """Words a ledger's reason. One that is not listed is someone's own words, and is kept."""
    return plain(text, language) or text


def refused(text: str, language: Language) -> str:
    """Words an item of a model's answer that was turned down, stored as "section: cause"."""
    section, _, cause = text.partition(": ")
    said = plain(cause, language) or _UNLISTED.say(language, cause=cause)
    if item := _REFUSED.get(re.split(r"[ .]", section)[0]):  # as in "fact 2" or "facts.text"
        return item.say(language, cause=said)
    return _FROM.say(language, who=section, cause=said) if cause else text


def failure(text: str, language: Language) -> str:
    """Words a job's error or a bubble's note. One that is not listed is still given."""
    if _EXCEPTION.match(text):
        return _UNEXPECTED.say(language)
    return plain(text, language) or _OTHER.say(language, text=text)


def _listed(text: str, language: Language) -> str | None:
    for template, phrase in _PHRASES.items():
        if found := _pattern(template).fullmatch(text):
            fields = found.groupdict()
            if cause := fields.get("cause"):
                fields["cause"] = plain(cause, language) or cause
            if causes := fields.get("causes"):
                each = (plain(cause, language) or cause for cause in causes.split(", "))
                fields["causes"] = Phrase("；", "; ").say(language).join(each)
            return phrase.say(language, **fields)
    return None


def _refusal(channel: str, cause: str, language: Language) -> str | None:
    """Words a platform's refusal, which may end with its code in brackets."""
    own = (each for name, adapter in BOTS.items() if name == channel for each in adapter.REFUSALS)
    for refusal in (*own, bot.TOO_FAST, bot.SERVER_FAILED):
        if found := re.fullmatch(re.escape(refusal.cause.en) + r"(?: \((.+)\))?", cause):
            return refusal.error(found[1] or "").say(language)
    return None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    def group(field: re.Match[str]) -> str:
        return f"(?P<{field[1]}>{_FIELDS.get(field[1], _WORD)})"

    return re.compile(re.sub(r"\\{(\w+)\\}", group, re.escape(template)), re.DOTALL)
