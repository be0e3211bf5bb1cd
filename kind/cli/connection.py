"""The chat's connection to the daemon, which retries through restarts and a locked database."""

import threading
import time
from datetime import timedelta
from textwrap import indent
from typing import Any

from kind.cli.terminal import Json, Localizer, say
from kind.client import Busy, Client, KinError, NotRunning
from kind.home import Home

RESTART_TIMEOUT_S = 30
_RETRY_S = 0.25
_WAIT_S = 30
_CALL_TIMEOUT_S = 240  # longer than any wait that chat asks of the daemon
_JUST_NOW = timedelta(minutes=2)


class Connection:
    """Retries calls while the daemon restarts, so use it only for idempotent ones."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def call(self, method: str, /, **params: object) -> Any:
        give_up_at = None
        while True:
            try:
                with Client(self._home.path, timeout_s=_CALL_TIMEOUT_S) as kin:
                    return kin.call(method, **params)
            except NotRunning:
                give_up_at = give_up_at or time.monotonic() + RESTART_TIMEOUT_S
                if time.monotonic() >= give_up_at:
                    raise
                time.sleep(_RETRY_S)

    def call_until_unlocked(self, method: str, /, **params: object) -> Any:
        """Calls a method, retrying for as long as the database is locked."""
        while True:
            try:
                return self.call(method, **params)
            except Busy:
                time.sleep(_RETRY_S)


class Inbox:
    """Prints each bubble once, and only then tells the daemon that it was shown."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._printed: set[str] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def collect(self, wait_s: float = 0) -> None:
        while bubbles := self._connection.call("chat.inbox", wait_s=wait_s)["bubbles"]:
            loc = Localizer(self._connection.call("status"))
            with self._lock:
                if self._closed.is_set():
                    return
                new = [each for each in bubbles if each["id"] not in self._printed]
                say(*(_format_bubble(each, loc) for each in new))
                ids = [each["id"] for each in bubbles]
                self._printed.update(ids)
                try:
                    self._connection.call("chat.shown", ids=ids)
                except Busy:
                    return  # they stay in the inbox, and are acknowledged next time

    def greet(self, loc: Localizer) -> None:
        """Prints the persona's greeting, if nothing has been said yet."""
        if text := self._connection.call("chat.history", thread="").get("greeting"):
            say(_format_bubble({"sent_at": None, "kind": "reply", "text": text}, loc))

    def watch(self) -> None:
        threading.Thread(target=self._watch, name="inbox", daemon=True).start()

    def close(self) -> None:
        """Stops, letting a pending acknowledgement finish so the next chat repeats nothing."""
        self._closed.set()
        if self._lock.acquire(timeout=2):
            self._lock.release()

    def _watch(self) -> None:
        while not self._closed.is_set():
            try:
                self.collect(_WAIT_S)
            except KinError:
                self._closed.wait(1)  # the next send will report the error
            except BrokenPipeError:
                return


def _format_bubble(bubble: Json, loc: Localizer) -> str:
    at = bubble["sent_at"]
    when = f"[{loc.time(at)}] " if at and loc.now - loc.local(at) > _JUST_NOW else ""
    who = "·" if bubble["kind"] == "notice" else f"{loc.name}:"
    # Indented, so that a later line cannot pass for the owner's or the program's.
    return f"{when}{who} {indent(bubble['text'], '    ').lstrip()}"
