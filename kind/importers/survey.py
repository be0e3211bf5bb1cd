"""The first pass over a file, which finds the owner and the date order before any save."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from kind.errors import Invalid
from kind.importers.dates import DateOrder
from kind.importers.items import Given, Raw, Spoken

_LISTED = 20


class Choices(NamedTuple):
    """The owner's options for an import."""

    owners: tuple[str, ...] = ()
    chats: tuple[str, ...] = ()
    date_order: str | None = None

    def takes(self, spoken: Spoken) -> bool:
        return not self.chats or _folded(spoken.chat) in map(_folded, self.chats)


class Survey(NamedTuple):
    records: int
    owner: frozenset[str]  # the accounts or names under which the owner writes
    date_order: str | None
    chats: Counter[str]
    others: Counter[str]  # who speaks beside the owner


def person(spoken: Spoken) -> str:
    return spoken.account or spoken.speaker or ""


def survey(records: Iterable[Raw], choices: Choices) -> Survey:
    order, count = DateOrder(), 0
    chats: Counter[str] = Counter()
    speakers: Counter[tuple[str, str | None, str | None]] = Counter()
    for each in records:
        count += 1
        if isinstance(each, Spoken):
            if each.chat:
                chats[each.chat] += 1
            if not choices.takes(each):
                continue
            speakers[person(each), each.speaker, each.role] += 1
        if isinstance(each, Spoken | Given):
            order.see(each.place, each.when)
    for chat in choices.chats:
        if _folded(chat) not in map(_folded, chats):
            raise Invalid(f'no chat is named "{chat}"; the file names {listed(chats) or "none"}')
    roleless = Counter({(who, name): n for (who, name, role), n in speakers.items() if not role})
    owner = _owner(roleless, choices.owners) if roleless else frozenset()
    others: Counter[str] = Counter()
    for (who, name, role), n in speakers.items():
        if name and role != "owner" and who not in owner:
            others[name] += n
    return Survey(count, owner, choices.date_order or order.settled(), chats, others)


def listed(counts: Counter[str]) -> str:
    names = [f"{name[:60]} ({count:,})" for name, count in counts.most_common(_LISTED)]
    rest = len(counts) - len(names)
    return ", ".join(names) + (f" and {rest:,} more" if rest else "")


def _owner(speakers: Counter[tuple[str, str | None]], given: tuple[str, ...]) -> frozenset[str]:
    names: Counter[str] = Counter()
    for (who, name), count in speakers.items():
        names[name or who or "no name"] += count
    if not given:
        raise Invalid(f"say which of these is you, with --owner NAME: {listed(names)}")
    owner: set[str] = set()
    for each in given:
        found = {who for who, name in speakers if _folded(each) in (_folded(who), _folded(name))}
        if not found:
            raise Invalid(f'no one is named "{each}"; give --owner one of: {listed(names)}')
        if len(found) > 1:
            ids = ", ".join(sorted(found))
            raise Invalid(f'several people are named "{each}"; give --owner one of: {ids}')
        owner |= found
    return frozenset(owner)


def _folded(name: str | None) -> str:
    return normalize("NFKC", name or "").strip().casefold()
