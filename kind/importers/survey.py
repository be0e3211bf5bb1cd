"""The first pass over a file, which finds the owner and the date order before any save."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

from config.language import Language, Phrase
from kind.errors import Invalid
from kind.importers.dates import DateOrder
from kind.importers.items import Given, Raw, Spoken
from kind.importers.questions import Unanswered

_LISTED = 20
_COMMA, _MORE = Phrase("、", ", "), Phrase("，还有 {rest:,} 个", " and {rest:,} more")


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
            raise Invalid(
                f'no chat is named "{chat}"; the file names {listed(chats) or "none"}',
                zh=f"没有叫“{chat}”的对话；文件里有：{listed(chats, 'zh') or '无'}",
            )
    roleless = Counter({(who, name): n for (who, name, role), n in speakers.items() if not role})
    owner = _owner(roleless, choices.owners) if roleless else frozenset()
    others: Counter[str] = Counter()
    for (who, name, role), n in speakers.items():
        if name and role != "owner" and who not in owner:
            others[name] += n
    return Survey(count, owner, choices.date_order or order.settled(), chats, others)


def counted(name: str, count: int) -> str:
    return f"{name[:60]} ({count:,})"


def listed(counts: Counter[str], language: Language = "en") -> str:
    names = [counted(name, count) for name, count in counts.most_common(_LISTED)]
    rest = len(counts) - len(names)
    return _COMMA.say(language).join(names) + (_MORE.say(language, rest=rest) if rest else "")


def _owner(speakers: Counter[tuple[str, str | None]], given: tuple[str, ...]) -> frozenset[str]:
    names: Counter[str] = Counter()
    people: Counter[str] = Counter()
    for (who, name), count in speakers.items():
        names[name or who or "no name"] += count
        people[who] += count
    called = {who: name or who or "?" for who, name in speakers}
    options = {who: counted(called[who], count) for who, count in people.most_common()}
    ask, en, zh = partial(Unanswered, "owners", options), listed(names), listed(names, "zh")
    if not given:
        raise ask(
            f"say which of these is you, with --owner NAME: {en}",
            zh=f"请用 --owner 名字 指明哪个是你：{zh}",
        )
    owner: set[str] = set()
    for each in given:
        found = {who for who, name in speakers if _folded(each) in (_folded(who), _folded(name))}
        if not found:
            raise ask(
                f'no one is named "{each}"; give --owner one of: {en}',
                zh=f"没有人叫“{each}”；--owner 可以是：{zh}",
            )
        if len(found) > 1:
            ids = ", ".join(sorted(found))
            raise ask(
                f'several people are named "{each}"; give --owner one of: {ids}',
                zh=f"不止一个人叫“{each}”；--owner 可以是：{ids}",
            )
        owner |= found
    return frozenset(owner)


def _folded(name: str | None) -> str:
    return normalize("NFKC", name or "").strip().casefold()
