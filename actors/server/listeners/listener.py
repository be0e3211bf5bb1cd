"""One platform's listener: a thread that retries after any error, and reports the last one."""

import logging
import threading
from contextlib import closing

from actors.runtime.world import World
from actors.server.listeners import reactions
from actors.server.listeners.inbound import InboundHandler
from config.channels import Platform, PlatformName
from kind.channels import open_bot
from kind.channels.bot import Bot, ChannelError
from kind.errors import Interrupted, KinError

log = logging.getLogger(__name__)

_FIRST_BACKOFF_S, _LONGEST_BACKOFF_S = 1, 120
_IDLE_S = 0.2  # avoids a busy loop if the server answers a long poll at once


class Listener(threading.Thread):
    def __init__(self, platform: PlatformName, settings: Platform, world: World) -> None:
        super().__init__(name=f"{platform} listener", daemon=True)
        self.platform, self.settings, self._world = platform, settings, world
        self.stopped = threading.Event()
        self.inbound = InboundHandler(platform, world, self.stopped.is_set)
        self.connected = False
        self.fault: KinError | None = None
        self._backoff_s = _FIRST_BACKOFF_S

    def run(self) -> None:
        try:
            while not self.stopped.is_set():
                try:
                    self._listen()
                except Interrupted:
                    return
                except Exception as error:
                    self._back_off(error)
        finally:
            self._world.store.db.disconnect()

    def _listen(self) -> None:
        world = self._world
        bot = open_bot(self.platform, world.settings.channels, world.home, world.environ)
        bot.audience = lambda: self.inbound.audience(bot.account)
        cursor = self.inbound.link(bot.account).cursor
        batches = bot.listen(cursor, self.stopped.is_set, lambda: world.settings.language)
        with closing(batches):
            for count, batch in enumerate(batches):
                if batch.reactions:  # before the cursor is saved, or a crash would lose them
                    reactions.save(batch.reactions, self.inbound.link(bot.account), world)
                self.inbound.save_batch(batch, bot.account)
                if not count:  # new messages are already arriving, so none can fall in between
                    self._catch_up(bot)
                self.connected, self.fault = True, None
                if count:  # connecting alone does not prove recovery
                    self._backoff_s = _FIRST_BACKOFF_S
                if not (batch.messages or batch.read) and self.stopped.wait(_IDLE_S):
                    return

    def _catch_up(self, bot: Bot) -> None:
        paired = self.inbound.link(bot.account)
        if missed := bot.missed(paired, self.stopped.is_set, self._world.settings.language):
            self.inbound.save_batch(missed, bot.account)

    def _back_off(self, error: Exception) -> None:
        # Only Kin's own errors are known to hold no credential and no message.
        kind = type(error).__name__
        unknown = KinError(f"it failed ({kind})", zh=f"出了意外的错误（{kind}），Kin 会自己重连")
        fault = error if isinstance(error, KinError) else unknown
        if str(fault) != str(self.fault):
            log.warning("%s: %s", self.platform, fault)
        self.connected, self.fault = False, fault
        asked_s = error.retry_after_s if isinstance(error, ChannelError) else 0
        self.stopped.wait(max(self._backoff_s, asked_s))
        self._backoff_s = min(2 * self._backoff_s, _LONGEST_BACKOFF_S)
