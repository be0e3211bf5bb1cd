"""Normalizes text to its search form: one case, one script, and stemmed English words.

`重跑Gen-ITGC後, it ran` has the form `重跑 gen itgc 后 it run`.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from operator import add

from opencc import OpenCC
from Stemmer import Stemmer

from kind.mind.text.words import HAN, narrow_lower

_ACCENTS = re.compile("[\u0300-\u036f]")
_HAN_RUN = re.compile(f"[{HAN}]+")
# Thai, Lao, Burmese and Khmer put no spaces between words, and Korean joins particles to them.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff"  # without skin tones
_TOKENS = re.compile(
    f"(?P<han>[{HAN}]+)|(?P<unspaced>[{_UNSPACED}]+)|(?P<word>[^\\W_{HAN}{_UNSPACED}]+)|[{_EMOJI}]"
)
_LETTER = re.compile(f"[{HAN}{_UNSPACED}]")
_STEMMER = Stemmer("english", 0)

# A stemmer cannot see that "bought" answers "buy". Forms with a second sense are left out.
_IRREGULAR = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
    catch:caught child:children choose:chose,chosen come:came draw:drew,drawn drink:drank
    drive:drove,driven eat:ate,eaten feel:felt fight:fought find:found fly:flew,flown foot:feet
    forget:forgot,forgotten get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown
    hear:heard hold:held keep:kept know:knew,known lose:lost make:made meet:met pay:paid
    ride:rode,ridden run:ran say:said see:saw,seen sell:sold send:sent sing:sang,sung sit:sat
    sleep:slept speak:spoke,spoken spend:spent swim:swam take:took,taken teach:taught tell:told
    think:thought throw:threw,thrown tooth:teeth wake:woke wear:wore,worn win:won woman:women
    write:wrote,written
"""
_BASE = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}


class _Simplified(dict[int, str]):
    """A lazy table of single characters, so that a word has one form in every sentence."""

    def __missing__(self, code: int) -> str:
        letter = self[code] = str(_converter().convert(chr(code)))
        return letter


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


_SIMPLIFIED = _Simplified({ord("著"): "着", ord("妳"): "你"})


def plain(text: str) -> str:
    """Returns text half-width, lower-case and simplified, with punctuation, for regexes."""
    return simplified(narrow_lower(text))


def simplified(text: str) -> str:
    """Converts traditional Chinese to simplified, character by character."""
    return _HAN_RUN.sub(lambda han: han[0].translate(_SIMPLIFIED), text)


def form_of(text: str) -> str:
    return " ".join(map(form_of_token, tokens(narrow_lower(text))))


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Yields each word, emoji, and run of a script that has no spaces between its words."""
    return _TOKENS.finditer(text)


def form_of_token(token: re.Match[str]) -> str:
    run = token[0]
    if token.lastgroup == "han":
        return run.translate(_SIMPLIFIED)
    if token.lastgroup == "unspaced":  # each letter, and each pair, in order
        return " ".join([*(f"{a} {a}{b}" for a, b in pairwise(run)), run[-1]])
    return _stem(run) if token.lastgroup == "word" else run


def holds_phrase(text: str, phrase: str) -> bool:
    """Whether a text has the phrase in whole words, in any case or inflection."""
    return bool(form := form_of(phrase)) and needle(form) in f" {form_of(text)} "


def is_lone_letter(term: str) -> bool:
    """Whether it is one letter of a script in which that may be only part of a word."""
    return len(term) == 1 and _LETTER.match(term) is not None


def terms_of(form: str) -> list[str]:
    """Returns the distinct terms of a form: its words, and its characters and their pairs."""
    found: list[str] = []
    for run in form.split():
        if run.isascii() or not is_han(run):
            found.append(run)
        else:
            found += run
            found += map(add, run, run[1:])
    return list(dict.fromkeys(found))


def is_han(term: str) -> bool:
    return _HAN_RUN.match(term) is not None


def needle(form: str) -> str:
    """Returns the substring to find in a space-padded form, so that words match whole."""
    return ("" if is_han(form) else " ") + form + ("" if is_han(form[-1]) else " ")


def _stem(word: str) -> str:
    if not word.isascii():
        word = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return str(_STEMMER.stemWord(_BASE.get(word, word)))
