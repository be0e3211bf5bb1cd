"""What an import must ask before it can go on."""

from config.language import Phrase
from kind.errors import Invalid

_QUESTIONS = {
    "owners": Phrase(
        "哪个是你？用过几个名字就都勾上。", "Which of these is you? Tick each name that you used."
    ),
    "date_order": Phrase("文件里的这个日期是哪一天？", "Which day does the file mean?"),
    "encoding": Phrase(
        "这个文件不是 UTF-8 文本。它是哪种文字的？", "The file is not UTF-8. What is it written in?"
    ),
}
ENCODINGS = {"gb18030": "简体中文 (GBK)", "big5": "繁體中文 (Big5)", "cp1252": "English (Windows)"}


class Unanswered(Invalid):
    """Its text names the flag for a terminal. A page asks `question`, and offers `options`."""

    def __init__(self, key: str, options: dict[str, str], message: str, *, zh: str) -> None:
        super().__init__(message, zh=zh)
        self.key, self.question = key, _QUESTIONS[key]
        self.options = options  # each answer, with its label
