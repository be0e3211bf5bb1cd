"""The stored texts that tell of a failure outside Kin: in a channel, a model or an executor.

`stored_reasons` matches them by their English, and the first match decides.
"""

from collections.abc import Iterator
from types import ModuleType

from config.language import Phrase
from kind import http
from kind.channels import failures
from kind.executors import lacks


def _listed_in(module: ModuleType) -> Iterator[Phrase]:
    public = (value for name, value in vars(module).items() if not name.startswith("_"))
    return (each for each in public if isinstance(each, Phrase))


CHANNELS = tuple(_listed_in(failures))
_MODELS = (
    Phrase("{provider} 没说完就断了", "{provider} broke off before the end of {what}"),
    Phrase("{name} 只装得下 {tokens} 个 token，不够用", "{name} has room for {tokens} tokens"),
    Phrase("内容超出了 {name} 的上下文窗口", "the prompt did not fit the window of {name}"),
    Phrase("返回的向量长短不一", "the vectors differ in length"),
    Phrase("返回的向量和文字对不上数", "the answer does not hold one vector for each text"),
    Phrase(
        "本机的向量模型需要 fastembed：请带上 embed 重装 Kin，或者设置 embedding.base_url",
        "local vectors need fastembed: {advice}",
    ),
    Phrase(
        "向量模型加载不了；请检查 embedding.name 和网络",
        "embedding.name cannot be loaded: {detail}",
    ),
    Phrase("{name} 下载或加载不了；请检查名字和网络", "{name} cannot be downloaded or loaded"),
    Phrase("用时超过了 deadline_seconds，可以把它调大", "it took longer than deadline_seconds"),
    Phrase("返回的内容里没有文字", "the answer holds no text"),
)
_EXECUTORS = (
    *_listed_in(lacks),
    Phrase(
        "{name} 出错退出了（状态 {status}）：{output}",
        "{name} ended with status {status}: {output}",
    ),
    Phrase("{name} 出错退出了（状态 {status}）", "{name} ended with status {status}"),
    Phrase("{name} 没有给出能用的结果", "{name} gave no usable result: {detail}"),
    Phrase("{name} 启动不了（{detail}）", "{name} could not be started: {detail}"),
    Phrase("程序的输出不是 UTF-8", "its output is not UTF-8"),
    Phrase(
        "程序的输出不是约定的 JSON 对象（{detail}）",
        "its output is not the JSON object expected: {detail}",
    ),
    Phrase("程序的输出里没有 `findings`", "its output has no `findings`"),
    Phrase("程序的输出超过了 8 MiB 的上限", "its output is longer than the limit of 8 MiB"),
    Phrase(
        "bubblewrap 在这里运行不了；详情见 `kin doctor`",
        "bubblewrap cannot run here, and agents.allow_unconfined is not set",
    ),
)
OTHERS = (*_EXECUTORS, *_listed_in(http), *_MODELS)
