"""Turns a card's book into the persona's lore. No regular expression of a card's is ever run."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from config.language import Phrase
from config.persona import LORE_TOKENS, LORE_TURNS, MAX_LORE, MAX_NAME, MAX_PROSE, Lore
from kind.importers.cards import Book, Entry
from kind.mind.text.words import count_tokens

_MAX_BYTES = 600_000  # of all entries, so that persona.toml stays within its limit
_MAX_TOKENS, _MAX_TURNS = 8_000, 20  # the most that a card may ask for
_DECORATOR = re.compile(r"^[ \t]*@@+(\w+)(.*)", re.MULTILINE)
_SLASHED = re.compile(r"/(.+)/[a-z]*")
_SYNTAX = re.compile(r"[\\\[\]^$*|]|\(\?|[.)][+?]")
_WORDS = re.compile(r"(?:\\b)?(?:\((?:\?:)?)?([\w '|-]+)\)?(?:\\b)?")  # as in \b(cat|kitten)\b
_NEGATING = (1, 2)  # SillyTavern's NOT ALL and NOT ANY, in `selectiveLogic`

_OFF = Phrase("已关闭的条目", "entries that are switched off")
_KEYLESS = Phrase("没有可用关键词的条目", "entries with no usable key")
_PATTERNS = Phrase("写成正则表达式的关键词", "keys that are regular expressions")
_TOO_LONG = Phrase("超出长度上限的条目", "entries past the limits on size")


class Taken(NamedTuple):
    constant: list[tuple[int, str]]  # each with its number in the book, and as it was written
    lore: list[Lore]
    tokens: int
    turns: int
    left_out: list[Phrase]


def take(book: Book, plain: Callable[[str], str]) -> Taken:
    """`plain` takes the macros and decorators out of a text."""
    constant, lore, room = [], list[Lore](), _MAX_BYTES
    dropped: Counter[Phrase] = Counter()
    for number, entry in sorted(enumerate(book.entries, 1), key=lambda each: -_rank(each[1])):
        decorators = dict(reversed(_DECORATOR.findall(entry.content)))  # the first of a name holds
        forced = "activate" in decorators
        if entry.enabled is False or ("dont_activate" in decorators and not forced):
            dropped[_OFF] += 1
        elif entry.constant or forced:
            constant.append((number, entry))
        elif text := plain(entry.content):
            keys = {
                name: [_words(plain(key), entry) for key in written]
                for name, written in _keys(entry, decorators).items()
            }
            dropped[_PATTERNS] += sum(each.count(None) for each in keys.values())
            words = {name: [w for ws in each for w in ws or ()] for name, each in keys.items()}
            size = len(f"{words}{text}".encode())
            if not words["keys"] or (None in keys["also"] and not words["also"]):
                dropped[_KEYLESS] += 1
            elif size > room or len(lore) == MAX_LORE or not _fits(text):
                dropped[_TOO_LONG] += 1
            else:
                room -= size
                exact = bool(entry.case_sensitive or entry.extension("case_sensitive"))
                lore.append(Lore.model_validate(words | {"text": text, "case_sensitive": exact}))
    constant.sort(key=lambda each: (each[1].insertion_order or 0, each[0]))
    asked = min(int(book.token_budget or LORE_TOKENS), _MAX_TOKENS)
    return Taken(
        [(number, entry.content) for number, entry in constant],
        lore,
        max([0, asked, *(count_tokens(each.text) for each in lore)]),  # or one could never apply
        max(1, min(int(book.scan_depth or LORE_TURNS), _MAX_TURNS)),
        [
            Phrase(f"世界书里{what.zh}（{count} 条）", f"character_book {what.en} ({count})")
            for what, count in dropped.items()
            if count
        ],
    )


def _rank(entry: Entry) -> float:
    return (entry.insertion_order or 0) if entry.priority is None else entry.priority


def _fits(text: str) -> bool:
    return len(text) <= MAX_PROSE and count_tokens(text) <= _MAX_TOKENS


def _keys(entry: Entry, decorators: dict[str, str]) -> dict[str, list[str]]:
    keys = {
        "keys": entry.keys,
        "also": decorators.get("additional_keys", "").split(","),
        "unless": decorators.get("exclude_keys", "").split(","),
    }
    if entry.selective:
        negated = entry.extension("selectiveLogic") in _NEGATING
        keys["unless" if negated else "also"] += entry.secondary_keys
    return keys


def _words(key: str, entry: Entry) -> list[str] | None:
    """Returns the words that a key stands for, or None for a pattern that is more than words."""
    # `use_regex` alone proves nothing, since apps set it on entries whose keys are plain words.
    slashed, words = _SLASHED.fullmatch(key), [key]
    if slashed or (entry.use_regex and _SYNTAX.search(key)):
        if not (choice := _WORDS.fullmatch(slashed[1] if slashed else key)):
            return None
        words = choice[1].split("|")
    return [word.strip() for word in words if 0 < len(word.strip()) <= MAX_NAME]
