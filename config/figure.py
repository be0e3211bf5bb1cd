"""The `[figure]` table."""

from typing import Annotated, Literal

from pydantic import Field

from config.values import Section

DEFAULT_SKIN = "persimmon"
SKIN_NAME = r"\w[\w-]{0,39}"

Size = Annotated[int, Field(ge=48, le=160)]
Percent = Annotated[int, Field(ge=0, le=100)]
SkinName = Annotated[str, Field(pattern=f"^{SKIN_NAME}$")]
Look = Literal["newest", "none", "scarf", "star", "crown"]


class Figure(Section):
    shown: bool = True
    size: Size = 88
    # The position, in per cent of the free space, so that it suits a window of any size.
    across: Percent = 0
    up: Percent = 0
    wander: bool = True
    skin: SkinName = DEFAULT_SKIN
    look: Look = "newest"
