"""Why a model call failed, and what the owner can do about it.

Providers agree on no status for an empty balance or a filter, so a refusal's body is read too. It
is never passed on, since it may echo a key or a prompt.
"""

import re
from enum import StrEnum
from typing import NamedTuple

from config.language import Language, Phrase
from config.models import Endpoint


class Fault(StrEnum):
    NO_KEY = "no_key"
    BAD_KEY = "bad_key"
    NO_BALANCE = "no_balance"
    NOT_FOUND = "not_found"
    UNREACHABLE = "unreachable"
    OVERLOADED = "overloaded"
    TIMEOUT = "timeout"
    SERVER = "server"
    TOO_LONG = "too_long"
    FILTERED = "filtered"
    REFUSED = "refused"
    UNUSABLE = "unusable"
    # These two limit a model that does answer.
    NO_TOOLS = "no_tools"
    SMALL_WINDOW = "small_window"


class Advice(NamedTuple):
    cause: Phrase
    remedy: Phrase


_NEW_KEY = Phrase("运行 `kin model` 填入密钥。", "Run `kin model` to give it a key.")
_WAIT = Phrase(
    "一般过一会儿就好；一直这样的话，用 `kin model` 换一个。",
    "That usually passes. If it lasts, pick another model with `kin model`.",
)
_WIDEN = Phrase(
    "把窗口调到 16K 以上（Ollama：OLLAMA_CONTEXT_LENGTH；llama-server：-c），再运行 `kin resume`。",
    "Raise it to 16K or more (Ollama: OLLAMA_CONTEXT_LENGTH; llama-server: -c), then run "
    "`kin resume`.",
)
_CHECK = Phrase(
    "用 `kin doctor` 检查，或用 `kin model` 换一个。",
    "Check it with `kin doctor`, or pick another with `kin model`.",
)
ADVICE = {
    Fault.NO_KEY: Advice(
        Phrase("{provider} 需要密钥，但 Kin 没有", "{provider} needs a key, and Kin has none"),
        _NEW_KEY,
    ),
    Fault.BAD_KEY: Advice(
        Phrase("{provider} 不认这个密钥", "{provider} refuses the key"), _NEW_KEY
    ),
    Fault.NO_BALANCE: Advice(
        Phrase("{provider} 的账户余额不足", "the account at {provider} has no balance"),
        Phrase("请去充值。", "Top it up."),
    ),
    Fault.NOT_FOUND: Advice(
        Phrase(
            "{provider} 找不到模型 {name}，名字或地址可能写错了",
            "{provider} has no model {name} at that address",
        ),
        Phrase("用 `kin model` 改正名字和地址。", "Correct the name and address with `kin model`."),
    ),
    Fault.UNREACHABLE: Advice(
        Phrase("连不上 {provider}", "{provider} cannot be reached"),
        Phrase(
            "请检查网络和代理；本地模型的话，看看它开着没有。",
            "Check the network and any proxy, or that a local server is running.",
        ),
    ),
    Fault.OVERLOADED: Advice(
        Phrase("{provider} 太忙，或限制了调用频率", "{provider} is overloaded or limiting calls"),
        _WAIT,
    ),
    Fault.TIMEOUT: Advice(
        Phrase("{provider} 迟迟没有回答", "{provider} did not answer in time"),
        Phrase(
            "模型本来就慢的话，调高 model.deadline_seconds。",
            "If the model is just slow, raise model.deadline_seconds.",
        ),
    ),
    Fault.SERVER: Advice(
        Phrase("{provider} 的服务出错了", "the server at {provider} failed"), _WAIT
    ),
    Fault.TOO_LONG: Advice(
        Phrase("{name} 的上下文窗口装不下", "the prompt does not fit the context window of {name}"),
        _WIDEN,
    ),
    Fault.FILTERED: Advice(
        Phrase("{provider} 不处理这段内容", "{provider} will not handle that content"),
        Phrase("可以换个说法。", "You could put it another way."),
    ),
    Fault.REFUSED: Advice(
        Phrase("{provider} 拒绝了请求", "{provider} refused the request"), _CHECK
    ),
    Fault.UNUSABLE: Advice(Phrase("{name} 的回答没法用", "{name} gave no usable answer"), _CHECK),
    Fault.NO_TOOLS: Advice(
        Phrase(
            "{name} 不能调用工具，所以 Kin 在聊天里没法设提醒、翻记忆或做事",
            "{name} takes no tools, so in chat Kin cannot set reminders, search memory or do tasks",
        ),
        Phrase(
            "用 `kin model` 换一个支持工具的模型（llama-server 要加 --jinja）。",
            "Pick one that does with `kin model` (llama-server needs --jinja).",
        ),
    ),
    Fault.SMALL_WINDOW: Advice(
        Phrase(
            "{name} 的上下文窗口太小，Kin 只好略去不少记忆和之前的对话",
            "the context window of {name} is so small that Kin leaves out much that it knows",
        ),
        _WIDEN,
    ),
}

