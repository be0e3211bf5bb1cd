"""The `[backup]` table."""

from typing import Annotated

from pydantic import Field

from config.values import Section


class Backup(Section):
    daily: bool = True
    keep: Annotated[int, Field(ge=1, le=365)] = 7  # daily ones; no other backup is ever deleted
