"""Fits a briefing to a model's context window. The system prompt is never cut."""

import json
from collections.abc import Iterator
from typing import Any

ANSWER_TOKENS = 400  # the least that a window must leave for the answer
COMFORTABLE = 7_000  # with less room, most turns lose background

_BYTES_A_TOKEN = 4  # near enough for English, Chinese and JSON; a refusal corrects it
# In the order in which they go, each with how many of its items stay. The rest of a briefing, such
# as the owner's instructions and the message to answer, always stays.
_BACKGROUND = (
    ("your_understanding", 0),
    ("moved_by_growth", 0),
    ("established_traits", 0),
    ("open_matters", 0),
    ("volumes", 0),
    ("memories", 2),
    ("conversation", 12),
    ("earlier_conversation", 0),
    ("earlier", 0),
    ("findings", 0),
    ("facts", 4),
    ("events", 0),
    ("people", 0),
    ("memory_files", 0),
    ("lore_of_your_persona", 0),
    ("concerns", 2),
    ("desires", 2),
    ("conversation", 4),
    ("memories", 0),
    ("facts", 0),
    ("you_said_lately", 0),
    ("profile", 3),
    ("baselines", 0),
    ("conversation", 0),
    ("profile", 0),
)
_NEWEST_LAST = ("conversation", "earlier", "your_understanding", "you_said_lately")


def size(data: object) -> int:
    """Estimates the tokens of a text, or of anything that is sent as JSON."""
    text = data if isinstance(data, str) else _dumps(data)
    return len(text.encode()) // _BYTES_A_TOKEN


def fit(briefing: str, room: int) -> str:
    """Drops background until the JSON fits, or until only what must stay is left."""
    if size(briefing) <= room:
        return briefing
    for smaller in _shrinking(json.loads(briefing)):
        if size(briefing := _dumps(smaller)) <= room:
            break
    return briefing


def window_at(tokens: int) -> int | None:
    """Returns the context window of which this count is suspiciously like the limit, if any."""
    for window in (1 << power for power in range(11, 18)):
        if 0.98 * window <= tokens <= window:
            return window
        if window < tokens <= window + 8:  # Ollama may cut to half, and keep a few tokens more
            return 2 * window
    # An owner may set any round number. These are many, so the count must be all but exact.
    for step in (1024, 1000) if tokens >= 2000 else ():
        if (short := -tokens % step) <= 1:
            return tokens + short
        if 0 < (kept := tokens % (step // 2)) <= 4:
            return 2 * (tokens - kept)
    return None


def _shrinking(briefing: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name, kept in _BACKGROUND:
        part = briefing.get(name)
        while isinstance(part, list) and len(part) > kept:
            part.pop(0 if name in _NEWEST_LAST else -1)
            yield briefing
        while name == "profile" and part and len(longest := max(part.values(), key=len)) > kept:
            longest.pop()  # each subject has its most important lines first
            yield briefing
        if name in briefing and not kept:
            del briefing[name]
            yield briefing


def _dumps(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
