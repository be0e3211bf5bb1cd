"""The `[memory]` table: memory files, and the hot and cold tiers."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, NonNegativeInt

from config.values import Folders, Section


def _relative_folder(folder: str) -> str:
    if Path(folder).is_absolute() or ".." in Path(folder).parts:
        raise ValueError('write a folder inside the workspace, such as ".astrid"')
    return folder


class Memory(Section):
    folder: Annotated[str, AfterValidator(_relative_folder)] = ".astrid"
    workspaces: Folders = ()
    daily_digests: NonNegativeInt = 50
    tiers: Literal["off", "trial", "on"] = "trial"
