"""The folder that holds one companion."""

import os
from pathlib import Path

from kind import disk
from kind.errors import KinError


def expanded(path: str | os.PathLike[str]) -> Path:
    """Expands `~`. As in a shell, an unknown `~name` stays as it is; pathlib would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        """Uses the given folder, else KIN_HOME, else the user's data folder."""
        chosen = path or os.environ.get("KIN_HOME")
        if not chosen:
            from platformdirs import user_data_path  # slow enough to notice in `kin status`

            chosen = user_data_path("kin")
        self.path = expanded(chosen).absolute()
        self.settings = self.path / "kin.toml"
        self.persona = self.path / "persona.toml"
        self.portrait = self.path / "portrait.jpg"
        self.memory = self.path / "memory.md"
        self.token = self.path / "web.token"
        self.owner_token = self.path / "owner.token"  # for signed-in browsers, never for chat apps
        self.credentials = self.path / "credentials"  # a private file for each
        self.runs = self.path / "runs"
        self.cells = self.path / "cells"  # a running CLI's throwaway home
        self.works = self.path / "works"
        self.media = self.path / "media"  # what messages carried, by hash
        self.models = self.path / "models"
        self.database = self.path / "kin.db"
        self.socket = self.path / "kin.sock"
        self.lock = self.path / "kin.lock"
        self.log = self.path / "kin.log"
        self.tombstones = self.path / "forgotten.txt"
        self.backups = self.path / "backups"
        self.staging = self.path / "staging"  # large files on their way in or out
        self.restoring = self.path / "kin.db.restoring"  # a checked backup, for the next start

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def require_safe_for_root(self) -> None:
        """Refuses root another user's symlinks, which could expose or replace any file."""
        if os.geteuid() != 0 or not self.path.is_dir() or self.path.stat().st_uid == 0:
            return
        for path in (*self.path.glob("*"), *self.credentials.glob("*")):
            if path.is_symlink():
                raise KinError(
                    f"{path} is a link, which root does not follow in another user's home; "
                    "remove it, or put the file itself there",
                    zh=f"{path} 是一个链接，root 不会在别的用户的主目录里跟随链接。"
                    "请删掉它，或把文件本身放在那里",
                )

    def new_staged(self) -> Path:
        self.staging.mkdir(mode=0o700, exist_ok=True)
        path = self.staging / os.urandom(8).hex()
        path.touch(mode=0o600)
        disk.chown_to_folder_owner(self.staging, path)
        return path
