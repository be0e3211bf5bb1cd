"""Tool calls that a model wrote into its text, where its server should have parsed them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

# DeepSeek's, in both of its spellings; the Hermes style of Qwen, GLM and most local models; and
# those of MiniMax, Mistral, Llama, Qwen's coders and Claude.
OPENING = re.compile(
    r"</?[｜|]+ ?(?:DSML|tool[▁_]call)|</?(?:minimax:)?tool_call>|\[TOOL_CALLS\]"
    r"|<\|python_tag|<function(?:=|_calls>)"
)

_INVOKE = re.compile(r'DSML[｜|]+invoke name="(\w+)">(.*?)</[｜|]+DSML[｜|]+invoke>', re.DOTALL)
_PARAMETER = re.compile(r'parameter name="(\w+)" string="(true|false)">(.*?)</[｜|]', re.DOTALL)
_HERMES = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)
_AS_JSON = re.compile(r'"name\\?": ?\\?"(\w+)\\?",\s*\\?"(?:arguments|parameters)\\?":')
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def is_in(text: str) -> bool:
    """Whether the text holds markup, even inside a JSON string that escapes its characters."""
    return bool(OPENING.search(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)))


def writes_call(text: str, tools: Iterable[str]) -> bool:
    """Whether the text holds a call of one of these tools as bare JSON, with no markup."""
    return not set(_AS_JSON.findall(text)).isdisjoint(tools)


def calls_in(text: str) -> list[tuple[str, str]]:
    """Returns each call's name and its arguments as JSON, or none unless all can be read."""
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        return [(name, json.dumps(given, ensure_ascii=False)) for name, given in _calls(text)]
    return []


def _calls(text: str) -> Iterator[tuple[str, object]]:
    for name, inside in _INVOKE.findall(text):
        found = _PARAMETER.findall(inside)
        yield (
            name,
            {key: raw if is_text == "true" else json.loads(raw) for key, is_text, raw in found},
        )
    for call in map(json.loads, _HERMES.findall(text)):
        yield str(call["name"]), call["arguments"]
