"""Says a failure in the owner's language, where argparse or the system worded it in English."""

import re

from config.language import Language
from kind.errors import KinError, strerror_zh

_USAGE_ERRORS = {
    r"argument COMMAND: invalid choice: (.*) \(choose from .*": r"没有 \1 这个命令",
    r"argument action: invalid choice: (.*) \(choose from (.*)\)": r"没有 \1 这个操作，可选 \2",
    r"argument (\S+): invalid choice: (.*) \(choose from (.*)\)": r"\1 不能是 \2，可选 \3",
    r"argument (\S+): invalid int value: (.*)": r"\1 要填整数，不能是 \2",
    r"argument (\S+): invalid float value: (.*)": r"\1 要填数字，不能是 \2",
    r"argument (\S+): invalid \S+ value: (.*)": r"\1 不能是 \2",
    r"argument (\S+): expected (?:at least |at most )?one argument": r"\1 后面要跟一个值",
    r"argument (\S+): expected (\d+) arguments?": r"\1 后面要跟 \2 个值",
    r"argument (\S+): ignored explicit argument (.*)": r"\1 后面不能跟值 \2",
    r"argument (\S+): not allowed with argument (.*)": r"\1 不能和 \2 一起用",
    r"the following arguments are required: (.*)": r"缺少参数：\1",
    r"unrecognized arguments: (.*)": r"不认识这些参数：\1",
}


def usage_error(message: str, language: Language) -> str:
    if language == "zh":
        for pattern, chinese in _USAGE_ERRORS.items():
            if found := re.fullmatch(pattern, message, re.DOTALL):
                return found.expand(chinese)
    return message


def cause_of(error: Exception, language: Language) -> str:
    if isinstance(error, KinError):
        return error.say(language)
    if language == "zh" and isinstance(error, OSError):
        cause = strerror_zh(error)
        if error.filename and cause != str(error):  # the system's own words name the file
            return f"{cause}：{error.filename}"
        return cause
    return str(error)
