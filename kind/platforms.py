"""Turns away a system on which Kin cannot run, before anything is imported that would fail."""

import sys

from config.language import Phrase

_NOT_WINDOWS = Phrase(
    "Kin 不能直接在 Windows 上运行，请在 WSL 或 Docker 里运行它（见 docs/guide/service.md）。",
    "Kin does not run on Windows itself: run it in WSL or Docker (see docs/guide/service.md).",
)


def refuse_windows() -> None:
    """Exits in both languages, since Windows has neither a home nor a LANG to choose one by."""
    if sys.platform == "win32":
        sys.exit("\n".join(_NOT_WINDOWS))
