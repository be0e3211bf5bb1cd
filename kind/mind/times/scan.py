"""Cuts a text into its terms of time: at each place, the longest form that matches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from kind.mind.times import clocks, days, lengths, repeats
from kind.mind.times.terms import Day, Form, Nonsense, Role, Term, Today

_FORMS = (*lengths.FORMS, *days.FORMS, *clocks.FORMS, *repeats.FORMS)
_BETWEEN_DAYS = re.compile(r"(?:[\s,(的]|\b(?:on|of|the)\b)*")
# What stands before and after a day to give it a role.
_ROLES = (
    (
        Role.EXCEPT,
        r"(?:除了|不包括|\b(?:except|but not|(?<=day )but|excluding)(?: for)?(?: on)? )",
        "(?:[以之]?外)?",
    ),
    (Role.EXCEPT, "", "除外"),
    (Role.EXCEPT, "(?<=[, ])", r"就?(?:(?:不用|不要|不|别)(?:叫|提醒)?我?|算)了?(?!\w)"),
    (Role.UNTIL, r"(?:一?直到|持续到|截止到?|\b(?:until|till|through) )", "(?:为止)?"),
    (Role.UNTIL, "到", "为止|结束"),
    (
        Role.FROM,
        r"(?:从|\b(?:starting|beginning|from)(?: from| on)? )",
        "(?:起(?!床)|开始| on(?:wards?)?(?=,|$))?",
    ),
    (Role.FROM, "", "起(?![床来飞])|开始"),
)


def scan(text: str, today: date) -> list[Term]:
    """Returns the terms in order. Days that go together, as 下个月 and 5号 do, are one term."""
    found: list[Term] = []
    for term in matches(text, _FORMS, Today(today)):
        last = found[-1] if found else term
        if (
            found
            and isinstance(last.meaning, Day)
            and isinstance(term.meaning, Day)
            and _BETWEEN_DAYS.fullmatch(text, last.end, term.start)
            and (day := days.joined(last.meaning, term.meaning))
        ):
            found[-1] = Term(last.start, term.end, text[last.start : term.end], day)
        else:
            found.append(term)
    edges = [0, *(term.end for term in found)]
    return [_with_role(term, text, edge) for term, edge in zip(found, edges, strict=False)]


def matches(text: str, forms: Sequence[Form], today: Today) -> Iterator[Term]:
    ahead = [(match, read) for pattern, read in forms if (match := re.search(pattern, text))]
    while ahead:
        match, read = min(ahead, key=lambda each: (each[0].start(), -each[0].end()))
        try:
            meaning = read(match, today)
        except (OverflowError, ValueError):
            meaning = Nonsense()
        end = match.end()
        yield Term(match.start(), end, match[0], meaning)
        ahead = [
            (later, read)
            for each, read in ahead
            if (later := each if each.start() >= end else each.re.search(text, end))
        ]


def without(text: str, terms: Iterable[Term]) -> str:
    """Blanks out the terms, so that positions carry over."""
    for term in terms:
        text = text[: term.start] + " " * (term.end - term.start) + text[term.end :]
    return text


def _with_role(term: Term, text: str, edge: int) -> Term:
    for role, before, after in _ROLES if isinstance(term.meaning, Day) else ():
        opening = re.compile(f"{before}$").search(text, edge, term.start)
        if opening and (closing := re.compile(after).match(text, term.end)):
            start, end = opening.start(), closing.end()
            return Term(start, end, text[start:end], term.meaning, role)
    return term
