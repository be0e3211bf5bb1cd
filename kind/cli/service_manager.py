"""What Kin asks of the system's service manager. `unit` and `launch_agent` each provide it."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from config.language import Language
from kind.cli import launch_agent, unit
from kind.errors import KinError
from kind.home import Home


class ServiceManager(Protocol):
    MANAGER: str

    def path(self) -> Path:
        """Where the service's file belongs."""

    def serves(self, home: Home) -> bool:
        """Whether the installed service, if there is one, runs this home's daemon."""

    def text(self, home: Home, key_names: Sequence[str]) -> str:
        """The service's file for this home."""

    def why_no_manager(self) -> KinError | None:
        """Returns why the manager cannot be reached, or None if it can."""

    def register(self) -> None:
        """Has a newly written file run at each login, and stops what an earlier one started."""

    def start(self, home: Home) -> None:
        """Starts the service, and waits until the daemon is ready."""

    def remove(self) -> None:
        """Stops the service, and deletes its file."""

    def advice(self, home: Home, proxies: Sequence[str], language: Language) -> Iterator[str]:
        """What to say after installing, from a shell that has these proxy variables."""


_BY_PLATFORM: dict[str, ServiceManager] = {"darwin": launch_agent}


def current() -> ServiceManager:
    return _BY_PLATFORM.get(sys.platform, unit)
