"""Methods for exports and backups.

Files pass through the home's staging folder, since a sandboxed daemon may reach nothing else.
"""

from typing import Annotated

from pydantic import Field

from kind.protocol.method import Method, Nothing, Request
from kind.records import Record, Time

# Where an export's persona goes if the owner has written another in this home.
SPARE_PERSONA = "persona.exported.toml"


class Staged(Request):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")] = Field(
        description="A file in the home's `staging` folder."
    )


class Written(Record):
    path: str


class Imported(Record):
    whole: bool = Field(
        description="False if the home had lived, and took only the messages and the bond's counts."
    )
    added: int
    duplicates: int = Field(description="Messages that it had already.")


class BackupFile(Record):
    name: str = Field(description="A file in the home's `backups` folder.")
    at: Time
    size: int = Field(description="In bytes.")
    daily: bool = Field(description="Kin made it by itself, and will delete it in its turn.")


class BackupList(Record):
    backups: list[BackupFile]


EXPORT = Method(
    "archive.export",
    Nothing,
    Written,
    "Writes everything as JSON Lines into the staging folder, for the caller to take away.",
)
IMPORT = Method(
    "archive.import",
    Staged,
    Imported,
    "Imports an export: whole if the home has no messages, and else only its messages and "
    "the bond's counts and titles.",
)
BACKUP = Method(
    "archive.backup",
    Nothing,
    Written,
    "Copies the database, settings, persona, memory.md and works into one file in `backups`.",
)
BACKUP_LIST = Method("backup.list", Nothing, BackupList, "The backups in the home, newest first.")
RESTORE = Method(
    "archive.restore",
    Staged,
    Nothing,
    "Checks a backup, and restarts the daemon with it in place. Connections close.",
)
