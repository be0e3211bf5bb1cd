"""One `kin chat` session, at a keyboard or from a pipe."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from uuid import uuid4

from config.language import Phrase
from kind.cli import chat_files
from kind.cli.connection import Connection, Inbox
from kind.cli.digest import digest
from kind.cli.models import disclosures
from kind.cli.terminal import Json, Localizer, one_line, say, warn
from kind.errors import Busy, Invalid, KinError
from kind.home import Home
from kind.mind import chat_commands

_STEP_TIMEOUT_S = 200
_REPLY_STEPS = 7  # longer than the daemon gives a reply, whatever the model's deadline
_SLOW_SAVE_S = 3
_POLL_S = 0.1
_EXCERPT = 2_000

_NO_MODEL = Phrase(
    "还没有配置模型，所以 Kin 不会聊天，但照样会记住、有感受、事后来问你。"
    "运行 `kin model` 就能配置。",
    "No model is set, so Kin will not converse. It still remembers, feels and follows up. To set "
    "one, run `kin model`.",
)
_KEY_UNSEEN = Phrase(
    "这个终端里有 DEEPSEEK_API_KEY，但后台的 Kin 启动时没有拿到它，所以还不会聊天。"
    "运行 `kin model` 把密钥交给它。",
    "This shell has DEEPSEEK_API_KEY, but the daemon started without it, so Kin will not converse. "
    "Run `kin model` to hand it over.",
)
_MODEL_PAUSED = Phrase(
    "模型已暂停：{cause}。解决之后再发一句，或运行 `kin resume`。",
    "The model is paused: {cause}. Once that is mended, write again or run `kin resume`.",
)
_BAD_SETTINGS = Phrase("设置有误，仍在用上一份：{cause}", "The last good settings stand: {cause}")
_STILL_SAVING = Phrase("还在保存……", "Still saving…")
_NOT_SAVED = Phrase("没有保存：「{text}」（{cause}）", "Not saved: “{text}” ({cause})")
_UNSURE = Phrase("可能没有保存：「{text}」（{cause}）", "May not be saved: “{text}” ({cause})")
_INTERRUPTED = Phrase("被中断了", "interrupted")
_NO_ANSWER = Phrase(
    "还没有等到回复。你的话已经存好了，回复会留到下一次 `kin chat`。",
    "No answer yet. Your message is saved, and the answer will wait for the next `kin chat`.",
)
_PROMPT = Phrase("你> ", "you> ")
_HOW_TO_LEAVE = Phrase(
    "按 Ctrl-D 离开，/help 看命令。", "Ctrl-D leaves, and /help lists the commands."
)
_FILE_SENT = Phrase("已发送：{name}", "Sent: {name}")


class Conversation:
    def __init__(self, home: Home) -> None:
        self._connection = Connection(home)
        self._shown_notices: set[str] = set()
        self.inbox = Inbox(self._connection)
        self._refresh()

    def at_keyboard(self) -> None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.patch_stdout import patch_stdout

        say(self.loc(_HOW_TO_LEAVE))
        self.inbox.greet(self.loc)
        keyboard, unsaved = PromptSession[str](), ""
        with patch_stdout(), suppress(EOFError, KeyboardInterrupt):
            self.inbox.watch()
            while True:
                text, unsaved = keyboard.prompt(self.loc(_PROMPT), default=unsaved), ""
                try:
                    if text.strip() and not self._submit(text):
                        unsaved = text  # back at the prompt, to send again
                except KinError as error:
                    warn(f"kin: {error.say(self.loc.language)}")

    def from_pipe(self, lines: Iterable[str]) -> bool:
        """Answers each line before reading the next. Returns whether all were saved."""
        self.inbox.collect()
        self.inbox.watch()
        all_saved = True
        for line in filter(None, map(str.strip, lines)):
            if self._submit(line):
                self._await_answer()
            else:
                all_saved = False
                self._refresh()  # with the daemon gone, this ends the chat
        return all_saved

    def _submit(self, text: str) -> bool:
        try:
            message = chat_files.message_in(text, self.loc)
        except Invalid as error:
            warn(
                self.loc(
                    _NOT_SAVED, text=one_line(text, _EXCERPT), cause=error.say(self.loc.language)
                )
            )
            return False
        if (source_id := self._save(text, message)) is None:
            return False
        replies, command = self._refresh()["models"]["reply"], chat_commands.read(text)
        for each in message.get("attachments", ()):
            say(f"  · {self.loc(_FILE_SENT, name=one_line(each['name']))}")
        if command and command.name in ("help", "start"):
            self._await_answer()
            say(f"    {self.loc(chat_files.HELP)}")
        elif message["text"] and not (command or replies):
            say(*(f"  · {line}" for line in digest(self._connection.call, source_id, self.loc)))
        return True

    def _save(self, text: str, message: Json) -> str | None:
        slow = threading.Timer(_SLOW_SAVE_S, say, [self.loc(_STILL_SAVING)])
        slow.start()
        excerpt = one_line(text, _EXCERPT)
        try:
            return str(
                self._connection.call_until_unlocked("chat.send", id=uuid4().hex, **message)[
                    "source_id"
                ]
            )
        except KinError as error:
            phrase = _NOT_SAVED if isinstance(error, Invalid) else _UNSURE
            warn(self.loc(phrase, text=excerpt, cause=error.say(self.loc.language)))
            return None
        except KeyboardInterrupt:
            warn(self.loc(_UNSURE, text=excerpt, cause=self.loc(_INTERRUPTED)))
            raise
        finally:
            slow.cancel()

    def _await_answer(self) -> None:
        deadline = time.monotonic() + _STEP_TIMEOUT_S
        while self._reading_files() and time.monotonic() < deadline:
            time.sleep(_POLL_S)
        if not any(self._has_replied() for _ in range(_REPLY_STEPS)):
            say(self.loc(_NO_ANSWER))
        # Bubbles are paced, so an answer outlasts the job that wrote it.
        deadline = time.monotonic() + _STEP_TIMEOUT_S
        while self._answer_under_way() and time.monotonic() < deadline:
            time.sleep(_POLL_S)
        self.inbox.collect()

    def _has_replied(self) -> bool:
        try:
            self._connection.call("settle", actors=["responder"], timeout_s=_STEP_TIMEOUT_S)
        except Busy:
            return False
        return True

    def _reading_files(self) -> bool:
        """Whether a file is being read. One that waits out a model's outage is not."""
        lines = self._connection.call("chat.history", limit=3, thread="")["lines"]
        try:
            if any(each["state"] == "pending" for line in lines for each in line["attachments"]):
                self._connection.call("settle", timeout_s=1)
        except Busy:
            return True
        return False

    def _answer_under_way(self) -> bool:
        latest = self._connection.call("outbox.list", limit=10)["messages"]
        return any(each["state"] == "pending" and each["kind"] != "proactive" for each in latest)

    def _refresh(self) -> Json:
        """Reloads the status, as settings may change mid-chat, and prints new notices."""
        status: Json = self._connection.call("status")
        self.loc = Localizer(status)
        for notice in self._notices(status):
            if notice not in self._shown_notices:
                self._shown_notices.add(notice)
                say(notice)
        return status

    def _notices(self, status: Json) -> Iterator[str]:
        models = list(filter(None, status["models"].values()))
        yield from disclosures(((m["name"], m["provider"]) for m in models), self.loc.language)
        for model in (each for each in models if each["paused"]):
            fault = model.get("fault")  # its cause is in the owner's language
            yield self.loc(_MODEL_PAUSED, cause=fault["cause"] if fault else model["paused"])
        if not status["models"]["reply"]:
            has_key = os.environ.get("DEEPSEEK_API_KEY", "").strip()
            yield self.loc(_KEY_UNSEEN if has_key else _NO_MODEL)
        if cause := self.loc.worded(status, "settings_error"):
            yield self.loc(_BAD_SETTINGS, cause=cause)
