"""Install advice for optional extras. Kin is on no index, so the advice uses its clone."""

from config.language import Language, Phrase

_ADVICE = Phrase(
    "请带上 {extra} 重装 Kin：在它的源码目录里运行 `{command}`",
    "install Kin again with the {extra} extra, as by `{command}` in its clone",
)


def how_to_add(extra: str, language: Language = "en") -> str:
    return _ADVICE.say(language, extra=extra, command=f"pipx install --force '.[{extra}]'")
