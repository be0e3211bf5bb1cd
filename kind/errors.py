"""Failures that a caller can act on. Each has its JSON-RPC code, and names its cause."""

import errno
from typing import Self

_SYSTEM_ERRORS_ZH = {
    errno.EACCES: "没有权限",
    errno.EADDRINUSE: "地址已被占用",
    errno.EADDRNOTAVAIL: "这台电脑没有这个地址",
    errno.ECONNREFUSED: "连接被拒绝",
    errno.ECONNRESET: "连接断开了",
    errno.EDQUOT: "磁盘配额用完了",
    errno.EEXIST: "已经有同名的文件",
    errno.EFBIG: "文件太大",
    errno.EIO: "磁盘读写出错",
    errno.EISDIR: "这是文件夹，不是文件",
    errno.ELOOP: "这是一个不能跟随的链接",
    errno.ENAMETOOLONG: "名字太长",
    errno.ENOENT: "没有这个文件或文件夹",
    errno.ENOSPC: "磁盘满了",
    errno.ENOTDIR: "路径里有一段不是文件夹",
    errno.EPERM: "没有权限",
    errno.EROFS: "磁盘是只读的",
}


def strerror_zh(error: Exception) -> str:
    """Returns an `OSError`'s cause in Chinese. A rare one keeps the system's own words."""
    if isinstance(error, TimeoutError):
        return "等待超时"
    return _SYSTEM_ERRORS_ZH.get(getattr(error, "errno", 0), str(error))


class KinError(Exception):
    """`str(error)` is English, for programs and logs. `say` is for the owner."""

    code = -32000

    def __init__(self, message: str, *, zh: str | None = None) -> None:
        super().__init__(message)
        self.zh = zh

    @classmethod
    def of(cls, phrase: tuple[str, str], **fields: object) -> Self:
        """Makes the error from a `Phrase`, for a cause that is given in several places."""
        zh, en = phrase
        return cls(en.format(**fields), zh=zh.format(**fields))

    def say(self, language: str) -> str:
        return self.zh if language == "zh" and self.zh else str(self)


class Invalid(KinError):
    """The request is malformed, or a rule forbids it."""

    code = -32602


class NotFound(KinError):
    """An id names nothing that Kin has."""

    code = -32001


class Conflict(KinError):
    """What the write touches has changed, or its id was used for other content."""

    code = -32002


class Busy(KinError):
    """Nothing was written, and the same request may be sent again."""

    code = -32003


class NotRunning(KinError):
    """No daemon answers in this home."""

    code = -32004


class NoRoom(KinError):
    """The disk is full or failing. Once it is not, the same request may be sent again."""

    code = -32005


class Damaged(KinError):
    """The request met damage in the database."""

    code = -32006


class Interrupted(Exception):
    """Work was abandoned on request: the daemon is stopping, or the owner wrote."""