# The first match decides. The numbers are GLM's and SiliconFlow's codes.
_SIGNS = {
    Fault.NO_BALANCE: r"insufficient[ _](quota|balance|credits)|exceeded_current_quota|arrearage"
    r"|credit balance is too low|credits are depleted|余额不足|\"code\": ?\"?(1113|30001)\b",
    Fault.FILTERED: r"content exists risk|content[ _]filter|content_policy|data_?inspection_?failed"
    r"|moderation|flagged|\"code\": ?\"?1301\b",
    Fault.TOO_LONG: r"context[ _](length|size|window)|(prompt|input) is too long"
    r"|(?<!output )token limit|maximum number of tokens|range of input length",
    Fault.BAD_KEY: r"(valid|incorrect)[ _]api[ _]key|api[ _]key[ _](not valid|invalid)",
    Fault.NOT_FOUND: r"model[ _]not[ _](found|exist)"
    r"|model((?!tool|function).){0,80}(does not exist|not found)"
    r"|not a valid model|supported api model names|模型不存在|\"code\": ?\"?1211\b",
}
# Where an error begins to quote the request or the model, in JSON or in Python's notation.
_QUOTE = re.compile(r"""["'](input|flagged_input|failed_generation)\\?["']: ?""")
_STATUSES = {
    401: Fault.BAD_KEY,
    402: Fault.NO_BALANCE,
    403: Fault.REFUSED,
    404: Fault.NOT_FOUND,
    405: Fault.NOT_FOUND,
    413: Fault.TOO_LONG,
    429: Fault.OVERLOADED,
    503: Fault.OVERLOADED,
    529: Fault.OVERLOADED,
}


def own_words(body: str) -> str:
    """An error without what it quotes, since the owner may well write of an empty balance."""
    return _QUOTE.split(body, maxsplit=1)[0]


def diagnose(status: int, body: str) -> Fault:
    usual = _STATUSES.get(status, Fault.SERVER if status >= 500 else Fault.REFUSED)
    if status in (401, 402):
        return usual
    signs = (fault for fault, sign in _SIGNS.items() if re.search(sign, body, re.IGNORECASE))
    found = next(signs, usual)
    if usual is Fault.SERVER and found in (Fault.BAD_KEY, Fault.NOT_FOUND):
        return usual  # a gateway's own trouble, which passes with no pause
    # A rate limit may speak of tokens too.
    return usual if usual is Fault.OVERLOADED and found is not Fault.NO_BALANCE else found


def explain(fault: Fault, endpoint: Endpoint, language: Language) -> tuple[str, str]:
    """Returns the cause, as a clause, and the remedy, as a sentence."""
    cause, remedy = ADVICE[fault]
    return cause.say(language, provider=endpoint.provider, name=endpoint.name), remedy.say(language)
