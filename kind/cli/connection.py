"""A chat's line to the daemon, which outlasts a locked database and a restart."""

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
_ANSWER_S = 240  # longer than any wait that chat asks of the daemon
_JUST_NOW = timedelta(minutes=2)


class Connection:
    """Only for calls that are safe to repeat."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def call(self, method: str, /, **params: object) -> Any:
        give_up_at = None
        while True:
            try:
                with Client(self._home.path, timeout_s=_ANSWER_S) as kin:
                    return kin.call(method, **params)
            except NotRunning:
                give_up_at = give_up_at or time.monotonic() + RESTART_TIMEOUT_S
                if time.monotonic() >= give_up_at:
                    raise
                time.sleep(_RETRY_S)

    def insist(self, method: str, /, **params: object) -> Any:
        """Writes, however long the database stays locked."""
        while True:
            try:
                return self.call(method, **params)
            except Busy:
                time.sleep(_RETRY_S)


class Inbox:
    """Prints each bubble once, and only then tells the daemon that it was shown."""

    def __init__(self, link: Connection) -> None:
        self._link = link
        self._printed: set[str] = set()
        self._turn = threading.Lock()
        self._closed = threading.Event()

    def collect(self, wait_s: float = 0) -> None:
        while bubbles := self._link.call("chat.inbox", wait_s=wait_s)["bubbles"]:
            voice = Localizer(self._link.call("status"))
            with self._turn:
                if self._closed.is_set():
                    return
                say(*(spoken(each, voice) for each in bubbles if each["id"] not in self._printed))
                ids = [each["id"] for each in bubbles]
                self._printed.update(ids)
                try:
                    self._link.call("chat.shown", ids=ids)
                except Busy:
                    return  # they stay in the inbox, and are acknowledged next time

    def watch(self) -> None:
        threading.Thread(target=self._watch, name="inbox", daemon=True).start()

    def close(self) -> None:
        """Lets an acknowledgement under way finish, or the next chat would repeat its bubbles."""
        self._closed.set()
        if self._turn.acquire(timeout=2):
            self._turn.release()

    def _watch(self) -> None:
        while not self._closed.is_set():
            try:
                self.collect(_WAIT_S)
            except KinError:
                self._closed.wait(1)  # the next message that is sent will name the cause
            except BrokenPipeError:
                return


def spoken(bubble: Json, voice: Localizer) -> str:
    at = bubble["sent_at"]
    when = f"[{voice.time(at)}] " if at and voice.now - voice.local(at) > _JUST_NOW else ""
    who = "·" if bubble["kind"] == "notice" else f"{voice.name}:"
    # Indented, so that a later line cannot pass for the owner's or the program's.
    return f"{when}{who} {indent(bubble['text'], '    ').lstrip()}"
