"""The `[memory]` table: memory files, and the hot and cold tiers."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, NonNegativeInt

from config.mistakes import Mistake
from config.values import Folders, Section


def _relative_folder(folder: str) -> str:
    if Path(folder).is_absolute() or ".." in Path(folder).parts:
        raise Mistake(
            'write a folder inside the workspace, such as ".astrid"',
            zh='请写工作区里面的文件夹，比如 ".astrid"',
        )
    return folder


class Memory(Section):
    folder: Annotated[str, AfterValidator(_relative_folder)] = ".astrid"
    workspaces: Folders = ()
    daily_digests: NonNegativeInt = 50
    tiers: Literal["off", "trial", "on"] = "trial"
