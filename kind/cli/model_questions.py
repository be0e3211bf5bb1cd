"""The questions that `kin model` asks at a terminal."""

from getpass import getpass
from unicodedata import normalize

from config.language import Language, Phrase
from config.providers import PROVIDERS, Provider, provider_at
from kind.cli.terminal import plain, say, table
from kind.errors import Invalid
from kind.model_change import checked_address

_MOST_SHOWN = 30

_OTHER = Phrase("其他地址", "another address")
_PROVIDER = Phrase("用哪一家", "Provider")
_ADDRESS = Phrase("地址", "Address")
_INTERNATIONAL = Phrase(
    "在中国大陆以外开的账户，请填 {url}", "For an account opened outside mainland China: {url}"
)
_KEY = Phrase("{host} 的密钥（输入时不显示；{enter}）", "Key for {host} (not shown; {enter})")
_KEEPS = Phrase("直接回车则沿用并保存现有的", "Enter uses and saves the one at hand")
_NO_KEY = Phrase("不需要就直接回车", "Enter if it needs none")
_NAME = Phrase("模型（编号或名字）", "Model (number or name)")
_MORE = Phrase("还有 {count} 个；输入名字的一部分来筛选。", "{count} more; type part of a name.")
_NOTHING = Phrase("没有得到回答，什么都没改", "no answer was given, so nothing was changed")


def address(current: str | None, language: Language) -> str:
    choices: list[Provider | None] = [*PROVIDERS.values(), None]
    rows = [(each.label, each.base_url) for each in PROVIDERS.values()]
    rows.append((_OTHER.say(language), ""))
    say(*table((number, *row) for number, row in enumerate(rows, 1)))
    by_answer = {str(number): each for number, each in enumerate(choices, 1)} | PROVIDERS
    usual = choices.index(provider_at(current)) + 1 if current else 1
    while (answer := _ask(_PROVIDER, str(usual), language).lower()) not in by_answer:
        pass
    provider = by_answer[answer]
    if provider and not (provider.is_local or provider.international_url):
        return provider.base_url
    if provider and provider.international_url:
        say(_INTERNATIONAL.say(language, url=provider.international_url))
    unchanged = current if current and provider_at(current) == provider else None
    while True:
        given = _ask(_ADDRESS, unchanged or (provider.base_url if provider else None), language)
        try:
            return checked_address(given)
        except Invalid as error:
            say(error.say(language))


def key(host: str, has_one: bool, language: Language) -> str:
    enter = (_KEEPS if has_one else _NO_KEY).say(language)
    try:
        return getpass(plain(f"{_KEY.say(language, host=host, enter=enter)}: "))
    except EOFError:
        raise Invalid(_NOTHING.say(language)) from None


def name(listed: list[str], usual: str | None, language: Language) -> str:
    """Part of a name narrows the list. A name that is not listed is taken, since lists lag."""
    shown = listed
    while True:
        numbered = {str(number): each for number, each in enumerate(shown[:_MOST_SHOWN], 1)}
        say(*table(numbered.items()))
        if len(shown) > _MOST_SHOWN:
            say(_MORE.say(language, count=len(shown) - _MOST_SHOWN))
        answer = _ask(_NAME, usual, language)
        if answer in numbered:
            return numbered[answer]
        matching = [each for each in listed if answer.lower() in each.lower()]
        if answer in (usual, *listed) or matching in ([], shown):
            return answer
        shown = matching


def _ask(question: Phrase, usual: str | None, language: Language) -> str:
    prompt = plain(question.say(language) + (f" [{usual}]: " if usual else ": "))
    try:
        while not (answer := normalize("NFKC", input(prompt)).strip() or usual):
            pass
    except EOFError:
        raise Invalid(_NOTHING.say(language)) from None
    return answer
