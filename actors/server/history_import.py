"""Holds the history that the owner uploaded, and follows the subprocess that reads it."""

import json
import subprocess
import sys
import threading
from datetime import timedelta
from typing import IO

from actors.runtime.world import World
from actors.server.dashboard.uploads import LIMITS
from config.language import Phrase
from kind import importers
from kind.errors import Conflict
from kind.importers import worker
from kind.protocol.history import Answers, Progress

_IDLE = Progress(formats=[each.NAME for each in importers.FORMATS], max_bytes=LIMITS["history"])
_BUSY = ("reading", "saving")
_KEPT_FOR = timedelta(hours=1)  # while it waits for an answer
_DIED = Phrase(
    "导入意外中断了。再导入一次是安全的，不会重复。",
    "The import stopped unexpectedly. It is safe to repeat.",
)


class HistoryImport:
    def __init__(self, world: World) -> None:
        self.progress = _IDLE
        self._world = world
        self._lock = threading.RLock()
        self._file: IO[bytes] | None = None
        self._worker: subprocess.Popen[bytes] | None = None
        self._heard_at = world.now()

    def open(self, file: IO[bytes], name: str) -> Progress:
        with self._lock:
            if self.progress.stage == "saving":
                file.close()
                raise Conflict("another import is under way", zh="另一个文件正在导入")
            self.close()
            self._file, self.progress = file, _IDLE.replace(name=name)
            return self.run(Answers(), save=False)

    def run(self, answers: Answers, *, save: bool) -> Progress:
        with self._lock:
            if self.progress.stage in _BUSY:
                raise Conflict("the file is being read already", zh="这个文件已经在读了")
            if not self._file:
                raise Conflict("the upload is gone; choose the file again", zh="请重新选择文件")
            order = worker.Order(
                home=str(self._world.home.path),
                descriptor=self._file.fileno(),
                language=self._world.settings.language,
                answers=answers,
                save=save,
            )
            self._worker = subprocess.Popen(
                [sys.executable, "-P", "-m", worker.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[order.descriptor],
            )
            stage = "saving" if save else "reading"
            self.progress = _IDLE.replace(stage=stage, name=self.progress.name, answers=answers)
            arguments = (self._worker, order)
            threading.Thread(
                target=self._follow, args=arguments, name="import", daemon=True
            ).start()
            return self.progress

    def close(self) -> Progress:
        with self._lock:
            if self._worker:
                self._worker.terminate()
            self._worker, self.progress = None, _IDLE
            self._delete_file()
            return self.progress

    def close_if_abandoned(self) -> None:
        with self._lock:
            if self._file and not self._worker and self._world.now() > self._heard_at + _KEPT_FOR:
                self.close()

    def _follow(self, process: subprocess.Popen[bytes], order: worker.Order) -> None:
        assert process.stdin and process.stdout
        last: dict[str, object] = {"stage": "failed", "lines": [_DIED.say(order.language)]}
        try:
            with process:
                process.stdin.write(order.model_dump_json().encode())
                process.stdin.close()
                for news in map(json.loads, process.stdout):
                    if "stage" in news:  # held back until the worker has let go of the file
                        last = news
                    else:
                        self._note(process, news)
        except (BrokenPipeError, ValueError):  # it was stopped before or as it spoke
            pass
        finally:
            self._note(process, last)

    def _note(self, process: subprocess.Popen[bytes], news: dict[str, object]) -> None:
        with self._lock:
            if process is self._worker:
                self.progress = Progress.model_validate(dict(self.progress) | news)
                if self.progress.stage not in _BUSY:
                    self._worker, self._heard_at = None, self._world.now()
                if self.progress.stage in ("done", "failed"):
                    self._delete_file()

    def _delete_file(self) -> None:
        if self._file:
            self._file.close()
        self._file = None
