"""Extracts the owner's own words from a chat client's request.

The request has no ids. It is the whole history, wrapped in the client's prompts, and it may be the
client's own utility request. So a message is recognized by digests of its place in that history.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from hashlib import sha256
from itertools import takewhile
from typing import Literal, NamedTuple

from config.language import Phrase

# Opens the reply to a message that is held, and so comes back in the app's history and its logs.
NOT_YET = Phrase(
    "（Kin 分不清这次哪些话是你说的、哪些是应用加的，所以还没记下，也没有据此设提醒。"
    "你在这里再发一条消息，Kin 就能分清并补记。）",
    "(Kin cannot tell your words from the app's this time, so it has remembered nothing and set no "
    "reminder yet. Your next message here settles that.)",
)

_OPENING_CHARS = 400  # a utility request identifies itself at its start
_COMPARED_CHARS = 1000
_QUOTED_CHARS = 30
_DENIAL = re.compile(r"[不没别未]|\b(?:not|no|never)\b|n['’]t\b", re.IGNORECASE)
_ALIKE = 0.6
_LONGEST_RUN = 20

# How the stock prompts of these clients begin.
_UTILITY = re.compile(
    r"[\s\[]*(?:"
    # Open WebUI: titles, tags, follow-ups, queries, completion, tools, emoji, merged answers
    r"### Task:\s+(?:Generate (?:a concise|1-3 broad|a detailed prompt)|Suggest \d-\d relevant"
    r"|Analyze the chat history|You are an autocompletion system)"
    r"|Available Tools: \[|Your task is to reflect the speaker's likely"
    r"|You have been provided with a set of responses"
    # Cherry Studio: titles, search queries, translation
    r"|总结给出的会话|總結給出的會話|你是一名擅长会话的助理|Summarize the conversation into a title"
    r"|You are an AI question rephraser|You are a translation expert\. Your only task"
    # Any client: a title for the chat itself
    r"|(?:Generate|Create|Write) an? [^\n]{0,40}title[^\n]{0,40} (?:this|the) (?:chat|conversation)"
    r"|请?(?:为|给|根据)(?:以上|上述|下面的?|以下)(?:对话|会话)[^\n]{0,20}标题"
    # SillyTavern: summaries, emotions, impersonation
    r"|(?:Ignore previous instructions|Pause your roleplay)\. "
    r"(?:Summarize the most important|Classify the emotion)"
    r"|Write your next reply (?:from the point of view of|as) )"
)
# What clients want for their own display, and how they point at the chat that it is for.
_LABEL = re.compile(
    r"\b(?:title|tags|follow-up questions|suggested (?:replies|responses|questions)"
    r"|summary|summari[sz]e|emotion|sentiment)\b"
    r"|标题|標題|标签|標籤|总结|摘要|情绪|(?:后续|推荐|建议)的?(?:问题|回复)",
    re.IGNORECASE,
)
_THE_CHAT = re.compile(
    r"\b(?:this|our|the above) (?:chat|conversation)\b|\b(?:chat|conversation) (?:above|so far)\b"
    r"|\bstory so far\b|\bthe last (?:message|reply)\b|(?:上一|最后一)条(?:消息|回复)"
    r"|(?:以上|上述|上面|本次|当前|这段)的?(?:对话|對話|会话|會話|聊天)",
    re.IGNORECASE,
)
_QUOTED_HISTORY = re.compile(r"^<chat_history>$", re.MULTILINE)
_SPEAKER = r"""\w["'*]{0,2}[:：>\]][\s"'*]{0,4}"""
_DUMPED_HISTORY = re.compile(r'\s*\[\s*\{\s*"role"\s*:')
_CONTINUE_WORDS = "Continue (?:your last|the following|the story)"
_CONTINUE = re.compile(rf"\s*\[{_CONTINUE_WORDS}")
# Brackets alone prove nothing: owners type [微笑] and [leans closer].
_INSTRUCTION = re.compile(
    rf"\[(?:Start a new|Example Chat|{_CONTINUE_WORDS}"
    r"|Write (?:your|the) next|System [Nn]ote|Author's [Nn]ote).*\]",
    re.DOTALL,
)
_MERGED_INSTRUCTION = re.compile(
    r"\n\n(?=\[(?:Continue (?:your|the) |Write (?:your|the) next|System [Nn]ote|Author's [Nn]ote))"
)
# What is wrapped around a question when the client has searched for it: start, opening, closing.
_WRAPPERS = (
    ("### Task:", "<user_query>", "</user_query>"),
    ("### Task:", "</context>", None),
    ("Please answer the question based on the reference", "## My question is:", "## Reference Mat"),
)
_TOOLS_NOTE = "\n#### Tools Available\n"
_CONNECTION_CHECK = [("system", "test"), ("user", "hi")]


class Line(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class UserTurn:
    """A message in the user's role, with what surrounds it."""

    text: str
    before: Sequence[Line]  # the dialogue, without the client's instructions
    after: Sequence[Line]  # everything

    @cached_property
    def history_id(self) -> str:
        return _digest([*self.before, self.text])

    @cached_property
    def place_id(self) -> str:
        """A digest of the last exchange only, which survives the client's trimming of history."""
        return _digest(self.before[-2:])

    @property
    def exchange_id(self) -> str:
        return _digest([self.place_id, self.text])

    @property
    def opens_chat(self) -> bool:
        return all(line.role != "user" for line in self.before)

    @property
    def appended(self) -> int:
        return sum(line.role == "user" for line in self.after)

    @property
    def prefills(self) -> list[str]:
        return [line.text for line in self.after if line.role == "assistant"]

    @property
    def asks_to_continue(self) -> bool:
        return any(line.role != "assistant" and _CONTINUE.match(line.text) for line in self.after)

    @property
    def asks_for_a_label(self) -> bool:
        """Whether it asks for a title, a summary or the like for the chat, as an owner may too."""
        opening = self.text[:_OPENING_CHARS]
        return bool(_LABEL.search(opening) and _THE_CHAT.search(opening))

    def transcribes(self, asked: str, reply: str) -> bool:
        """Whether it opens a chat, and quotes that exchange under its speakers' names."""
        openings = (each.strip().partition("\n")[0][:_QUOTED_CHARS] for each in (asked, reply))
        return self.opens_chat and all(
            re.search(_SPEAKER + re.escape(each), self.text) for each in openings
        )

    def previous(self) -> tuple["UserTurn", str] | None:
        """Returns the turn before this one, and the reply to it as the client shows it now."""
        asked = [n for n, line in enumerate(self.before) if line.role == "user"]
        if not asked:
            return None
        reply = self.before[asked[-1] + 1 :]
        turn = UserTurn(self.before[asked[-1]].text, self.before[: asked[-1]], reply)
        return turn, "\n\n".join(line.text for line in reply)


def is_utility_request(lines: Sequence[Line]) -> bool:
    """Whether the client itself is asking, e.g. for a title. Earlier turns are ignored."""
    answered = [n for n, line in enumerate(lines[:-1]) if line.role == "assistant"]
    last_asked = max((n for n, line in enumerate(lines) if line.role == "user"), default=0)
    start = max((n for n in answered if n < last_asked), default=0)
    framing = [*(line for line in lines[:1] if line.role == "system"), *lines[start:]]
    parts = (
        part
        for line in framing
        if line.role != "assistant"
        for part in _MERGED_INSTRUCTION.split(line.text)
    )
    if list(lines) == _CONNECTION_CHECK or any(_UTILITY.match(p[:_OPENING_CHARS]) for p in parts):
        return True
    alone = lines[last_asked].text if lines and not answered else ""
    return bool(_QUOTED_HISTORY.search(alone) or _DUMPED_HISTORY.match(alone))


def dialogue(lines: Sequence[Line]) -> list[tuple[int, Line]]:
    """Returns what was said, with each line's index, and without the client's instructions."""
    return [
        (n, Line(line.role, typed(line.text) if line.role == "user" else line.text.strip()))
        for n, line in enumerate(lines)
        if line.role == "assistant"
        or (line.role == "user" and not _INSTRUCTION.fullmatch(line.text.strip()))
    ]


def last_user_turns(lines: Sequence[Line]) -> list[UserTurn]:
    """Returns the last run of messages in the user's role, oldest first."""
    said = dialogue(lines)
    spoken = [line for _, line in said]
    turns: list[UserTurn] = []
    for index, (n, line) in reversed(list(enumerate(said))):
        if line.role == "user" and len(turns) < _LONGEST_RUN:
            turns.insert(0, UserTurn(line.text, spoken[:index], lines[n + 1 :]))
        elif turns:
            break
    return turns


def reply_in(following: Sequence[Line]) -> str:
    """Returns the reply with which these lines begin, if they do."""
    said = (line for _, line in dialogue(following))
    return "\n\n".join(line.text for line in takewhile(lambda e: e.role == "assistant", said))


def typed(text: str) -> str:
    """Returns a message without what the client has wrapped around it."""
    for start, opening, closing in _WRAPPERS:
        if text.lstrip().startswith(start) and opening in text:
            text = text.rpartition(opening)[2]
            text = text.partition(closing)[0] if closing else text
            break
    return _MERGED_INSTRUCTION.split(text.partition(_TOOLS_NOTE)[0])[0].strip()


def without_notice(reply: str) -> str:
    """Returns a reply without `NOT_YET`, which is the daemon's and not Kin's own words."""
    for notice in NOT_YET:
        reply = reply.replace(f"{notice}\n\n", "").replace(notice, "")
    return reply


def same_words(one: str, other: str) -> bool:
    return "".join(one.split()) == "".join(other.split())


def words_id(text: str) -> str:
    return _digest(["".join(without_notice(text).split())])


def reply_digest(turn_id: str, text: str) -> str:
    """Returns a digest that is equal for replies to one turn with the same words."""
    return _digest([turn_id, "".join(without_notice(text).split())])


def is_edit(old: str, new: str) -> bool:
    """Whether `new` is similar enough to be an edit of `old`, and not another subject."""
    return SequenceMatcher(None, old[:_COMPARED_CHARS], new[:_COMPARED_CHARS]).ratio() >= _ALIKE


def keeps_meaning(old: str, new: str, words: Iterable[str]) -> bool:
    """Whether `new` only fixes a slip in `old`, and leaves its denials and these words alone."""
    same_words = all(word in new for word in words if word in old)
    return same_words and is_edit(old, new) and _DENIAL.findall(old) == _DENIAL.findall(new)


def _digest(parts: Sequence[object]) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:24]
