"""What is wrong with a value, in plain words: for Kin's own validators, and for pydantic's."""

import re

from pydantic_core import ErrorDetails

from config.language import Phrase

# By pydantic's error type. The fields are those of the error's context.
_CAUSES = {
    "missing": "缺少这一项",
    "extra_forbidden": "没有这一项",
    "greater_than": "要大于 {gt}",
    "greater_than_equal": "不能小于 {ge}",
    "less_than": "要小于 {lt}",
    "less_than_equal": "不能大于 {le}",
    "finite_number": "要写一个有限的数",
    "too_short": "至少要有 {min_length} 项",
    "too_long": "最多只能有 {max_length} 项",
    "string_too_short": "至少要有 {min_length} 个字",
    "string_too_long": "最多只能有 {max_length} 个字",
    "string_pattern_mismatch": "格式不对，要符合 {pattern}",
    "string_unicode": "含有无效的 Unicode 字符",
    "enum": "只能是 {expected}",
    "literal_error": "只能是 {expected}",
    "union_tag_invalid": "{discriminator} 只能是 {expected_tags}",
    "union_tag_not_found": "缺少 {discriminator}",
    "timezone_aware": "时间要带上时区，比如 2026-03-01T15:00+08:00",
    "json_invalid": "不是有效的 JSON",
}
# For the other types, by their first word: `int` covers int_type, int_parsing and int_from_float.
_WANTED = {
    "bool": "要写 true 或 false",
    "int": "要写整数",
    "float": "要写数字",
    "string": "要写成加引号的文字",
    "path": "要写成加引号的路径",
    "date": "要写日期，比如 2026-03-01",
    "time": "要写时刻，比如 15:00",
    "datetime": "要写日期和时间，比如 2026-03-01T15:00+08:00",
    **dict.fromkeys(("list", "tuple", "set", "frozen"), "要写成 [ ] 括起来的列表"),
    **dict.fromkeys(("dict", "mapping", "model"), "要写成一组键和值"),
}
_NO_NUL = Phrase("不能含有 NUL 字符", "must not hold a NUL character")
# What each field's pattern asks for, since an owner cannot be expected to read one.
PATTERNS = {
    r"\S": Phrase("不能是空的", "is blank"),
    r"^[^\x00]*$": _NO_NUL,
    r"^[^\x00]+$": Phrase(f"不能是空的，也{_NO_NUL.zh}", f"must not be empty, and {_NO_NUL.en}"),
    r"^[0-9]{4}(-[0-9]{2}){0,2}$": Phrase(
        "要写成 2023、2023-05 或 2023-05-24 这样", "write it as 2023, 2023-05 or 2023-05-24"
    ),
    r"^(lunar )?[0-9]{2}-[0-9]{2}$": Phrase(
        "要写成 05-24 这样，农历写成 lunar 08-15", "write it as 05-24, or as lunar 08-15"
    ),
    r"^[0-9a-f]{64}$": Phrase(
        "要写 64 位小写十六进制的 SHA-256", "write a SHA-256 as 64 hex digits, in lower case"
    ),
    r"^[a-z]{2,3}$": Phrase("要写语言代码，比如 zh 或 en", "write a language code, such as en"),
    r"^[\w.-]+$": Phrase(
        "只写主机名，比如 kin.example.com", "write only a host's name, such as kin.example.com"
    ),
    r"^[A-Za-z_]\w*$": Phrase(
        "这里写环境变量的名字，比如 MY_API_KEY，不是密钥本身",
        "write the name of an environment variable, such as MY_API_KEY, and not the key itself",
    ),
    r"^\w[\w-]{0,39}$": Phrase(
        "最多 40 个字，只能用文字、数字、_ 和 -，不能以 - 开头",
        "use up to 40 letters, digits, _ and -, and do not begin with -",
    ),
    r"^\w[\w.-]{0,99}$": Phrase(
        "最多 100 个字，只能用文字、数字、_、. 和 -，不能以 . 或 - 开头",
        "use up to 100 letters, digits, _, . and -, and do not begin with . or -",
    ),
    r"^[A-Za-z0-9_.-]{1,40}$": Phrase(
        "最多 40 个字符，只能用英文字母、数字、_、. 和 -",
        "use up to 40 ASCII letters, digits, _, . and -",
    ),
}
_ENUM_MEMBER = re.compile(r"<\w+\.\w+: ('[^']*')>")  # as pydantic shows one in a `Literal`


class Mistake(ValueError):
    """A value that is refused. `str(error)` is English, for programs and logs."""

    def __init__(self, message: str, *, zh: str) -> None:
        super().__init__(message)
        self.zh = zh

    def say(self, language: str) -> str:
        return self.zh if language == "zh" else str(self)


def in_english(error: ErrorDetails) -> str:
    """Returns the cause of one of a `ValidationError`'s errors, without its place or input."""
    if form := _form(error):
        return form.en
    return _ENUM_MEMBER.sub(r"\1", error["msg"].removeprefix("Value error, "))


def in_chinese(error: ErrorDetails) -> str:
    """As `in_english`."""
    kind, context = error["type"], error.get("ctx", {})
    if zh := getattr(context.get("error"), "zh", None):  # from one of Kin's validators
        return str(zh)
    if form := _form(error):
        return form.zh
    if kind in _CAUSES:
        fields = {name: _shown(name, value) for name, value in context.items()}
        return _CAUSES[kind].format(**fields)
    return _WANTED.get(kind.partition("_")[0], f"这个值不能用（{in_english(error)}）")


def _form(error: ErrorDetails) -> Phrase | None:
    return PATTERNS.get(error.get("ctx", {}).get("pattern", ""))


def _shown(name: str, value: object) -> str:
    if name.startswith("expected"):
        return _ENUM_MEMBER.sub(r"\1", str(value)).replace(", ", "、").replace(" or ", " 或 ")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
