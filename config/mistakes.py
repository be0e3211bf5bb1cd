"""What is wrong with a value, in Chinese: for Kin's own validators, and for pydantic's."""

from pydantic_core import ErrorDetails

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


class Mistake(ValueError):
    """A value that is refused. `str(error)` is English, for programs and logs."""

    def __init__(self, message: str, *, zh: str) -> None:
        super().__init__(message)
        self.zh = zh

    def say(self, language: str) -> str:
        return self.zh if language == "zh" else str(self)


def in_chinese(error: ErrorDetails) -> str:
    """Returns the cause of one of a `ValidationError`'s errors, without its place or input."""
    kind, context = error["type"], error.get("ctx", {})
    if zh := getattr(context.get("error"), "zh", None):  # from one of Kin's validators
        return str(zh)
    if kind in _CAUSES:
        fields = {name: _shown(name, value) for name, value in context.items()}
        return _CAUSES[kind].format(**fields)
    cause = error["msg"].removeprefix("Value error, ")
    return _WANTED.get(kind.partition("_")[0], f"这个值不能用（{cause}）")


def _shown(name: str, value: object) -> str:
    if name.startswith("expected"):
        return str(value).replace(", ", "、").replace(" or ", " 或 ")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
