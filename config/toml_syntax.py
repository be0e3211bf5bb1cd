"""Explains why a text is not TOML, with hints for common mistakes."""

import re

from config.language import Phrase

# Common mistakes in a line that fails to parse, each with its fix.
_HINTS = {
    "\0": Phrase(
        "文件不是 UTF-8 文本，请另存为 UTF-8", "the file is not UTF-8 text; save it as UTF-8"
    ),
    r"^[^\"'#]*[“”„‘’「」＂]|^[^\"#]*\"[^\"]*[“”][^\"]*$": Phrase(
        '请用英文引号 "，不要用中文引号', "use straight quotes, not curly ones"
    ),
    r"^[^\"'#]*[＝，．【】［］＃]": Phrase(
        "= , . [ ] # 都要切到英文输入法来打", "use = , . [ ] # as an English keyboard types them"
    ),
    r"^[^\"'#]*[\u00a0\u3000\u200b\ufeff]": Phrase(
        "这一行有全角或看不见的空格，请换成普通空格",
        "it has a wide or invisible space; type a plain one",
    ),
    r"^\s*```": Phrase(
        "请删掉一起复制进来的 ``` 那几行", "remove the ``` lines that were copied with it"
    ),
    r'"[^"]*\\': Phrase(
        "带反斜杠的文字要放在 '单引号' 里", "write text that has a backslash in 'single quotes'"
    ),
    r"^\s*[\w.]+\s*[:：]": Phrase("名字和值之间要写 =", "write = between a key and its value"),
    r"=\s*(True|False|TRUE|FALSE)\b": Phrase(
        "true 和 false 要小写", "write true or false in lower case"
    ),
    r"=\s*[^\s\"'\[{]": Phrase(
        '文字要加 "引号"，数字只写半角的阿拉伯数字',
        'put text in "quotes", and write numbers in plain digits',
    ),
}
_UNCLOSED = Phrase(
    "有一段文字缺了结尾的引号，或者用的是中文引号",
    "a text has no closing quotes, or they are curly ones",
)
_TWICE = Phrase("这一项写了两次，请只留一个", "the key is set twice")
_TABLE_TWICE = Phrase(
    "这个 [标题] 写了两次，请把两处的内容并到一起",
    "this [heading] is there already; put the lines of both under one",
)

# Where no hint fits, by words in the parser's own message.
_CAUSES = {
    "Cannot|Duplicate": "这一项前面已经写过，请只留一个",
    "Expected ']": "标题缺了结尾的 ]",
    "Unclosed array": "列表缺了逗号，或者结尾的 ]",
    "Unclosed inline": "缺了逗号，或者结尾的 }",
    "Illegal character '.n'|Expected \"'": "文字缺了结尾的引号",
    "recursion": "括号嵌套得太深",
}
_USUAL = '每行要写成 key = "值"，说明文字前面要加 #'


def explain(text: str, message: str) -> Phrase:
    """Returns the parser's `message` about `text`, with a hint if one fits."""
    place = re.search(r"at line (\d+), column (\d+)", message)
    where = f"第 {place[1]} 行第 {place[2]} 列" if place else "文件末尾"
    if hint := _hint(text, message, int(place[1]) if place else None):
        return Phrase(f"{where}写法不对：{hint.zh}", f"{message}; {hint.en}")
    cause = next((zh for words, zh in _CAUSES.items() if re.search(words, message)), _USUAL)
    return Phrase(f"{where}写法不对：{cause}", message)


def _hint(text: str, message: str, line_number: int | None) -> Phrase | None:
    if not line_number and "Unterminated" in message:
        return _UNCLOSED
    if "overwrite" in message:
        return _TWICE
    if "Cannot declare" in message:
        return _TABLE_TWICE
    line = text.split("\n")[line_number - 1 if line_number else -1][:1000]
    return next((fix for pattern, fix in _HINTS.items() if re.search(pattern, line)), None)
