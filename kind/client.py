"""A client of Kin's socket, for Python hosts.

with Client() as kin:
    turn = kin.begin_turn("42", "My exam is on Friday")
    kin.end_turn(turn, your_model(turn.system, turn.messages))

`call` reaches every other method of the socket.
"""

import json
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from kind.client_types import Bubble, ChatMessage, Claim, Memory, Persona, Prompt, Turn, Verdict
from kind.errors import (
    Busy,
    Conflict,
    Damaged,
    Invalid,
    KinError,
    NoRoom,
    NotFound,
    NotRunning,
    strerror_zh,
)
from kind.home import Home

__all__ = [
    "Bubble",
    "Busy",
    "ChatMessage",
    "Claim",
    "Client",
    "Conflict",
    "Damaged",
    "Invalid",
    "KinError",
    "Memory",
    "NoRoom",
    "NotFound",
    "NotRunning",
    "Persona",
    "Prompt",
    "Turn",
    "Verdict",
]

_ERRORS = {error.code: error for error in (Busy, Conflict, Damaged, Invalid, NoRoom, NotFound)}


class Client:
    """One connection, for one thread. Failures are raised as `KinError`s."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, timeout_s: float | None = 120
    ) -> None:
        self.home = Home(home)
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.connect(str(self.home.socket))
        except OSError as error:
            self._socket.close()
            absent = isinstance(error, FileNotFoundError | ConnectionRefusedError)
            cause = "start it with `kin chat` or `kin-daemon`" if absent else error
            zh = "请用 `kin chat` 或 `kin-daemon` 启动它" if absent else strerror_zh(error)
            raise NotRunning(
                f"no daemon answers in {self.home.path}: {cause}",
                zh=f"联系不上 {self.home.path} 里的 Kin：{zh}",
            ) from None
        self._socket.settimeout(timeout_s)
        self._lines = self._socket.makefile("rb")

    def call(self, method: str, /, **params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        line = json.dumps(request, ensure_ascii=False) + "\n"
        try:
            with suppress(BrokenPipeError):  # a daemon that refuses a client sends why first
                # A lone surrogate travels as its JSON escape, for the daemon to report.
                self._socket.sendall(line.encode(errors="backslashreplace"))
            answer = self._lines.readline()
        except (OSError, ValueError) as error:
            self.close()  # a late answer must not be taken for the next call's
            raise NotRunning(
                f"the daemon did not answer {method}: {error}",
                zh=f"Kin 没有回应 {method}：{strerror_zh(error)}",
            ) from None
        if not answer.endswith(b"\n"):
            raise NotRunning(
                f"the daemon stopped before it answered {method}",
                zh=f"Kin 还没回应 {method} 就停止了",
            )
        response = json.loads(answer)
        if failure := response.get("error"):
            zh = failure.get("data", {}).get("zh")
            raised = _ERRORS.get(failure["code"], KinError)(failure["message"], zh=zh)
            raised.code = failure["code"]
            raise raised
        return response["result"]

    def begin_turn(
        self,
        message_id: str,
        text: str,
        *,
        channel: str | None = None,
        workspace: str | os.PathLike[str] | None = None,
        reminders: bool = True,
    ) -> Turn:
        """Saves the owner's message, once for each id, and returns the prompt for answering it.

        Turn `reminders` off if your model has tools for them, or each would be set twice.
        """
        folder = None if workspace is None else str(Path(workspace).absolute())
        options = {"channel": channel, "workspace": folder, "reminders": reminders}
        begun = self.call("turn.begin", id=message_id, text=text, **options)
        return Turn(id=message_id, **_only(begun, Turn._fields))

    def end_turn(self, turn: Turn, reply: str) -> None:
        """Saves the turn's opening and your model's reply. Another reply replaces this one."""
        self.call("turn.end", id=turn.id, text="\n\n".join(filter(None, (turn.opening, reply))))

    def recall(self, query: str, limit: int = 10) -> list[Memory]:
        """Returns the original messages that match, best first."""
        return [
            Memory(**_only(hit | {"at": datetime.fromisoformat(hit["at"])}, Memory._fields))
            for hit in self.call("recall", query=query, limit=limit)["hits"]
        ]

    def persona(self) -> Persona:
        """Returns who Kin is, for showing. A prompt's `system` holds it already."""
        return Persona(**_only(self.call("persona.read")["persona"], Persona._fields))

    def claim(self, wait_s: float = 0) -> Claim | None:
        """Waits for something that Kin wants to say first, and holds it for this host."""
        claim = self.call("contact.claim", wait_s=wait_s)["claim"]
        return Claim(**_only(claim, Claim._fields)) if claim else None

    def draft_prompt(self, claim: Claim, too_close_to: str | None = None) -> Prompt:
        """Returns the prompt for a claim that has no bubbles. It asks for one on each line."""
        prompt = self.call("contact.prompt", claim_id=claim.claim_id, too_close_to=too_close_to)
        return Prompt(**_only(prompt, Prompt._fields))

    def recheck(self, claim: Claim, bubbles: Sequence[str] = ()) -> Verdict:
        """Submits a draft, and says what may go. Ask again, with none, before each later bubble."""
        answer = self.call("contact.recheck", claim_id=claim.claim_id, bubbles=list(bubbles))
        cleared = [Bubble(each["id"], each["text"]) for each in answer["bubbles"]]
        return Verdict(**_only(answer | {"bubbles": cleared}, Verdict._fields))

    def settle_bubble(
        self,
        bubble: Bubble,
        state: Literal["accepted", "rejected", "unconfirmed", "read"],
        platform_id: str | None = None,
    ) -> None:
        """Reports what became of a bubble. `accepted` needs the platform's id for it."""
        self.call("contact.settle", bubble_id=bubble.id, state=state, platform_id=platform_id)

    def close(self) -> None:
        self._lines.close()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _only(result: dict[str, Any], fields: Sequence[str]) -> dict[str, Any]:
    """A newer daemon may answer with more than this client knows."""
    return {name: value for name, value in result.items() if name in fields}
